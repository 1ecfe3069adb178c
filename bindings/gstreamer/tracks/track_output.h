#pragma once

#include <deque>
#include <optional>

#include "bindings/gstreamer/lookahead.h"
#include "bindings/gstreamer/output.h"
#include "bindings/gstreamer/tracks/track_caps.h"

namespace rdv::gst {

// The pad of one track of sound or subtitles.
//
// Coded sound cannot be cut within a packet, but GStreamer's decoders clip their output to the segment. So each run of
// played samples gets a segment of its own, which leaves out the hidden samples on either side. The packets before a
// run are its pre-roll, and are sent within its segment.
class TrackOutput final : public Output {
 public:
  TrackOutput(Owned<GstPad> pad, GstFlowCombiner* flows, const Track& track, size_t number, TrackCaps caps);

  void start(const GstSegment& segment, guint32 seqnum) override;
  // Sends the packets up to a little after `now`, or a gap if there are none, so that no sink waits for this track.
  void advance(Lookahead& lookahead, Nanoseconds now);
  // Sends a gap in place of the whole segment.
  void skipSegment() { send(gst_event_new_gap(start_ + shift_, stop_ - start_)); }

 private:
  void pushText(const TimedPacket& packet);
  void pushPcm(const TimedPacket& packet);
  void pushCoded(TimedPacket packet);
  void pushBytes(std::span<const uint8_t> bytes, Nanoseconds start, Nanoseconds end);
  void startRun(Nanoseconds start, Nanoseconds stop);

  size_t number_;
  Track track_;
  size_t pcmFrameBytes_;
  Nanoseconds shift_;  // is added to all timestamps
  std::vector<Owned<GstBuffer>> headers_;

  Nanoseconds start_ = 0;  // These two are the segment's. Without a stop, the second is beyond any packet.
  Nanoseconds stop_ = 0;
  Nanoseconds runStart_ = 0;
  Nanoseconds runStop_ = 0;
  Nanoseconds position_ = 0;  // the end of what has been sent
  Nanoseconds packetLength_ = 0;
  std::deque<TimedPacket> preRoll_;
  uint64_t flacSamplesSent_ = 0;
};

}  // namespace rdv::gst
