// The rdvplay tool. It turns its flags into the player's options and plays one input, as a batch of one task.
// docs/player.md describes it.

#include <cstdlib>

#include "cli/batch.h"
#include "cli/edit_command.h"
#include "cli/parse_options.h"
#include "player/keys.h"
#include "player/player.h"

namespace rdv::cli {
namespace {

constexpr const char* kTool = "rdvplay";
constexpr const char* kUsage = R"(Usage: rdvplay FILE|-|tcp://HOST:PORT/TOKEN [OPTION...]
Plays a recording. Space pauses, arrows seek, , and . step, q quits, ? lists all keys.
Without an input, it watches the live recording at $RDV_ADDRESS.)";
constexpr const char* kExamples = R"(  rdvplay demo.rdv
  rdvplay bug.rdv --frame 1200 --paused
  ssh lab rdvrec --display :0 -o - | rdvplay -
)";

struct Flags {
  player::PlayOptions play;
  std::string screenshot;
  bool noAudio = false;
};

void addFlags(CommandLine& line, Flags& flags) {
  using Value = const std::string&;
  player::PlaySettings& settings = flags.play.settings;
  line.option("--from", "TIME", "start with the frame then showing: 90, 1:30.5, 500ms",
              [&](Value v) { settings.from = parseTime(v); });
  line.option("--frame", "N", "start with this frame, counted from 0",
              [&](Value v) { settings.frame = parseFrame(v); });
  line.flag("--paused", "start paused", settings.paused);
  line.flag("--loop", "play again and again", settings.loop);
  line.flag("--exit", "quit at the end, where a window would stay open", flags.play.quitAtEnd);
  line.option("--speed", "X", "such as 0.5 or 4",
              [&](Value v) { settings.speed = parseNumber(v, player::kSlowestSpeed, player::kFastestSpeed); });
  line.flag("--fullscreen", "fill the screen", flags.play.fullscreen);
  line.flag("--show-input", "draw the recorded clicks and keys over the picture", flags.play.showInput);
  line.flag("--no-audio", "play without sound", flags.noAudio);
  line.flag("--headless", "draw without a window or sound", flags.play.headless);
  line.option("--screenshot", "FILE.png", "save the first frame as drawn, and quit", [&](Value v) {
    if (v.empty()) throw Error(ErrorKind::kUsage, "needs a name");
    flags.screenshot = v;
  });
  line.completeWithFiles();
  line.flag("--benchmark", "play every frame unpaced, and report the speed", settings.unpaced);
  line.excludes("--frame", {"--from"});
  line.excludes("--show-input", {"--headless", "--screenshot"});
  line.excludes("--benchmark", {"--paused", "--loop", "--speed", "--screenshot"});
}

int run(int argc, const char* const* argv) {
  CommandLine line(kUsage, kExamples, ArgumentKind::kRdvFiles);
  line.describeKeys(player::keyHelp());
  Flags flags;
  CommonFlags common;
  if (const char* address = std::getenv("RDV_ADDRESS")) common.defaultInput = address;
  addFlags(line, flags);
  const auto inputs = parseCommon(kTool, line, common, argc, argv);
  if (!inputs) return kExitOk;
  if (inputs->size() > 1) throw Error(ErrorKind::kUsage, "plays one file at a time");
  player::PlayOptions& play = flags.play;
  if (play.headless && play.settings.paused && flags.screenshot.empty()) {
    throw Error(ErrorKind::kUsage, "--paused would never end without a window");
  }
  play.token = common.token;
  play.editWording = editCommand;
  play.sound = !flags.noAudio;
  play.quitAtEnd = play.quitAtEnd || play.headless || play.settings.unpaced;
  Batch batch{tasksForFiles(*inputs), std::bind_front(player::playFile, play)};
  batch.tasks.front().output = flags.screenshot;
  return runBatch(kTool, common, batch);
}

}  // namespace
}  // namespace rdv::cli

int main(int argc, char** argv) {
  return rdv::cli::runTool(rdv::cli::kTool, [&] { return rdv::cli::run(argc, argv); });
}
