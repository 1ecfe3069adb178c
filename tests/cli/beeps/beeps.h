#pragma once

#include <string>
#include <vector>

#include "tests/support/workspace.h"

namespace rdv::test {

// A dark recording in which some frames flash, each with a short beep. Times are in seconds.
struct BeepClip {
  std::string extension = "mkv";
  std::string audio = "flac";  // FFmpeg's name of the codec, and any options for it.
  int sampleRate = 48'000;
  int rateNumerator = 10;
  int rateDenominator = 1;
  int frames = 40;
  std::vector<int> flashes{15};  // The numbers of the frames that flash.
  int firstFrame = 0;            // The sound starts this many frames before the picture.
  int idleFrom = 0;              // The frames from this one up to `idleTo` are missing.
  int idleTo = 0;
  double soundFrom = 0;  // The sound before this time is missing.
  double gapFrom = 0;    // The sound from this time up to `gapTo` is missing.
  double gapTo = 0;
  double soundSeconds = 4;
  int tracks = 1;  // There are one or two audio tracks, with the same sound.

  [[nodiscard]] double timeOf(int frame) const { return 1.0 * frame * rateDenominator / rateNumerator; }
};

// Makes such recordings, and measures them with FFmpeg's own programs.
class BeepWorkspace : public Workspace {
 protected:
  static constexpr double kBeepSeconds = 0.01;

  // Writes the clip to a file, and returns the file's name.
  std::string makeBeeps(const std::string& stem, const BeepClip& clip) const;  // NOLINT(modernize-use-nodiscard)

  // Returns the time at which each flash begins.
  [[nodiscard]] std::vector<double> flashesIn(const std::string& name) const;
  // Returns the time at which each beep begins. It measures the centre of the beep's energy, which a lossy codec does
  // not move.
  [[nodiscard]] std::vector<double> beepsIn(const std::string& name, int track = 0) const;
  // Returns the delay from each flash to its beep, and expects as many beeps as flashes.
  [[nodiscard]] std::vector<double> lagsIn(const std::string& name, int track = 0) const;
};

}  // namespace rdv::test
