#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "core/limits.h"
#include "core/packet.h"
#include "core/picture/picture.h"
#include "core/picture/region.h"
#include "core/time.h"

// The interfaces that every codec implements, on every device. codec/registry.h makes encoders and decoders for the
// CPU, gpu/codecs.h makes them for any device, and stream/ drives them.
//
// An encoder or decoder serves one picture format; a change of size or layout needs a new one. Calls come from one
// thread at a time. CPU work runs on the threads of the runtime that was current when the encoder or decoder was made
// (core/runtime/runtime.h).
namespace rdv {

// How hard the `screen` and `archive` encoders work. The tiled codecs ignore it.
enum class Effort : uint8_t { kFast, kDefault, kMax };
enum class Memory : uint8_t { kHost, kDevice };

struct EncoderSettings {
  PictureFormat format;
  Effort effort = Effort::kDefault;
  // Selects the scalar code instead of the SIMD code, in every codec. Both write the same bytes.
  bool scalar = false;
  // Key frames are placed so that one core decodes the deltas of a group in about this time, by an estimate.
  std::optional<Nanoseconds> seekTime;
};

// A GPU encoder reads a picture in place if it is in device memory and in the standard arrangement
// (core/picture/picture.h). It then also reads the padding of every row, including the last.
struct InputFrame {
  PictureView picture;
  Memory memory = Memory::kHost;  // only GPU encoders take device memory; they read pinned host memory fastest
  bool key = false;               // forces a key frame
  // With this, the caller promises that all pixels outside these regions equal those of the frame before. The picture
  // must still be complete.
  std::optional<std::span<const Region>> changed;
  // A recorder that has fallen behind sets this. `screen` then searches this frame as little as it can.
  bool hurried = false;
};

// Receives a packet, whose bytes stay valid until the call returns.
using PacketSink = std::function<void(const Packet&)>;

class Encoder {
 public:
  virtual ~Encoder() = default;

  // Returns how many frames a call needs to reach full speed. Any number works, and the packets do not depend on it.
  [[nodiscard]] virtual size_t batchFrames() const = 0;

  // Gives `sink` one packet for each frame, in order, on this thread, before it returns. An encoder's first packet is a
  // key frame. An encoder that has thrown must not be used again.
  virtual void encode(std::span<const InputFrame> frames, const PacketSink& sink) = 0;
};

// Where a decoder puts pictures. With kNowhere it still rebuilds each frame and checks its digest.
enum class Delivery : uint8_t { kNowhere, kHost, kDevice };

struct DecoderSettings {
  PictureFormat format;
  Delivery delivery = Delivery::kHost;
  uint64_t maxMemory = kDefaultMaxMemory;  // in bytes
  // Selects the scalar code instead of the SIMD code, in every codec.
  bool scalar = false;
  // Limits how many frames a GPU works on at once. Fewer take less memory and are delivered sooner.
  size_t maxFrames = SIZE_MAX;
  // Several decoders seek side by side on the same GPU. This one should therefore take few of its queues, keep no
  // kernels waiting in it, and expect that few frames are wanted.
  bool sharesGpu = false;
};

// Receives a packet's index in the batch and its picture. The picture stays valid until the call returns, and is empty
// with Delivery::kNowhere.
using PictureSink = std::function<void(size_t index, const PictureView& picture)>;

// All that a decoder knows between two frames. It is of use only to the decoder that saved it, but may outlive that.
class Checkpoint {
 public:
  virtual ~Checkpoint() = default;
  // Returns the memory that it does not share with others.
  [[nodiscard]] virtual uint64_t ownBytes() const = 0;
};

// Lets a decoder go on from an earlier frame that is not a key frame. It is called between calls of Decoder::decode.
class Rewinder {
 public:
  virtual ~Rewinder() = default;

  // Returns null if the decoder needs a key frame.
  virtual std::unique_ptr<Checkpoint> save() = 0;
  // The next packet may then be the one that followed when the checkpoint was saved.
  virtual void restore(const Checkpoint& checkpoint) = 0;

  // Returns the memory that all existing checkpoints share with each other and with the decoder.
  [[nodiscard]] virtual uint64_t sharedBytes() = 0;
  // To stay within the memory limit, the caller keeps the sum of sharedBytes and all ownBytes below this.
  [[nodiscard]] virtual uint64_t maxBytes() const = 0;
};

class Decoder {
 public:
  virtual ~Decoder() = default;

  // Returns how many packets a call needs to reach full speed. Any number works.
  [[nodiscard]] virtual size_t batchFrames() const = 0;
  // Returns how many bytes of packets a call needs to reach full speed, or 0 if that does not depend on their size.
  [[nodiscard]] virtual size_t batchBytes() const { return 0; }

  // Gives `sink` each frame whose digest is right, in order, on this thread, before it returns. At the first bad
  // packet it throws ErrorKind::kDamaged, having delivered all frames before that one. At the start, and after any
  // exception, the next packet must be a key frame; a seek simply passes one.
  //
  // A packet that is not wanted may go unchecked (core/packet.h). Wrong pixels in it then make the first wanted frame
  // that shows them the bad one.
  virtual void decode(std::span<const Packet> packets, const PictureSink& sink) = 0;

  // Returns each tile's share of the digest of the picture that the sink is being given. Comparing them with those of
  // an earlier picture shows which tiles changed. A GPU decoder returns none.
  [[nodiscard]] virtual std::span<const uint64_t> tileDigests() const { return {}; }

  // Returns null if the decoder has no checkpoints.
  [[nodiscard]] virtual Rewinder* rewinder() { return nullptr; }
};

}  // namespace rdv
