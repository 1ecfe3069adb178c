#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// A message often says what the user can do about a problem, but only the front end knows how that is done: with a flag
// of a tool, with an option of librdv, or not at all. So lower layers give a code, and the front end gives the words.
// The codes are resolved when a message is made, since warnings need them as well as errors do.
namespace rdv {

enum class Advice : uint8_t {
  kOverwrite,
  kRenameOrOverwrite,
  kMoveOrRenameOutput,
  kRedirectOutput,
  kMakeAgain,
  kMakeAgainIfWhole,
  kAllowLoss,
  kUseCpu,
  kEncodeFirst,
  kSalvage,
  kSalvageToFiles,
  kCutByTime,
  kLowerExportRate,
  kEvenOutFrames,
  kKeepPixelFormat,
  kConvertPixels,       // Its detail is a pixel format.
  kWriteImageSequence,  // Its detail is a pattern for the names of the files.
  kChooseOneFrame,
  kExportParts,
  kChooseAudioTrack,
  kJoinWithoutAudio,
  kCompareWithoutAudio,
  kCloseGaps,
  kCheckJoinOrder,
  kLightenRecording,
  kRecordScreenInstead,
  kRecordWholeScreen,
  kRecordRegion,
  kNameDisplay,
  kRecordWayland,
  kUseX11,
  kUsePortal,
  kChooseInDialog,
  kSelectWithSlurp,
  kListAudioSources,
  kListMonitors,
  kListWindows,
  kPlayHeadless,
};

// The settings that messages mention by name.
enum class Setting : uint8_t { kMemoryLimit, kVerification, kExportVerification, kOpenGlCapture };

// Either function returns an empty text for what this front end does not offer.
struct FrontEndWording {
  std::string (*advice)(Advice advice, std::string_view detail) = nullptr;
  std::string_view (*settingName)(Setting setting) = nullptr;
};

// A front end calls this once, before it starts any work.
void setFrontEndWording(const FrontEndWording& wording) noexcept;

// Returns the front end's advice after `separator`, to be appended to a message, or an empty text if it has none.
std::string advise(Advice advice, std::string_view detail = {}, std::string_view separator = "; ");
// Returns the front end's name for a setting, or else a description of it.
std::string nameOf(Setting setting);

}  // namespace rdv
