#include "bench/clip.h"

#include <fmt/core.h>
#include <unistd.h>

#include <numeric>

#include "core/error.h"
#include "core/parallel.h"
#include "media/source.h"

namespace rdv::bench {
namespace {

// A clip is held twice while its pinned copy or a peer is measured, and the packets need room too.
uint64_t maxClipBytes() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 3; }

// Takes the frames, and packs them side by side.
void append(Clip& clip, std::vector<SourceFrame>& frames) {
  const PictureFormat& format = clip.video.format;
  const size_t first = clip.pictures.size();
  if (const size_t most = maxClipBytes() / format.bytes(); first + frames.size() > most) {
    throw Error(Fault::kFailed, fmt::format("too long to hold in memory; take a part with --frames :{}", most));
  }
  for (const SourceFrame& frame : frames) {
    clip.pictures.emplace_back(format);
    clip.times.push_back(frame.time());
  }
  parallelFor(frames.size(), [&](size_t i) { frames[i].packInto(clip.pictures[first + i].mutableView()); });
  frames.clear();
}

std::vector<size_t> changedFrames(const Clip& clip) {
  std::vector<uint8_t> repeats(clip.pictures.size());
  parallelFor(repeats.size() - 1, [&](size_t i) {
    repeats[i + 1] = samePixels(clip.video.format, clip.pictures[i].view(), clip.pictures[i + 1].view()) ? 1 : 0;
  });
  std::vector<size_t> frames = clip.allFrames();
  std::erase_if(frames, [&](size_t number) { return repeats[number] != 0; });
  return frames;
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
  std::vector<SourceFrame> waiting;
  for (int64_t number = 0; number < range.end; ++number) {
    const std::optional<SourceItem> item = source.next();
    if (!item) break;
    if (number < range.first) continue;
    const auto& frame = std::get<SourceFrame>(*item);
    if (number == range.first) clip.video = frame.description();
    if (frame.description().format != clip.video.format) {
      clip.warnings.push_back(
          fmt::format("the picture changes its size or format at frame {}; stopping there", number));
      break;
    }
    waiting.push_back(frame);
    if (std::ssize(waiting) == threadCount()) append(clip, waiting);
  }
  if (!waiting.empty()) append(clip, waiting);
  if (clip.pictures.empty()) throw Error(Fault::kFailed, "no frame lies in the part asked for");
  clip.changed = changedFrames(clip);
  return clip;
}

}  // namespace rdv::bench
