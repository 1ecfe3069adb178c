#include "core/advice.h"

namespace rdv {
namespace {

constinit FrontEndWording frontEnd;

std::string_view describe(Setting setting) {
  switch (setting) {
    case Setting::kMemoryLimit:
      return "the memory limit";
    case Setting::kVerification:
      return "verification";
    case Setting::kExportVerification:
      return "the verification of an export";
    case Setting::kOpenGlCapture:
      return "recording an OpenGL program";
  }
  return {};
}

}  // namespace

void setFrontEndWording(const FrontEndWording& wording) noexcept { frontEnd = wording; }

std::string advise(Advice advice, std::string_view detail, std::string_view separator) {
  const std::string text = frontEnd.advice != nullptr ? frontEnd.advice(advice, detail) : std::string();
  return text.empty() ? text : std::string(separator) + text;
}

std::string nameOf(Setting setting) {
  const std::string_view name = frontEnd.settingName != nullptr ? frontEnd.settingName(setting) : std::string_view();
  return std::string(name.empty() ? describe(setting) : name);
}

}  // namespace rdv
