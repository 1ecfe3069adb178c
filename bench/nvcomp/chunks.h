#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "codec/codec.h"
#include "gpu/runtime/cuda.h"

// What the nvCOMP encoder, decoder and library calls in this folder share. nvCOMP's batched API compresses many small
// chunks independently, so a picture's bytes are cut into chunks of 64 KiB. Its packet is a table of their compressed
// sizes followed by the chunks, with each part padded to the alignment that nvCOMP needs.
namespace rdv::gpu::nvcomp {

inline constexpr size_t kChunkBytes = size_t{64} << 10;  // as nvCOMP recommends
inline constexpr size_t kAlignment = 8;
using TableEntry = uint32_t;

constexpr size_t padded(size_t bytes) { return (bytes + kAlignment - 1) / kAlignment * kAlignment; }

// Says how a picture is cut into chunks. Only the last may be shorter than kChunkBytes.
struct Chunking {
  size_t pictureBytes = 0;

  [[nodiscard]] constexpr size_t chunks() const { return (pictureBytes + kChunkBytes - 1) / kChunkBytes; }
  [[nodiscard]] constexpr size_t chunkBytes(size_t chunk) const {
    return std::min(+kChunkBytes, pictureBytes - chunk * kChunkBytes);
  }
  [[nodiscard]] constexpr size_t tableBytes() const { return padded(chunks() * sizeof(TableEntry)); }
};

// The arguments of one call of nvCOMP. All arrays are in device memory, with an element for each chunk.
struct Batch {
  size_t chunks = 0;
  const void** inputs = nullptr;
  size_t* inputBytes = nullptr;
  void** outputs = nullptr;
  size_t* outputCapacity = nullptr;  // only for decompression
  size_t* outputBytes = nullptr;
  int32_t* statuses = nullptr;  // 0 is success
  void* scratch = nullptr;
  size_t scratchBytes = 0;
};

// One of nvCOMP's compressors. bench/nvcomp/library.cpp implements it.
class Algorithm {
 public:
  virtual ~Algorithm() = default;

  [[nodiscard]] virtual size_t maxCompressedChunkBytes() const = 0;
  [[nodiscard]] virtual size_t compressScratchBytes(size_t chunks) const = 0;
  [[nodiscard]] virtual size_t decompressScratchBytes(size_t chunks) const = 0;
  // These two only queue the work on the stream, and do not wait for it.
  virtual void compress(const Batch& batch, const Stream& stream) const = 0;
  virtual void decompress(const Batch& batch, const Stream& stream) const = 0;
};

std::unique_ptr<Encoder> makeEncoder(std::shared_ptr<const Algorithm> algorithm, const PictureFormat& format);
std::unique_ptr<Decoder> makeDecoder(std::shared_ptr<const Algorithm> algorithm, const PictureFormat& format);

}  // namespace rdv::gpu::nvcomp
