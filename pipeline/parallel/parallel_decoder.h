#pragma once

#include <optional>
#include <vector>

#include "container/index.h"
#include "pipeline/parallel/group_pool.h"

// Decodes the groups of a file side by side, for RdvInput. The threads of one decoder meet after every frame, which
// costs much where frames change little, and a serial codec hardly uses them at all.
//
// If no pictures are wanted, the workers of a GroupPool only check the groups. Otherwise they transcode them to
// `screen`, since pictures are too large to hold, and the calling thread decodes that. Either way the consumer gets
// exactly the frames, the errors and the losses of a BatchDecoder.
namespace rdv {

class ParallelDecoder final : private GroupPool::Client {
 public:
  // Returns how many workers suit the file. Fewer than two mean that a BatchDecoder is the better choice.
  static size_t workersFor(const FileSummary& file, const DecoderOptions& options);

  // The workers' decoders come from `makeParallelDecoder`, which several threads call at once. They share as many
  // threads as the options' runtime has. `scalar` applies to the detour through `screen`.
  ParallelDecoder(DecoderOptions options, const DecoderFactory& makeParallelDecoder, size_t workers, bool scalar,
                  Consumer& consumer);

  // These two work like BatchDecoder::decode, except that a frame may be delivered, or its error thrown, by a later
  // call. The batch must own its packets.
  void add(PacketBatch batch) { pool_.add(std::move(batch)); }
  void finish() { pool_.finish(); }

  // Lists what DecoderOptions::skipsDamage has skipped. It is complete after `finish`.
  [[nodiscard]] const std::vector<Loss>& losses() const { return losses_; }

 private:
  [[nodiscard]] bool startsGroup(const PacketBatch::Entry& frame) const override;
  void deliver(const GroupPool::Part& part, const PacketBatch& transcoded) override;
  void codeAlone(const GroupPool::Part& part, bool delivered) override;
  void endAlone() override;

  DecoderOptions options_;
  DecoderFactory makeParallelDecoder_;
  Consumer& consumer_;
  GroupPool pool_;
  std::optional<BatchDecoder> single_;  // It has the caller's options, and never exists while a worker's decoder does.
  std::optional<BatchDecoder> screen_;  // It delivers what the workers have finished, and never exists with `single_`.
  std::vector<Loss> losses_;
};

}  // namespace rdv
