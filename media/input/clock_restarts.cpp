#include "media/input/clock_restarts.h"

#include <algorithm>

#include "core/time.h"

namespace rdv {
namespace {

int64_t toMicroseconds(int64_t ticks, const AVStream& stream) {
  return av_rescale_q(ticks, stream.time_base, av::toAv(kMicrosecondTimeBase));
}

}  // namespace

size_t ClockRestartCorrector::countRestarts(const AVPacket& packet, const AVStream& stream) {
  StreamState& state = streams_.try_emplace(stream.index, StreamState{.restarts = shifts_.size() - 1}).first->second;
  // Reordered frames make presentation times fall in any file, so only decoding times count. The packets that an edit
  // list hides lie before their edit, and so go back in time too.
  if (packet.dts == AV_NOPTS_VALUE || (packet.flags & AV_PKT_FLAG_DISCARD) != 0) return state.restarts;
  const int64_t time = toMicroseconds(packet.dts, stream);
  if (state.lastDts && av_sat_sub64(*state.lastDts, time) > kMaxBackwardStep && ++state.restarts == shifts_.size()) {
    shifts_.push_back(av_sat_sub64(end_, time));
  }
  state.lastDts = time;
  const int64_t end = toMicroseconds(av_sat_add64(std::max(packet.pts, packet.dts), packet.duration), stream);
  end_ = std::max(end_, av_sat_add64(end, shifts_[state.restarts]));
  return state.restarts;
}

void ClockRestartCorrector::apply(AVPacket& packet, const AVStream& stream) {
  // Subtitles and data are too sparse to show a restart themselves, so they take the latest shift.
  const bool sparse =
      stream.codecpar->codec_type != AVMEDIA_TYPE_VIDEO && stream.codecpar->codec_type != AVMEDIA_TYPE_AUDIO;
  const size_t restarts = sparse ? shifts_.size() - 1 : countRestarts(packet, stream);
  const int64_t shift = av_rescale_q(shifts_[restarts], av::toAv(kMicrosecondTimeBase), stream.time_base);
  if (packet.pts != AV_NOPTS_VALUE) packet.pts = av_sat_add64(packet.pts, shift);
  if (packet.dts != AV_NOPTS_VALUE) packet.dts = av_sat_add64(packet.dts, shift);
}

}  // namespace rdv
