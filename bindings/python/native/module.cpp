// Makes the module rdv._native, and turns the core's errors into the exceptions of rdv.errors.

#include "binding.h"
#include "core/advice.h"
#include "core/error_handling.h"
#include "gpu/runtime/device.h"
#include "platform/text.h"
#include "signal_check.h"

namespace rdv::python {
namespace {

void raiseInPython(const Error& error) {
  const std::string message = printable(error.what());
  if (error.kind() == ErrorKind::kUsage) return PyErr_SetString(PyExc_ValueError, message.c_str());
  const nb::object type = nb::module_::import_("rdv.errors").attr(isBadData(error) ? "DamagedError" : "Error");
  const nb::object file =
      error.file().empty() ? nb::none() : nb::steal(PyUnicode_DecodeFSDefault(error.file().c_str()));
  PyErr_SetObject(type.ptr(), type(message, file, error.frame()).ptr());
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    raiseInPython(error);
  } catch (const SignalCheck::Interrupted&) {
    return;  // The handler's exception is set already.
  }
}

FrontEndWording argumentWording() {
  const auto advice = [](Advice wanted, std::string_view /*detail*/) {
    return std::string(wanted == Advice::kOverwrite ? "overwrite=True replaces it" : "");
  };
  const auto settingName = [](Setting setting) {
    return std::string_view(setting == Setting::kMemoryLimit ? "max_memory" : "");
  };
  return {advice, settingName};
}

CudaIndex cudaIndexOf(const std::string& device) {
  if (device != "cpu" && !device.starts_with("cuda")) throw badValue(device, "cpu, cuda or cuda:N");
  const DeviceRequest request = parseDevice(device);
  return request.kind == DeviceRequest::Kind::kCuda ? CudaIndex(request.index) : std::nullopt;
}

std::vector<std::string> cudaDevices() {
  const NativeCall call;
  std::vector<std::string> names;
  for (const gpu::DeviceInfo& device : gpu::findDevices().devices) names.push_back(deviceName(device.index));
  return names;
}

void bindModule(nb::module_& module) {
  // Python does not free every object when it exits, which nanobind would report as leaks.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  setFrontEndWording(argumentWording());
  module.attr("version") = RDV_VERSION;
  module.def("cuda_index", cudaIndexOf);
  module.def("cuda_devices", cudaDevices);
  bindBuffer(module);
  bindReader(module);
  bindEvents(module);
  bindSound(module);
  bindWriter(module);
}

}  // namespace
}  // namespace rdv::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): the macro declares the parameter
  rdv::python::bindModule(module);
}
