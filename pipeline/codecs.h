#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "codec/codec.h"

// The one table of codecs.
namespace rdv {

// Nothing for the CPU, or the index of a CUDA device.
using CudaIndex = std::optional<int>;

struct CodecEntry {
  CodecId id;
  std::string_view name;
  std::unique_ptr<Encoder> (*cpuEncoder)(const EncoderSettings&);
  std::unique_ptr<Decoder> (*cpuDecoder)(const DecoderSettings&);
  // Null in a build without CUDA. They work on the current device.
  std::unique_ptr<Encoder> (*gpuEncoder)(const EncoderSettings&);
  std::unique_ptr<Decoder> (*gpuDecoder)(const DecoderSettings&);
};

// The default codec comes first.
std::span<const CodecEntry> codecs();

// By name in any letter case. Throws ErrorKind::kUsage with the names that exist.
const CodecEntry& findCodec(std::string_view name);
// Throws ErrorKind::kFailed for a codec that this version lacks.
const CodecEntry& findCodec(CodecId id);
// Also for such a codec.
std::string codecName(CodecId id);

// These throw ErrorKind::kFailed with the cause where the device is unusable or memory is short.
std::unique_ptr<Encoder> makeEncoder(const CodecEntry& codec, CudaIndex device, const EncoderSettings& settings);
std::unique_ptr<Decoder> makeDecoder(const CodecEntry& codec, CudaIndex device, const DecoderSettings& settings);

}  // namespace rdv
