#include "beeps.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <sstream>

namespace rdv::test {
namespace {

template <class Sample>
std::vector<Sample> samplesOf(const std::string& bytes) {
  std::vector<Sample> samples(bytes.size() / sizeof(Sample));
  if (!samples.empty()) std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(Sample));
  return samples;
}

std::vector<double> numbersIn(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream(text);
  return {std::istream_iterator<double>(stream), {}};
}

// Returns the time of sample `at`. `frames` holds a timestamp and a sample count for each decoded audio frame.
// Containers round timestamps, so this averages over the neighbouring frames that follow each other without a gap.
double timeOfSample(const std::vector<double>& frames, double at, double rate) {
  constexpr double kRounding = 0.0011;
  std::vector<double> origins;  // For each frame, the time of sample 0 that its timestamp implies.
  size_t containing = 0;
  double position = 0;
  for (size_t i = 0; i + 1 < frames.size(); i += 2) {
    if (position <= at) containing = origins.size();
    origins.push_back(frames[i] - position / rate);
    position += frames[i + 1];
  }
  size_t first = containing;
  size_t end = containing + 1;
  const auto isContiguous = [&](size_t i) { return std::abs(origins[i] - origins[containing]) < kRounding; };
  while (first > 0 && containing - first < 8 && isContiguous(first - 1)) --first;
  while (end < origins.size() && end - containing < 8 && isContiguous(end)) ++end;
  double sum = 0;
  for (size_t i = first; i < end; ++i) sum += origins[i];
  return sum / static_cast<double>(end - first) + at / rate;
}

}  // namespace

std::string BeepWorkspace::makeBeeps(const std::string& stem, const BeepClip& clip) const {
  constexpr size_t kPixels = size_t{32} * 32;
  std::string pictures(clip.frames * kPixels, '\x10');
  std::vector<int16_t> sound(std::lround(clip.soundSeconds * clip.sampleRate));
  for (const int frame : clip.flashes) {
    pictures.replace(frame * kPixels, kPixels, kPixels, '\xe0');
    for (size_t i = 0; i < sound.size(); ++i) {
      const double phase = (static_cast<double>(i) / clip.sampleRate - clip.timeOf(frame)) / kBeepSeconds;
      if (phase < 0 || phase > 1) continue;
      // A beep is 20 cycles of a sine under a Hann window.
      const double window = std::pow(std::sin(std::numbers::pi * phase), 2);
      sound[i] = static_cast<int16_t>(20'000 * window * std::sin(2 * std::numbers::pi * 20 * phase));
    }
  }
  write("pictures.gray", pictures);
  write("sound.pcm", std::string(reinterpret_cast<const char*>(sound.data()), sound.size() * sizeof sound[0]));
  const bool mpeg = clip.extension == "mp4" || clip.extension == "ts" || clip.extension == "mov";
  const std::string name = stem + "." + clip.extension;
  ok(fmt::format(
      "ff -y -f rawvideo -pix_fmt gray -s 32x32 -framerate {}/{} -i pictures.gray -f s16le -ar {} -i sound.pcm -map 0 "
      "-map 1 {} -vf \"select='gte(n,{})*not(gte(n,{})*lt(n,{}))',format=yuv420p\" -fps_mode passthrough "
      "-af \"asetnsamples=100:0,aselect='gte(t,{})*not(gte(t,{})*lt(t,{}))'\" -c:v {} -c:a {} {}",
      clip.rateNumerator, clip.rateDenominator, clip.sampleRate, clip.tracks > 1 ? "-map 1" : "", clip.firstFrame,
      clip.idleFrom, clip.idleTo, clip.soundFrom, clip.gapFrom, clip.gapTo, mpeg ? "libx264 -qp 0 -g 12" : "ffv1",
      clip.audio, name));
  return name;
}

std::vector<double> BeepWorkspace::flashesIn(const std::string& name) const {
  const std::vector<double> times = numbersIn(ok("probe frame=best_effort_timestamp_time -select_streams v:0 " + name));
  const std::string levels =
      ok("ff -i " + name + " -map 0:v:0 -fps_mode passthrough -vf setpts=N/TB,scale=1:1 -pix_fmt gray -f rawvideo -");
  EXPECT_EQ(levels.size(), times.size()) << name;
  std::vector<double> flashes;
  const auto bright = [&](size_t frame) { return static_cast<uint8_t>(levels[frame]) > 128; };
  for (size_t frame = 0; frame < std::min(levels.size(), times.size()); ++frame) {
    if (bright(frame) && (frame == 0 || !bright(frame - 1))) flashes.push_back(times[frame]);
  }
  return flashes;
}

std::vector<double> BeepWorkspace::beepsIn(const std::string& name, int track) const {
  const std::string stream = fmt::format("a:{}", track);
  const std::vector<double> frames = numbersIn(ok(fmt::format(
      "probe frame=best_effort_timestamp_time,nb_samples:stream=sample_rate -select_streams {} {}", stream, name)));
  const auto sound =
      samplesOf<float>(ok(fmt::format("ff -i {} -map 0:{} -af asetpts=N/SR/TB -ac 1 -f f32le -", name, stream)));
  const double rate = frames.empty() ? 1 : frames.back();
  const auto beepSamples = static_cast<size_t>(kBeepSeconds * rate);
  // A loud sample marks a beep. The energy-weighted mean of the positions around it is the beep's centre.
  std::vector<double> beeps;
  for (size_t loud = 0; loud < sound.size(); ++loud) {
    if (std::abs(sound[loud]) < 0.1F) continue;
    double energy = 0;
    double moment = 0;
    for (size_t i = loud - std::min(loud, beepSamples / 2); i < std::min(sound.size(), loud + beepSamples); ++i) {
      energy += double{sound[i]} * sound[i];
      moment += double{sound[i]} * sound[i] * static_cast<double>(i);
    }
    beeps.push_back(timeOfSample(frames, moment / energy, rate) - kBeepSeconds / 2);
    loud += beepSamples;
  }
  return beeps;
}

std::vector<double> BeepWorkspace::lagsIn(const std::string& name, int track) const {
  const std::vector<double> flashes = flashesIn(name);
  std::vector<double> lags = beepsIn(name, track);
  EXPECT_EQ(lags.size(), flashes.size()) << name << " has beeps at " << testing::PrintToString(lags)
                                         << " and flashes at " << testing::PrintToString(flashes);
  lags.resize(std::min(lags.size(), flashes.size()));
  for (size_t i = 0; i < lags.size(); ++i) lags[i] -= flashes[i];
  return lags;
}

}  // namespace rdv::test
