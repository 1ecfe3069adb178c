#include "jobs/record/group_transcoder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"

namespace rdv {
namespace {

// A key frame is cheap once the deltas of its group are this many times its size, so it adds 5% to the recording.
constexpr size_t kDeltasPerKeyFrame = 20;
// A group is held in memory, so beyond this size a key frame counts as cheap in any case.
constexpr size_t kMaxGroupBytes = size_t{128} << 20;
// A group up to this size is kept even if a key frame is cheap, since one large change can make it expensive again.
constexpr size_t kKeptGroupBytes = size_t{8} << 20;

}  // namespace

void GroupTranscoder::add(CodecId codec, const PictureFormat& format, const Packet& packet) {
  if (packet.kind == FrameKind::kKey) {
    *this = {};
    codec_ = codec;
    format_ = format;
    abandoned_ = false;
  }
  digest_ = packet.digest;
  if (abandoned_ || packet.kind == FrameKind::kRepeat) return;
  if (packet.kind == FrameKind::kDelta) deltaBytes_ += packet.data.size();
  largestPacket_ = std::max(largestPacket_, packet.data.size());
  undecoded_.push_back({packet.kind, packet.digest, {packet.data.begin(), packet.data.end()}});
  if (deltaBytes_ > kKeptGroupBytes && keyFrameIsCheap()) abandon();
}

void GroupTranscoder::abandon() { *this = {}; }

bool GroupTranscoder::keyFrameIsCheap() const {
  return abandoned_ || deltaBytes_ >= std::min(kDeltasPerKeyFrame * largestPacket_, kMaxGroupBytes);
}

void GroupTranscoder::encodeNewest(bool key, const PacketSink& sink) {
  if (abandoned_) throw Error(ErrorKind::kFailed, "the frames since the last key frame are not kept");
  const Packet repeat{FrameKind::kRepeat, digest_, {}};
  if (undecoded_.empty() && !key) return sink(repeat);
  if (!decoder_) {
    decoder_ = makeCpuDecoder(codec_, {format_});
    encoder_ = makeCpuEncoder(codec_, {format_, Effort::kFast});
  }
  const std::vector<StoredPacket> stored = std::exchange(undecoded_, {});
  std::vector<Packet> packets;
  packets.reserve(stored.size());
  for (const StoredPacket& packet : stored) packets.push_back({packet.kind, packet.digest, packet.data});
  if (packets.empty()) packets.push_back(repeat);  // For a repeat, a decoder gives its last picture again.
  decoder_->decode(packets, [&](size_t index, const PictureView& picture) {
    if (index + 1 == packets.size()) encoder_->encode(std::array{InputFrame{.picture = picture, .key = key}}, sink);
  });
}

}  // namespace rdv
