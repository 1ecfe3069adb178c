#pragma once

#include <cstdint>
#include <optional>

#include "container/format/bodies.h"
#include "container/format/fields.h"
#include "container/index.h"
#include "core/io.h"

namespace rdv::container {

// The body of the chunk that ends a file.
struct Closing {
  uint64_t offset = 0;   // of this chunk
  uint64_t running = 0;  // runningCheck() of all chunks before it
  Index index;
};

// `out` must be empty.
void putClosing(FieldWriter& out, const Closing& closing);
Closing parseClosing(Bytes body);

// The index of a source that can seek and ends with its own closing chunk.
std::optional<Index> findIndex(ByteSource& source);

// The writer and the reader build an index by the same two steps. A key frame takes both.
void addKey(Index& index, const Sync& sync, uint64_t offset);
void addFrame(Index& index, FrameKind kind, FrameTime time);

}  // namespace rdv::container
