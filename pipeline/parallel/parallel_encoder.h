#pragma once

#include <optional>

#include "gpu/device_request.h"
#include "pipeline/parallel/group_pool.h"
#include "stream/stream_encoder.h"

// Encodes a long file with a serial codec on several threads, and gives the very packets that a StreamEncoder would.
//
// What follows a forced key frame depends on nothing before it, so the runs between such frames can be encoded side by
// side. Their pictures are too large to hold, so a StreamEncoder first codes them as `screen`, and the workers of a
// GroupPool transcode the runs. A run that grows too large even so, as film does, is finished by one encoder that gets
// the pictures directly.
//
// Packets may wait for many minutes of video, so this does not suit a live input.
namespace rdv {

class ParallelEncoder final : private GroupPool::Client {
 public:
  // Returns how many workers suit a video of this length. Fewer than two mean that a StreamEncoder is the better
  // choice.
  static size_t workersFor(const EncoderOptions& options, const PictureFormat& first, double seconds,
                           const RuntimeOptions& runtimeOptions);

  // The workers share as many threads as the current runtime has. `sink` is called within `encode` and `finish`.
  ParallelEncoder(const EncoderOptions& options, const PictureFormat& first, size_t workers,
                  const RuntimeOptions& runtimeOptions, StreamEncoder::BatchSink sink);

  [[nodiscard]] size_t batchFrames() const { return firstPass_.batchFrames(); }
  // The items may reach the sink in a later call.
  void encode(std::span<StreamItem> items);
  void finish() { pool_.finish(); }

 private:
  class Router;

  [[nodiscard]] bool startsGroup(const PacketBatch::Entry& frame) const override { return frame.forced; }
  void deliver(const GroupPool::Part& part, const PacketBatch& transcoded) override;
  void codeAlone(const GroupPool::Part& part, bool delivered) override;
  void endAlone() override { single_.reset(); }

  TranscodeTarget target_;
  StreamEncoder::BatchSink sink_;
  Runtime runtime_ = currentRuntime();
  std::optional<Transcoder> single_;  // It codes the runs that the pool hands back.
  // While a run passes through the pool, its pictures go straight to `single_`, so its packets are already final. The
  // first flag holds until the first pass reaches the next run, and the second until the pool does.
  bool encodesDirectly_ = false;
  bool packetsAreFinal_ = false;
  GroupPool pool_;
  StreamEncoder firstPass_;
};

}  // namespace rdv
