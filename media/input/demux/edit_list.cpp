#include "media/input/demux/edit_list.h"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <utility>

#include "media/input/frame_clock.h"

namespace rdv {
namespace {

bool isAudio(const AVStream& stream) { return stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO; }

// FFmpeg treats empty edits at the start as a delay. For a later empty edit it returns the track's first packets.
std::span<const framing::Edit> skipLeadingEmptyEdits(std::span<const framing::Edit> edits) {
  return {std::ranges::find_if(edits, [](const framing::Edit& edit) { return edit.mediaTime != -1; }), edits.end()};
}

// With a single edit, FFmpeg trims audio exactly, but not video.
bool needsCorrection(const AVStream& stream, std::span<const framing::Edit> allEdits) {
  const std::span<const framing::Edit> edits = skipLeadingEmptyEdits(allEdits);
  if (isAudio(stream)) return edits.size() > 1 && stream.codecpar->sample_rate > 0;
  if (stream.codecpar->codec_type != AVMEDIA_TYPE_VIDEO || edits.empty()) return false;
  return edits.size() > 1 || edits.front().mediaTime > 0;
}

int readFromMemory(void* owner, uint8_t* to, int size) {
  auto& rest = *static_cast<std::span<const uint8_t>*>(owner);
  const size_t count = std::min<size_t>(rest.size(), size);
  std::copy_n(rest.begin(), count, to);
  rest = rest.subspan(count);
  return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
}

std::vector<MediaSample> readSampleTable(AVStream& stream) {
  std::vector<MediaSample> samples;
  for (int i = 0; const AVIndexEntry* entry = avformat_index_get_entry(&stream, i); ++i) {
    const int64_t dts = clampTicks(entry->timestamp);
    if (!samples.empty()) samples.back().duration = dts - samples.back().dts;
    samples.push_back({entry->pos, dts, std::max<int64_t>(0, clampTicks(stream.duration) - dts)});
  }
  // The table may leave out the padding with which a lossy encoder filled its last packet.
  const AVCodecDescriptor* codec = avcodec_descriptor_get(stream.codecpar->codec_id);
  if (isAudio(stream) && samples.size() > 1 && codec != nullptr && (codec->props & AV_CODEC_PROP_LOSSLESS) == 0) {
    samples.back().duration = std::max(samples.back().duration, samples[samples.size() - 2].duration);
  }
  std::ranges::sort(samples, {}, &MediaSample::position);
  return samples;
}

// Replaces the packet's counts of samples to skip. The side data is two 32-bit counts and two bytes that give reasons.
void setSkippedSamples(AVPacket& packet, int64_t front, int64_t back) {
  for (int i = packet.side_data_elems - 1; i >= 0; --i) {
    if (packet.side_data[i].type != AV_PKT_DATA_SKIP_SAMPLES) continue;
    av_free(packet.side_data[i].data);
    packet.side_data[i] = packet.side_data[--packet.side_data_elems];
  }
  if (front == 0 && back == 0) return;
  constexpr size_t kSkipSamplesBytes = 10;
  uint8_t* data = av::checkAllocated(av_packet_new_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, kSkipSamplesBytes));
  AV_WL32(data, static_cast<uint32_t>(front));
  AV_WL32(data + 4, static_cast<uint32_t>(back));
}

}  // namespace

EditedTrack::EditedTrack(const AVStream& stream, std::span<const framing::Edit> edits, AVRational movieTimeBase,
                         std::vector<MediaSample> samples)
    : stream_(&stream), samples_(std::move(samples)) {
  const auto toStreamTicks = [&](int64_t time) {
    return clampTicks(av_rescale_q(time, movieTimeBase, stream.time_base));
  };
  int64_t start = 0;
  for (const framing::Edit& edit : edits) {
    const auto duration = static_cast<int64_t>(std::min<uint64_t>(edit.duration, kMaxTicks));
    const int64_t end = clampTicks(start + duration);
    const int64_t mediaStart = clampTicks(edit.mediaTime);
    const bool empty = edit.mediaTime == -1;
    if (!empty || !spans_.empty()) {
      spans_.push_back(
          {mediaStart, mediaStart + toStreamTicks(duration), toStreamTicks(start), toStreamTicks(end), empty});
    }
    start = end;
  }
}

