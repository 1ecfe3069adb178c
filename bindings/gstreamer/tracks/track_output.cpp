#include "bindings/gstreamer/tracks/track_output.h"

#include <gst/pbutils/pbutils.h>

#include <algorithm>
#include <utility>

#include "bindings/gstreamer/tags.h"
#include "bindings/gstreamer/tracks/flac_frames.h"
#include "core/time_base.h"
#include "core/track/track_info.h"

namespace rdv::gst {
namespace {

// The tracks stay this far ahead of the picture, because a sound card buffers, and queues hold only a few raw frames.
// A parser and a decoder may each keep a packet back, so the lead is also at least a few packets.
constexpr Nanoseconds kLead = 400 * kOneMillisecond;
constexpr int kLeadPackets = 4;
constexpr Nanoseconds kMaxPacketLength = 2 * kOneSecond;

// Timestamps cannot be negative, but those of the pre-roll of the first run are. So coded sound has later timestamps
// than the picture, and its segments map them back. The shift stays below a second, beyond which playbin would take the
// other streams to be lagging, and would put off their end.
constexpr Nanoseconds kCodedShift = 900 * kOneMillisecond;
constexpr size_t kMaxPreRollPackets = 256;
// A decoder rounds down how many samples it clips. This keeps it from losing one to the rounding of nanoseconds.
constexpr Nanoseconds kRoundingGuard = 4;

}  // namespace

TrackOutput::TrackOutput(Owned<GstPad> pad, GstFlowCombiner* flows, const Track& track, size_t number, TrackCaps caps)
    : Output(std::move(pad), flows),
      number_(number),
      track_(track),
      pcmFrameBytes_(pcmFrameBytes(track)),
      shift_(track.kind == TrackKind::kAudio && pcmFrameBytes_ == 0 ? kCodedShift : 0),
      headers_(std::move(caps.headers)) {
  send(gst_event_new_caps(caps.caps.get()));
  Owned<GstTagList> tags = toTagList(track.tags);
  gst_pb_utils_add_codec_description_to_tag_list(
      tags.get(), track.kind == TrackKind::kAudio ? GST_TAG_AUDIO_CODEC : GST_TAG_SUBTITLE_CODEC, caps.caps.get());
  sendAfterSegment(gst_event_new_tag(tags.release()));
}

void TrackOutput::start(const GstSegment& segment, guint32 seqnum) {
  Output::start(segment, seqnum);
  position_ = start_ = static_cast<Nanoseconds>(std::min<guint64>(segment.start, TimeSpan::kLatest));
  stop_ = static_cast<Nanoseconds>(std::min<guint64>(segment.stop, TimeSpan::kLatest));
  preRoll_.clear();
  startRun(start_, stop_);
}

void TrackOutput::startRun(Nanoseconds start, Nanoseconds stop) {
  runStart_ = start;
  runStop_ = stop;
  GstSegment run = segment_;
  if (start != start_) run.base = gst_segment_to_running_time(&segment_, GST_FORMAT_TIME, start);
  run.time = start;
  run.position = run.start = start + shift_;
  if (stop != TimeSpan::kLatest) run.stop = std::max(start, stop - (shift_ > 0 ? 2 * kRoundingGuard : 0)) + shift_;
  sendSegment(run);
}

void TrackOutput::advance(Lookahead& lookahead, Nanoseconds now) {
  const auto until = [&] { return std::min(now + std::max(kLead, kLeadPackets * packetLength_), stop_); };
  for (const TimedPacket* next = nullptr; (next = lookahead.peek(number_, until())) && next->start < until();) {
    TimedPacket packet = lookahead.pop(number_);
    if (track_.kind == TrackKind::kSubtitle) {
      pushText(packet);
    } else if (pcmFrameBytes_ > 0) {
      pushPcm(packet);
    } else {
      pushCoded(std::move(packet));
    }
  }
  // A gap beyond the recording would put off its end.
  const Nanoseconds gapEnd = std::min({now + kLead, stop_, std::max(lookahead.pictureEnd().value_or(stop_), now + 1)});
  if (position_ >= std::min(now + kLead / 2, gapEnd)) return;
  if (runStop_ < gapEnd) startRun(position_, stop_);
  send(gst_event_new_gap(position_ + shift_, gapEnd - position_));
  position_ = gapEnd;
}

void TrackOutput::pushText(const TimedPacket& packet) {
  if (packet.end <= start_) return;
  std::span<const uint8_t> text = packet.data;
  if (track_.codec == "mov_text") {
    // The text follows its length, and may be followed by styles.
    const size_t length = text.size() < 2 ? 0 : std::min<size_t>(GST_READ_UINT16_BE(text.data()), text.size() - 2);
    if (length == 0) return;
    text = text.subspan(2, length);
  }
  const auto valid = own(g_utf8_make_valid(reinterpret_cast<const char*>(text.data()), std::ssize(text)));
  pushBytes({reinterpret_cast<const uint8_t*>(valid.get()), std::string_view(valid.get()).size()},
            std::max(packet.start, start_), packet.end);
}

void TrackOutput::pushPcm(const TimedPacket& packet) {
  const Nanoseconds start = std::max(packet.playedStart, start_);
  const Nanoseconds end = std::min(packet.playedEnd, stop_);
  const auto offsetOf = [&](Nanoseconds time) {
    const auto samples = rescaleNearest(time - packet.start, kNanosecondTimeBase, {1, sampleRateOf(track_)});
    return std::min<size_t>(samples, packet.data.size() / pcmFrameBytes_) * pcmFrameBytes_;
  };
  if (start >= end || offsetOf(start) == offsetOf(end)) return;
  pushBytes(std::span(packet.data).first(offsetOf(end)).subspan(offsetOf(start)), start, end);
}

void TrackOutput::pushCoded(TimedPacket packet) {
  packetLength_ = std::min(packet.end - packet.start, kMaxPacketLength);
  const Nanoseconds start = std::max(packet.playedStart, start_);
  // A packet whose length is not known has the same start and end.
  const bool isEarly = packet.start < start_ && packet.playedEnd <= start_;
  if (packet.hidden || isEarly || start >= stop_) {
    if (preRoll_.size() == kMaxPreRollPackets) preRoll_.pop_front();
    preRoll_.push_back(std::move(packet));
    return;
  }
  const bool startsRun = (!preRoll_.empty() && preRoll_.back().hidden) || start > packet.start || runStop_ != stop_;
  const Nanoseconds from = startsRun ? start : runStart_;
  const Nanoseconds to = packet.playedEnd < packet.end ? std::min(packet.playedEnd, stop_) : stop_;
  if (from != runStart_ || to != runStop_) startRun(from, to);

  for (const Owned<GstBuffer>& header : headers_) push(own(gst_buffer_copy(header.get())));
  headers_.clear();
  preRoll_.push_back(std::move(packet));
  for (TimedPacket& waiting : std::exchange(preRoll_, {})) {
    if (waiting.start < kRoundingGuard - shift_) continue;
    if (track_.codec == "flac") {
      waiting.data = renumberFlacFrame(waiting.data, flacSamplesSent_);
      flacSamplesSent_ += flacSamples(waiting.data);
    }
    pushBytes(waiting.data, waiting.start - kRoundingGuard, waiting.end - kRoundingGuard);
  }
  position_ = std::min(position_, runStop_);
}

void TrackOutput::pushBytes(std::span<const uint8_t> bytes, Nanoseconds start, Nanoseconds end) {
  Owned<GstBuffer> buffer = toBuffer(bytes);
  buffer->pts = start + shift_;
  buffer->duration = end - start;
  // Subtitles may overlap, so a long one does not say that none follows before its end.
  position_ = std::max(position_, track_.kind == TrackKind::kSubtitle ? start : end);
  push(std::move(buffer));
}

}  // namespace rdv::gst
