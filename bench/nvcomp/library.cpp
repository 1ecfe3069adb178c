// Holds every call of the nvCOMP library. It wraps LZ4, Zstd and ANS as the Algorithm of bench/nvcomp/chunks.h, and
// implements bench/nvcomp/peers.h with them.

#include <fmt/core.h>
#include <nvcomp/ans.h>
#include <nvcomp/lz4.h>
#include <nvcomp/zstd.h>

#include "bench/nvcomp/chunks.h"
#include "bench/nvcomp/peers.h"
#include "core/error.h"

namespace rdv::gpu::nvcomp {
namespace {

static_assert(sizeof(nvcompStatus_t) == sizeof(int32_t) && nvcompSuccess == 0);

void require(nvcompStatus_t status, const char* action) {
  if (status == nvcompSuccess) return;
  throw Error(ErrorKind::kFailed, fmt::format("cannot {}: nvCOMP's status is {}", action, static_cast<int>(status)));
}

// The algorithms' functions differ only in their names and in the types of their options.
#define RDV_NVCOMP_CALLS(NAME)                                                                  \
  struct NAME##Calls {                                                                          \
    static_assert(kAlignment % nvcomp##NAME##RequiredCompressionAlignment == 0);                \
    static_assert(kAlignment % nvcomp##NAME##RequiredDecompressionAlignment == 0);              \
    static constexpr auto& kCompressOptions = nvcompBatched##NAME##CompressDefaultOpts;         \
    static constexpr auto& kDecompressOptions = nvcompBatched##NAME##DecompressDefaultOpts;     \
    static constexpr auto kMaxOutput = nvcompBatched##NAME##CompressGetMaxOutputChunkSize;      \
    static constexpr auto kCompressScratch = nvcompBatched##NAME##CompressGetTempSizeAsync;     \
    static constexpr auto kDecompressScratch = nvcompBatched##NAME##DecompressGetTempSizeAsync; \
    static constexpr auto kCompress = nvcompBatched##NAME##CompressAsync;                       \
    static constexpr auto kDecompress = nvcompBatched##NAME##DecompressAsync;                   \
  }

RDV_NVCOMP_CALLS(LZ4);
RDV_NVCOMP_CALLS(Zstd);
RDV_NVCOMP_CALLS(ANS);

template <class Calls>
class Batched final : public Algorithm {
 public:
  [[nodiscard]] size_t maxCompressedChunkBytes() const override {
    size_t bytes = 0;
    require(Calls::kMaxOutput(kChunkBytes, Calls::kCompressOptions, &bytes), "bound a compressed chunk");
    return bytes;
  }

  [[nodiscard]] size_t compressScratchBytes(size_t chunks) const override {
    size_t bytes = 0;
    require(Calls::kCompressScratch(chunks, kChunkBytes, Calls::kCompressOptions, &bytes, chunks * kChunkBytes),
            "size the compressor's memory");
    return bytes;
  }

  [[nodiscard]] size_t decompressScratchBytes(size_t chunks) const override {
    size_t bytes = 0;
    require(Calls::kDecompressScratch(chunks, kChunkBytes, Calls::kDecompressOptions, &bytes, chunks * kChunkBytes),
            "size the decompressor's memory");
    return bytes;
  }

  void compress(const Batch& batch, const Stream& stream) const override {
    require(Calls::kCompress(batch.inputs, batch.inputBytes, kChunkBytes, batch.chunks, batch.scratch,
                             batch.scratchBytes, batch.outputs, batch.outputBytes, Calls::kCompressOptions,
                             reinterpret_cast<nvcompStatus_t*>(batch.statuses), stream.get()),
            "compress");
  }

  void decompress(const Batch& batch, const Stream& stream) const override {
    require(Calls::kDecompress(batch.inputs, batch.inputBytes, batch.outputCapacity, batch.outputBytes, batch.chunks,
                               batch.scratch, batch.scratchBytes, batch.outputs, Calls::kDecompressOptions,
                               reinterpret_cast<nvcompStatus_t*>(batch.statuses), stream.get()),
            "decompress");
  }
};

template <class Calls>
Peer makePeer(const char* name) {
  const auto algorithm = std::make_shared<const Batched<Calls>>();
  return {name, [algorithm](const PictureFormat& format) { return makeEncoder(algorithm, format); },
          [algorithm](const PictureFormat& format) { return makeDecoder(algorithm, format); }};
}

}  // namespace

std::vector<Peer> peers() {
  return {makePeer<LZ4Calls>("nvcomp-lz4"), makePeer<ZstdCalls>("nvcomp-zstd"), makePeer<ANSCalls>("nvcomp-ans")};
}

}  // namespace rdv::gpu::nvcomp
