#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "codec/codec.h"

// The one list of codecs, and the functions that find a codec by its name and make its CPU encoder or decoder.
// gpu/codecs.h does the same for any device.
//
// The macro calls CODEC(namespace, CodecId, name) for each codec, and the first is the default. Each of those
// namespaces defines makeCpuEncoder and makeCpuDecoder in codec/. Those of the shorter list also define makeGpuEncoder
// and makeGpuDecoder in gpu/.
#define RDV_FOR_EACH_CODEC(CODEC) \
  RDV_FOR_EACH_GPU_CODEC(CODEC)   \
  CODEC(archive, kArchive, "archive")
#define RDV_FOR_EACH_GPU_CODEC(CODEC)         \
  CODEC(screen, kScreen, "screen")            \
  CODEC(rdvideo, kRdvideo, "rdvideo")         \
  CODEC(dpcm_gr, kDpcmGr, "dpcm-gr")          \
  CODEC(diff_index, kDiffIndex, "diff-index") \
  CODEC(rle, kRle, "rle")

namespace rdv {

struct CodecEntry {
  CodecId id;
  std::string_view name;
};

std::span<const CodecEntry> codecs();
// Returns those that also run on a GPU.
std::span<const CodecEntry> gpuCodecs();
// Returns false for a codec that this version lacks.
bool runsOnlyOnCpu(CodecId codec);

// Finds a codec by its name in any letter case. Throws ErrorKind::kUsage with the names that exist.
const CodecEntry& findCodec(std::string_view name);
// Returns a name even for a codec that this version lacks.
std::string codecName(CodecId codec);
// Returns the error for a file that uses such a codec.
Error unknownCodec(CodecId codec);

// Returns whether the codec is slow and codes a group mostly on one thread, so that only separate groups can keep many
// cores busy.
constexpr bool isSerial(CodecId codec) { return codec == CodecId::kArchive; }

// Reads "fast", "default" or "max" in any letter case, or throws ErrorKind::kUsage.
Effort parseEffort(std::string_view text);
std::string_view effortName(Effort effort);

// These are defined in files of their own, so that a program which only decodes links no encoder.
std::unique_ptr<Encoder> makeCpuEncoder(CodecId codec, const EncoderSettings& settings);
std::unique_ptr<Decoder> makeCpuDecoder(CodecId codec, const DecoderSettings& settings);
// Estimates the memory that a CPU encoder takes on one thread. Unlike a decoder, an encoder has no limit of its own.
uint64_t estimateEncoderBytes(CodecId codec, const EncoderSettings& settings);

#define RDV_DECLARE_CPU_CODEC(space, id, name)                              \
  namespace space {                                                         \
  std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings); \
  std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings); \
  }
RDV_FOR_EACH_CODEC(RDV_DECLARE_CPU_CODEC)
#undef RDV_DECLARE_CPU_CODEC

}  // namespace rdv
