#include "bindings/web/decoder/host.h"

#include <algorithm>

#define RDV_IMPORT(name) __attribute__((import_module("host"), import_name(name)))

namespace rdv::web {

// Returns the number of bytes, or -1 if they cannot be had. The host then knows why.
RDV_IMPORT("read") int32_t hostRead(double offset, uint8_t* into, size_t count);
RDV_IMPORT("addResult") void hostAddResult(const char* kind, size_t kindLength);
RDV_IMPORT("setNumber") void hostSetNumber(const char* name, size_t nameLength, double value);
RDV_IMPORT("setFlag") void hostSetFlag(const char* name, size_t nameLength, bool value);
RDV_IMPORT("setText") void hostSetText(const char* name, size_t nameLength, const char* value, size_t length);
RDV_IMPORT("setBytes")
void hostSetBytes(const char* name, size_t nameLength, const uint8_t* value, size_t length, bool copy);

size_t HostSource::read(uint64_t offset, std::span<uint8_t> into) {
  if (offset >= size_ || into.empty()) return 0;
  const size_t wanted = toSize(std::min<uint64_t>(into.size(), size_ - offset));
  const int32_t count = hostRead(static_cast<double>(offset), into.data(), wanted);
  if (count < 0) throw Error(ErrorKind::kFailed, "cannot read the file");
  return count;
}

Result::Result(std::string_view kind) { hostAddResult(kind.data(), kind.size()); }

Result& Result::number(std::string_view name, double value) {
  hostSetNumber(name.data(), name.size(), value);
  return *this;
}

Result& Result::flag(std::string_view name, bool value) {
  hostSetFlag(name.data(), name.size(), value);
  return *this;
}

Result& Result::text(std::string_view name, std::string_view value) {
  hostSetText(name.data(), name.size(), value.data(), value.size());
  return *this;
}

Result& Result::bytes(std::string_view name, std::span<const uint8_t> value) {
  hostSetBytes(name.data(), name.size(), value.data(), value.size(), true);
  return *this;
}

Result& Result::borrowedBytes(std::string_view name, std::span<const uint8_t> value) {
  hostSetBytes(name.data(), name.size(), value.data(), value.size(), false);
  return *this;
}

}  // namespace rdv::web