void EditedTrack::correct(AVPacket& packet) {
  const auto sample = std::ranges::lower_bound(samples_, packet.pos, {}, &MediaSample::position);
  if (sample == samples_.end() || sample->position != packet.pos || packet.pts == AV_NOPTS_VALUE ||
      packet.dts == AV_NOPTS_VALUE) {
    return;
  }
  // Within an edit the packets are consecutive, so a jump in media time starts the next edit.
  const bool jumps = nextDts_ && sample->dts != *nextDts_ && spans_.size() > 1;
  if (std::exchange(spanEnded_, false) || jumps) ++spanIndex_;
  nextDts_ = sample->dts + sample->duration;
  if (spanIndex_ >= spans_.size()) return;
  if (isAudio(*stream_)) {
    correctAudio(packet, *sample);
  } else {
    correctVideo(packet, *sample);
  }
}

void EditedTrack::correctAudio(AVPacket& packet, const MediaSample& sample) {
  const Span& span = spans_[spanIndex_];
  spanEnded_ = sample.dts + sample.duration >= span.mediaEnd;
  packet.pts = packet.dts = span.start + (sample.dts - span.mediaStart);
  packet.duration = sample.duration;
  const int64_t front = std::max<int64_t>(0, span.start - packet.pts);
  const int64_t back = std::max<int64_t>(0, packet.pts + packet.duration - span.end);
  const bool hidden = span.empty || front + back >= packet.duration;
  packet.flags = hidden ? packet.flags | AV_PKT_FLAG_DISCARD : packet.flags & ~AV_PKT_FLAG_DISCARD;
  const auto toSamples = [&](int64_t ticks) {
    return hidden ? 0 : av_rescale_q(ticks, stream_->time_base, {1, stream_->codecpar->sample_rate});
  };
  setSkippedSamples(packet, toSamples(front), toSamples(back));
}

void EditedTrack::correctVideo(AVPacket& packet, const MediaSample& sample) {
  const int64_t delay = clampTicks(av_sat_sub64(packet.pts, packet.dts));
  const int64_t mediaTime = sample.dts + delay;
  const bool shown = (packet.flags & AV_PKT_FLAG_DISCARD) == 0;
  // An edit may start at the packet right after those of the previous edit, without a jump in media time. The only sign
  // of it is then a visible frame that lies outside the current edit.
  while (shown && spanIndex_ + 1 < spans_.size() &&
         (mediaTime < spans_[spanIndex_].mediaStart || mediaTime >= spans_[spanIndex_].mediaEnd)) {
    ++spanIndex_;
  }
  const Span& span = spans_[spanIndex_];
  packet.pts = span.start + (mediaTime - span.mediaStart);
  packet.dts = packet.pts - delay;
  if (span.empty) packet.flags |= AV_PKT_FLAG_DISCARD;
  if (!shown || span.empty || spans_.size() == 1) return;
  packet.duration = std::min(sample.duration, std::max<int64_t>(0, span.end - packet.pts));
  // Reordered frames are decoded before their edit starts, which would look like a clock that starts again.
  packet.dts = lastShownDts_ = std::max(packet.dts, lastShownDts_);
}

EditLists::EditLists(const AVFormatContext& container, std::span<const uint8_t> movieBox) {
  const framing::MovieBox movie{framing::ByteView(movieBox)};
  // FFmpeg does not apply edit lists to fragments.
  if (movie.timeScale() == 0 || movie.timeScale() > INT_MAX || movie.fragmented()) return;
  std::vector<const AVStream*> edited;
  for (const AVStream* stream : std::span(container.streams, container.nb_streams)) {
    if (needsCorrection(*stream, movie.edits(stream->index))) edited.push_back(stream);
  }
  if (edited.empty()) return;

  // A second demuxer, which sees only the movie box and ignores its edits, has the unedited times in its index.
  const av::Owned<AVIOContext> io = av::makeIo(&movieBox, readFromMemory, nullptr, nullptr);
  av::Options options(Tags{{"ignore_editlist", "1"}, {"protocol_whitelist", "none"}});
  AVFormatContext* opened = av::checkAllocated(avformat_alloc_context());
  opened->pb = io.get();
  av::check(avformat_open_input(&opened, "", av_find_input_format("mov"), options.get()), "read the edit list");
  const av::Owned<AVFormatContext> unedited(opened);
  for (const AVStream* stream : edited) {
    if (std::cmp_greater_equal(stream->index, unedited->nb_streams)) continue;
    tracks_.try_emplace(stream->index, *stream, movie.edits(stream->index),
                        AVRational{1, static_cast<int>(movie.timeScale())},
                        readSampleTable(*unedited->streams[stream->index]));
  }
}

void EditLists::correct(AVPacket& packet) {
  if (const auto track = tracks_.find(packet.stream_index); track != tracks_.end()) track->second.correct(packet);
}

}  // namespace rdv
