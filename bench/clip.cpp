#include "bench/clip.h"

#include <fmt/core.h>

#include <numeric>

#include "core/error.h"
#include "core/runtime/parallel.h"
#include "media/input/source.h"
#include "pipeline/read/rdv_file.h"
#include "platform/files/file_io.h"
#include "platform/machine_memory.h"
#include "stream/observer.h"
#include "stream/stream_decoder.h"

namespace rdv::bench {
namespace {

// A clip is held twice while its pinned copy or a peer is measured, and the packets need room too.
uint64_t maxClipBytes() { return machineMemoryBytes() / 3; }

// Adds an empty picture for the frame. If the frame has another format, it adds a warning instead and returns false.
bool addPicture(Clip& clip, int64_t number, const VideoDescription& video, FrameTime time) {
  if (clip.pictures.empty()) clip.video = video;
  if (video.format != clip.video.format) {
    clip.warnings.push_back(fmt::format("the picture changes its size or format at frame {}; stopping there", number));
    return false;
  }
  if (const size_t maxFrames = maxClipBytes() / video.format.bytes(); clip.pictures.size() >= maxFrames) {
    throw Error(ErrorKind::kFailed,
                fmt::format("too long to hold in memory; take a part with --frames :{}", maxFrames));
  }
  clip.pictures.emplace_back(video.format);
  clip.times.push_back(time);
  return true;
}

Clip loadRdv(const std::string& path, FrameRange range) {
  const Descriptor file = openRdv(path);
  FileSource source(file.get());
  if (!source.size()) throw Error(ErrorKind::kFailed, "frames cannot be read by number from a pipe");
  StreamDecoder decoder(source, Tolerance::kSalvage);
  Clip clip;
  Observer copier(nullptr, [&](const Frame& frame) {
    if (!addPicture(clip, frame.number, *frame.video, frame.time)) return;
    copyPixels(clip.video.format, frame.picture, clip.pictures.back().mutableView());
  });
  const int64_t end = std::min(range.end, decoder.demuxer().summary().index.frames);
  for (int64_t number = range.first; number < end && clip.warnings.empty(); ++number) {
    decoder.decodeFrames({&number, 1}, copier);
  }
  return clip;
}

Clip loadMedia(const std::string& path, FrameRange range) {
  Source source(path, {.audio = false, .otherTracks = false});
  Clip clip{.metadata = source.metadata()};
  // Decoded frames are collected until there is one for each thread, and are then copied into their pictures together.
  std::vector<SourceFrame> pending;
  const auto packPending = [&] {
    const std::span pictures = std::span(clip.pictures).last(pending.size());
    parallelFor(pending.size(), [&](size_t i) { pending[i].packInto(pictures[i].mutableView()); });
    pending.clear();
  };
  for (int64_t number = 0; number < range.end; ++number) {
    const std::optional<SourceItem> item = source.next();
    if (!item) break;
    if (number < range.first) continue;
    const auto& frame = std::get<SourceFrame>(*item);
    if (!addPicture(clip, number, frame.description(), frame.time())) break;
    pending.push_back(frame);
    if (std::ssize(pending) == threadCount()) packPending();
  }
  packPending();
  return clip;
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
  Clip clip = isRdvFile(path) ? loadRdv(path, range) : loadMedia(path, range);
  if (clip.pictures.empty()) throw Error(ErrorKind::kFailed, "no frame lies in the part asked for");
  clip.changed = changedFrames(clip);
  return clip;
}

}  // namespace rdv::bench
