#include "cli/flag_advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace rdv::cli {
namespace {

using enum Advice;

// "{}" stands for the detail that comes with the advice, such as a pixel format.
constexpr auto kAdviceTexts = std::to_array<std::pair<Advice, std::string_view>>({
    {kOverwrite, "-f overwrites it"},
    {kRenameOrOverwrite, "-o names another output, or -f overwrites it"},
    {kMoveOrRenameOutput, "move it away, or name another output with -o"},
    {kRedirectOutput, "redirect it, or name a file with -o"},
    {kMakeAgain, "-f makes it again"},
    {kMakeAgainIfWhole, "-f makes it again if the source is whole"},
    {kAllowLoss, "--allow-loss stores the rest"},
    {kUseCpu, "leave --device out"},
    {kEncodeFirst, "rdvenc makes one from a video"},
    {kSalvage, "rdvdec --salvage recovers the undamaged frames and sound"},
    {kSalvageToFiles, "--salvage with -o FILE.rdv writes every recording to a file"},
    {kCutByTime, "--from and --to keep them"},
    {kLowerExportRate, "--fps 60 lowers that"},
    {kEvenOutFrames, "--fps makes them even"},
    {kKeepPixelFormat, "leave out --pix-fmt"},
    {kConvertPixels, "--pix-fmt {} converts them"},
    {kWriteImageSequence, "-o {} writes a file for each"},
    {kChooseOneFrame, "--at or --frames chooses one"},
    {kExportParts, "export to a file, or take the parts with --frames"},
    {kChooseAudioTrack, "--audio-track N chooses one"},
    {kJoinWithoutAudio, "--no-audio joins the parts without their audio"},
    {kCompareWithoutAudio, "--no-audio compares only the rest"},
    {kCloseGaps, "--no-gaps closes that gap"},
    {kCheckJoinOrder, "check the order of the names, or give --no-gaps if that is meant"},
    {kLightenRecording, "-e fast or a lower --fps may help"},
    {kRecordScreenInstead, "leave --gl out to record the screen"},
    {kRecordWholeScreen, "leave --select out to record the whole screen"},
    {kRecordRegion, "--region records a part of the screen"},
    {kNameDisplay, "give --display, or start an X server with xvfb-run"},
    {kRecordWayland, "to record the desktop, set WAYLAND_DISPLAY and leave out --display and --backend"},
    {kUseX11, "leave --backend out"},
    {kUsePortal, "try --backend portal"},
    {kChooseInDialog, "leave --monitor out and choose it there; --remember keeps the choice"},
    {kSelectWithSlurp, R"x(drag a region with --region "$(slurp -f %wx%h+%x+%y)")x"},
    {kListAudioSources, "--list names the sources"},
    {kListMonitors, "--list names the monitors"},
    {kListWindows, "--list names the windows"},
    {kPlayHeadless, "--headless plays without one"},
});
static_assert(kAdviceTexts.size() == static_cast<size_t>(kPlayHeadless) + 1, "every piece of advice has its words");

std::string adviceText(Advice advice, std::string_view detail) {
  const auto* entry = std::ranges::find_if(kAdviceTexts, [&](const auto& pair) { return pair.first == advice; });
  return fmt::format(fmt::runtime(entry->second), detail);
}

std::string_view flagName(Setting setting) {
  switch (setting) {
    case Setting::kMemoryLimit:
      return "--max-memory";
    case Setting::kVerification:
      return "--verify";
    case Setting::kExportVerification:
      return "--verify with -o";
    case Setting::kOpenGlCapture:
      return "--gl";
  }
  return {};
}

}  // namespace

FrontEndWording flagWording() { return {adviceText, flagName}; }

}  // namespace rdv::cli
