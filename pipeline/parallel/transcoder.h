#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "stream/batch_decoder.h"

// Does the work of one worker of a GroupPool, on the CPU.
namespace rdv {

// Returns a factory of CPU decoders that several threads may call at once.
DecoderFactory cpuDecoders(bool scalar);

// Says what a Transcoder makes of the frames that it has decoded.
struct TranscodeTarget {
  CodecId codec = CodecId::kScreen;
  EncoderSettings settings;  // Their format is ignored.

  // Returns the target for frames that only pass through memory. Its packets are small, and quick to write and to read.
  static TranscodeTarget temporary(bool scalar);
  [[nodiscard]] EncoderSettings settingsFor(const PictureFormat& format) const;
  [[nodiscard]] uint64_t encoderBytes(const PictureFormat& format) const {
    return estimateEncoderBytes(codec, settingsFor(format));
  }
  [[nodiscard]] std::unique_ptr<Encoder> makeEncoder(const PictureFormat& format) const {
    return makeCpuEncoder(codec, settingsFor(format));
  }
};

// Decodes groups, and encodes their wanted frames with another codec. Without a target, it only checks them.
class Transcoder {
 public:
  // The decoder and the encoder share `maxMemory`, and `transcode` throws if that is too little.
  Transcoder(const DecoderFactory& makeDecoder, const std::optional<TranscodeTarget>& target, uint64_t maxMemory,
             const Runtime& runtime);

  // Returns one packet for each wanted frame, and no track packets. The first of a group is a key frame. A tiny packet
  // can become a whole picture, so it throws std::length_error as soon as the result exceeds `maxBytes`.
  PacketBatch transcode(const PacketBatch& batch, bool startsGroup, size_t maxBytes = SIZE_MAX);
  [[nodiscard]] bool hasEncoder() const { return encoder_ != nullptr; }
  // Encodes frames that follow the last one that was transcoded. No new group may start among them.
  void encode(std::span<const InputFrame> frames, const PacketSink& sink);

 private:
  void encodeFrame(const Frame& frame, PacketBatch& result);

  std::optional<TranscodeTarget> target_;
  BatchDecoder decoder_;
  std::unique_ptr<Encoder> encoder_;
  PictureFormat format_;               // the format that `encoder_` was made for
  std::vector<uint64_t> tileDigests_;  // those of the group's last encoded frame, or none before its first
};

}  // namespace rdv
