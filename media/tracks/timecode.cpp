#include "media/tracks/timecode.h"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/timecode.h>
}

#include <array>

#include "core/strings.h"
#include "media/ffmpeg/av.h"

namespace rdv {
namespace {

bool isTimecodeTag(const Tags::value_type& tag) { return lowerCase(tag.first) == "timecode"; }

void advance(Tags& tags, Rational frameRate, int64_t frames) {
  for (auto& tag : tags) {
    if (!isTimecodeTag(tag)) continue;
    AVTimecode timecode{};
    std::array<char, AV_TIMECODE_STR_SIZE> text{};
    if (av_timecode_init_from_string(&timecode, av::toAv(frameRate), tag.second.c_str(), nullptr) >= 0) {
      // FFmpeg adds the count to the start in an int, which must not overflow.
      av_timecode_make_string(&timecode, text.data(), static_cast<int>(frames % (INT32_MAX / 2)));
    }
    tag.second = text.data();
  }
  std::erase_if(tags, [](const auto& tag) { return isTimecodeTag(tag) && tag.second.empty(); });
}

}  // namespace

bool hasTimecode(const Metadata& metadata) {
  const auto has = [](const Tags& tags) { return std::ranges::any_of(tags, isTimecodeTag); };
  return has(metadata.tags) || has(metadata.videoTags) || std::ranges::any_of(metadata.tracks, has, &Track::tags);
}

void advanceTimecodes(Metadata& metadata, Rational frameRate, int64_t frames) {
  if (frames == 0) return;
  advance(metadata.tags, frameRate, frames);
  advance(metadata.videoTags, frameRate, frames);
  for (Track& track : metadata.tracks) advance(track.tags, frameRate, frames);
}

// The packet is a big-endian count of frames.
void advanceTimecode(TrackPacket& packet, int64_t frames) {
  if (packet.data.size() != sizeof(uint32_t)) return;
  const auto count = static_cast<uint32_t>(AV_RB32(packet.data.data()) + frames);
  AV_WB32(packet.data.data(), count);
}

}  // namespace rdv
