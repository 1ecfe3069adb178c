#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <string_view>

#include "gil.h"
#include "gpu/device_request.h"
#include "gpu/runtime/context_guard.h"

// What the parts of the module rdv._native share. The module is private: the Python code around it checks the user's
// arguments, and lets only one thread at a time use a reader or a writer. _native.pyi describes what it offers.
namespace rdv::python {

namespace nb = nanobind;

void bindBuffer(nb::module_& module);
void bindEvents(nb::module_& module);
void bindReader(nb::module_& module);
void bindSound(nb::module_& module);
void bindWriter(nb::module_& module);

// For as long as this exists, other Python threads run. Afterwards the thread has its own CUDA context back.
class NativeCall {
 private:
  GilReleased released_;
  gpu::ContextGuard callersContext_;
};

inline nb::bytes toBytes(const auto& bytes) { return nb::bytes(bytes.data(), bytes.size()); }
inline std::string fromBytes(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

// Bytes that are not UTF-8 become U+FFFD.
inline nb::object toText(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

}  // namespace rdv::python
