#include "pipeline/codecs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "codec/screen/screen.h"
#include "codec/tiled/diff_index/diff_index.h"
#include "codec/tiled/dpcm_gr/dpcm_gr.h"
#include "codec/tiled/rdvideo/rdvideo.h"
#include "codec/tiled/rle/rle.h"
#include "core/error.h"
#include "core/strings.h"
#include "gpu/runtime/device.h"
#include "gpu/screen/screen.h"
#include "gpu/tiled/diff_index/diff_index.h"
#include "gpu/tiled/dpcm_gr/dpcm_gr.h"
#include "gpu/tiled/rdvideo/rdvideo.h"
#include "gpu/tiled/rle/rle.h"

#ifdef RDV_HAVE_CUDA
#define RDV_CODEC_IN(folder) \
  folder::makeCpuEncoder, folder::makeCpuDecoder, folder::makeGpuEncoder, folder::makeGpuDecoder
#else
#define RDV_CODEC_IN(folder) folder::makeCpuEncoder, folder::makeCpuDecoder, nullptr, nullptr
#endif

namespace rdv {
namespace {

constexpr std::array kCodecs{
    CodecEntry{CodecId::kScreen, "screen", RDV_CODEC_IN(screen)},
    CodecEntry{CodecId::kRdvideo, "rdvideo", RDV_CODEC_IN(rdvideo)},
    CodecEntry{CodecId::kDpcmGr, "dpcm-gr", RDV_CODEC_IN(dpcm_gr)},
    CodecEntry{CodecId::kDiffIndex, "diff-index", RDV_CODEC_IN(diff_index)},
    CodecEntry{CodecId::kRle, "rle", RDV_CODEC_IN(rle)},
};

}  // namespace

std::span<const CodecEntry> codecs() { return kCodecs; }

const CodecEntry& findCodec(std::string_view name) {
  std::string names;
  for (const CodecEntry& codec : kCodecs) {
    if (lowerCase(name) == codec.name) return codec;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", codec.name);
  }
  throw Error(ErrorKind::kUsage, fmt::format("unknown codec '{}'; the codecs are: {}", name, names));
}

const CodecEntry& findCodec(CodecId id) {
  const auto* found = std::ranges::find(kCodecs, id, &CodecEntry::id);
  if (found != kCodecs.end()) return *found;
  throw Error(ErrorKind::kFailed, fmt::format("codec number {} needs a newer version of rdv", static_cast<int>(id)));
}

std::string codecName(CodecId id) {
  const auto* found = std::ranges::find(kCodecs, id, &CodecEntry::id);
  return found == kCodecs.end() ? fmt::format("codec {}", static_cast<int>(id)) : std::string(found->name);
}

// The plain twins of the kernels are those of the CPU code, so `scalar` stays on the CPU.
std::unique_ptr<Encoder> makeEncoder(const CodecEntry& codec, CudaIndex device, const EncoderSettings& settings) {
  if (!device || settings.scalar) return codec.cpuEncoder(settings);
  gpu::useDevice(*device);
  return codec.gpuEncoder(settings);
}

std::unique_ptr<Decoder> makeDecoder(const CodecEntry& codec, CudaIndex device, const DecoderSettings& settings) {
  if (!device || settings.scalar) return codec.cpuDecoder(settings);
  gpu::useDevice(*device);
  return codec.gpuDecoder(settings);
}

}  // namespace rdv
