#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "core/limits.h"
#include "core/packet.h"
#include "core/picture.h"
#include "core/region.h"

// What every codec offers, on every device. An encoder or decoder serves one picture format; a change of size or
// layout needs a new one. Calls come from one thread at a time; CPU work runs on the threads of the runtime
// that was current when the encoder or decoder was made (core/runtime.h).
namespace rdv {

enum class Effort : uint8_t { kFast, kDefault, kMax };
enum class Memory : uint8_t { kHost, kDevice };

struct EncoderSettings {
  PictureFormat format;
  Effort effort = Effort::kDefault;
  bool scalar = false;  // run the plain twins of the tuned routines, which give the same bytes
};

// In device memory, a picture in the standard arrangement is read in place, with the padding of all its rows.
struct InputFrame {
  PictureView picture;
  Memory memory = Memory::kHost;  // only GPU encoders take device memory; they read pinned host memory fastest
  bool key = false;               // make this a key frame
  // A promise that all pixels outside these regions equal those of the frame before. The picture is still whole.
  std::optional<std::span<const Region>> changed;
};

// The packet's bytes last until the call returns.
using PacketSink = std::function<void(const Packet&)>;

class Encoder {
 public:
  virtual ~Encoder() = default;

  // How many frames a call needs to reach full speed. Any number works, and the packets do not depend on it.
  [[nodiscard]] virtual size_t batchFrames() const = 0;

  // Gives `sink` one packet for each frame, in order, on this thread, before it returns. The first packet of all is
  // a key frame. An encoder that has thrown must not be used again.
  virtual void encode(std::span<const InputFrame> frames, const PacketSink& sink) = 0;
};

// Where a decoder puts pictures. With kNowhere it still rebuilds each frame and checks its digest.
enum class Delivery : uint8_t { kNowhere, kHost, kDevice };

struct DecoderSettings {
  PictureFormat format;
  Delivery delivery = Delivery::kHost;
  uint64_t maxMemory = kDefaultMaxMemory;
  bool scalar = false;
  size_t maxFrames = SIZE_MAX;  // that a GPU works on at once; fewer take less memory and come sooner
};

// Takes a packet's index in the batch and its picture, which lasts until the call returns and is empty for kNowhere.
using PictureSink = std::function<void(size_t index, const PictureView& picture)>;

class Decoder {
 public:
  virtual ~Decoder() = default;

  // As for Encoder.
  [[nodiscard]] virtual size_t batchFrames() const = 0;
  // Returns how many bytes of packets a call needs to reach full speed, or 0 if that does not depend on their size.
  [[nodiscard]] virtual size_t batchBytes() const { return 0; }

  // Gives `sink` each frame whose digest is right, in order, on this thread, before it returns. At the first bad
  // packet it throws ErrorKind::kDamaged, having delivered all frames before that one. At the start, and after any
  // exception, the next packet must be a key frame; a seek simply passes one.
  virtual void decode(std::span<const Packet> packets, const PictureSink& sink) = 0;

  // While the sink runs: each tile's share of the picture's digest, which tells what changed. A GPU gives none.
  [[nodiscard]] virtual std::span<const uint64_t> tileDigests() const { return {}; }
};

}  // namespace rdv
