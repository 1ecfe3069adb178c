#pragma once

#include <cstdint>
#include <optional>

#include "container/format/closing.h"
#include "container/parse/chunk_input.h"
#include "container/parse/parser.h"

// Reconstructs a lost sync chunk for a salvaging Reader (docs/format/container.md, "Reading"). Nearly all of a sync
// chunk is stored elsewhere too: the index has its frame number, time and video description, any other sync chunk has
// its tracks, and its link follows from the digest in its key chunk. The source must be seekable.
namespace rdv::container {

// The codec name given to a track whose description is lost.
inline constexpr const char* kUnknownCodec = "unknown";

class SyncRebuilder {
 public:
  explicit SyncRebuilder(ByteSource& source) : source_(source) {}

  // Returns a sync chunk with which the key chunk at the input's position passes its checksum, and sets `offset` to
  // where the lost one started. `damageStart` is where the damage before the key chunk begins.
  std::optional<Sync> forKey(ChunkInput& input, const Parser& parser, uint64_t damageStart, uint64_t& offset);
  // Returns a sync chunk that describes the track chunks from `offset` on, for a reader that has seen none yet.
  std::optional<Sync> forTracks(uint64_t offset);

 private:
  struct LaterSync {
    uint64_t offset = 0;
    Sync sync;
  };

  // Searches from `offset` for the next intact sync chunk and, on the first call, for the closing chunk.
  void lookAhead(uint64_t offset);
  void findClosing(uint64_t offset);
  [[nodiscard]] const KeyPoint* findIndexEntry(uint64_t keyOffset, int64_t firstFrame, uint64_t& syncOffset) const;
  [[nodiscard]] Sync syncFromIndex(const KeyPoint& key) const;
  [[nodiscard]] std::optional<Sync> guessSyncWithoutIndex(const Parser& parser) const;
  [[nodiscard]] std::vector<Track> recoverTracks(uint64_t syncOffset, size_t count) const;

  ByteSource& source_;
  std::optional<LaterSync> later_;  // the next intact sync chunk of this recording
  uint64_t searchedFrom_ = 0;       // the range already searched, in which `later_` is the only one
  uint64_t searchedTo_ = 0;
  bool searchedForClosing_ = false;
  std::optional<Index> index_;  // from the closing chunk
  uint64_t closingShift_ = 0;   // how far the closing chunk lies from where it was written, modulo 2^64
};

}  // namespace rdv::container
