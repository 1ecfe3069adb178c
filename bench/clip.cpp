#include "bench/clip.h"

#include <fmt/core.h>
#include <unistd.h>

#include <numeric>

#include "core/error.h"
#include "media/source.h"

namespace rdv::bench {
namespace {

// A clip is held twice while its pinned copy is measured, and the packets need room too.
uint64_t maxClipBytes() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 3; }

void append(Clip& clip, const SourceFrame& frame) {
  const PictureFormat& format = clip.video.format;
  const size_t number = clip.pictures.size();
  if ((number + 1) * format.bytes() > maxClipBytes()) {
    throw Error(Fault::kFailed, fmt::format("too long to hold in memory; take a part with --frames :{}", number));
  }
  frame.packInto(clip.pictures.emplace_back(format).mutableView());
  clip.times.push_back(frame.time());
  if (number == 0 || !samePixels(format, clip.pictures[number - 1].view(), clip.pictures[number].view())) {
    clip.changed.push_back(number);
  }
}

}  // namespace

std::vector<size_t> Clip::allFrames() const {
  std::vector<size_t> frames(pictures.size());
  std::iota(frames.begin(), frames.end(), 0);
  return frames;
}

double Clip::duration() const {
  return toSeconds(times.back().pts - times.front().pts + times.back().duration, video.timeBase);
}

Clip loadClip(const std::string& path, FrameRange range) {
  Source source(path, {.audio = false, .subtitles = false});
  Clip clip{.metadata = source.metadata()};
  for (int64_t number = 0; number < range.end; ++number) {
    const std::optional<SourceItem> item = source.next();
    if (!item) break;
    if (number < range.first) continue;
    const auto& frame = std::get<SourceFrame>(*item);
    if (clip.pictures.empty()) clip.video = frame.description();
    if (frame.description().format != clip.video.format) {
      clip.warnings.push_back(
          fmt::format("the picture changes its size or format at frame {}; stopping there", number));
      break;
    }
    append(clip, frame);
  }
  if (clip.pictures.empty()) throw Error(Fault::kFailed, "no frame lies in the part asked for");
  return clip;
}

}  // namespace rdv::bench
