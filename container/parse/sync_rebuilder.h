#pragma once

#include <cstdint>
#include <optional>

#include "container/format/closing.h"
#include "container/parse/chunk_input.h"
#include "container/parse/parser.h"

// Nearly all that a sync chunk says is said elsewhere too. The index has its frame number, time and video description,
// any other sync chunk has its tracks, and its link follows from the digest in its key chunk. This file puts a lost
// sync chunk together from those. It needs a source that can seek.
namespace rdv::container {

// Stands for the codec of a track that nothing describes any more.
inline constexpr const char* kUnknownCodec = "unknown";

class SyncRebuilder {
 public:
  explicit SyncRebuilder(ByteSource& source) : source_(source) {}

  // Returns a sync chunk under which the key chunk at the input's place passes its check, and sets `offset` to where
  // the lost one started. `damageStart` is where the damage before the key chunk begins.
  std::optional<Sync> forKey(ChunkInput& input, const Parser& parser, uint64_t damageStart, uint64_t& offset);
  // Returns a description for the track chunks from `offset` on, where no sync chunk has been read yet.
  std::optional<Sync> forTracks(uint64_t offset);

 private:
  struct LaterSync {
    uint64_t offset = 0;
    Sync sync;
  };

  void lookAhead(uint64_t offset);
  void findClosing(uint64_t offset);
  [[nodiscard]] const KeyPoint* indexedKeyBefore(uint64_t keyOffset, int64_t firstFrame, uint64_t& syncOffset) const;
  [[nodiscard]] Sync syncOf(const KeyPoint& key) const;
  [[nodiscard]] std::optional<Sync> unindexedSync(const Parser& parser) const;
  [[nodiscard]] std::vector<Track> tracksIn(uint64_t syncOffset, size_t count) const;

  ByteSource& source_;
  std::optional<LaterSync> later_;  // the next whole sync chunk of this recording
  uint64_t searchedFrom_ = 0;       // the stretch that has no other
  uint64_t searchedTo_ = 0;
  bool searchedForClosing_ = false;
  std::optional<Index> index_;
  uint64_t closingShift_ = 0;  // how far the closing chunk lies from where it was written, modulo 2^64
};

}  // namespace rdv::container
