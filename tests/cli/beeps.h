#pragma once

#include <string>
#include <vector>

#include "tests/support/workspace.h"

namespace rdv::test {

// A dark recording in which some frames flash, each with a short beep. Times are in seconds.
struct BeepClip {
  std::string extension = "mkv";
  std::string audio = "flac";  // the codec, and any options for it
  int sampleRate = 48'000;
  int rateNumerator = 10;
  int rateDenominator = 1;
  int frames = 40;
  std::vector<int> flashes{15};
  int firstFrame = 0;  // the sound starts this many frames before the picture
  int idleFrom = 0;    // the frames from there to `idleTo` are missing
  int idleTo = 0;
  double soundFrom = 0;
  double gapFrom = 0;  // the sound from there to `gapTo` is missing
  double gapTo = 0;
  double soundSeconds = 4;
  int tracks = 1;

  [[nodiscard]] double timeOf(int frame) const { return 1.0 * frame * rateDenominator / rateNumerator; }
};

// Makes such recordings, and measures them with FFmpeg's own programs.
class BeepWorkspace : public Workspace {
 protected:
  static constexpr double kBeepSeconds = 0.01;

  // Returns the name of the file.
  std::string makeBeeps(const std::string& stem, const BeepClip& clip) const;  // NOLINT(modernize-use-nodiscard)

  // When each flash begins.
  [[nodiscard]] std::vector<double> flashesIn(const std::string& name) const;
  // When each beep begins, judged by the middle of its energy, which a lossy codec does not move.
  [[nodiscard]] std::vector<double> beepsIn(const std::string& name, int track = 0) const;
  // By how much each beep is later than its flash. It expects as many of the one as of the other.
  [[nodiscard]] std::vector<double> lagsIn(const std::string& name, int track = 0) const;
};

}  // namespace rdv::test
