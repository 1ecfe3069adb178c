#pragma once

#include <cstdint>
#include <optional>

#include "container/format/bodies.h"
#include "container/format/fields.h"
#include "container/index.h"
#include "core/io.h"

// The closing chunk ends a finished file and holds its index (docs/format/container.md, "Closing"). Writer and Parser
// use this header to build, store and check the index, and Reader to find it without reading the whole file.
namespace rdv::container {

struct Closing {
  uint64_t offset = 0;           // of this chunk
  uint64_t runningChecksum = 0;  // over the checksums of all chunks before it
  Index index;
};

// `out` must be empty.
void putClosing(FieldWriter& out, const Closing& closing);
Closing parseClosing(Bytes body);

// Reads the index from the end of a seekable source. Returns nothing unless the source ends with an intact closing
// chunk that lies at the offset which it states.
std::optional<Index> findIndex(ByteSource& source);

// The writer and the reader both build their index with these functions. For a key frame, call addKey() and addFrame().
void addKey(Index& index, const Sync& sync, uint64_t offset);
void addFrame(Index& index, FrameKind kind, FrameTime time, const FrameExtras& extras);

}  // namespace rdv::container
