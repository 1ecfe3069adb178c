#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "container/pushed_source.h"
#include "stream/batch_decoder.h"
#include "stream/demuxer.h"

namespace rdv {

// Decodes an .rdv file. The tools, the player and librdv all decode through it, in one of three ways:
//
//   Random access   StreamDecoder decoder(source, Tolerance::kSalvage);
//                   decoder.decodeFrames(std::array<int64_t, 2>{17, 900}, consumer);
//
//   Pushed bytes    StreamDecoder decoder(Tolerance::kStrict);
//                   decoder.push(bytes, consumer);  // as often as bytes arrive
//                   decoder.finish(consumer);
//
//   Two threads     One thread gathers the items of demuxer() into batches, and another gives those to batchDecoder().
//                   The two halves share no state.
//
// It starts no threads and opens no files. Those come from the options' runtime and from the source. Errors name the
// frame but not the file.
class StreamDecoder {
 public:
  // The filter is called for each frame that is decoded, in order, and returns whether the consumer should get it.
  using FrameFilter = std::function<bool(const Frame& frame)>;

  // Borrows the source, and reads as far as the first description.
  StreamDecoder(ByteSource& source, Tolerance tolerance, DecoderOptions options = {});
  // Takes its bytes from `push`. Unless it is strict, it skips damage and can join a stream late.
  explicit StreamDecoder(Tolerance tolerance, DecoderOptions options = {});

  // Drops the decoder, so that decoding must start again at a key frame.
  void setOptions(DecoderOptions options);

  // Pushed bytes have a demuxer only once the first description has come. That is before the consumer's first call.
  [[nodiscard]] bool isOpen() const { return demuxer_.has_value(); }
  [[nodiscard]] Demuxer& demuxer() { return demuxer_.value(); }
  [[nodiscard]] BatchDecoder& batchDecoder() { return decoder_; }

  // Gives the consumer every frame and track packet that these bytes complete. They may be cut anywhere.
  // Once this has thrown, the decoder takes no more.
  void push(std::span<const uint8_t> bytes, Consumer& consumer);
  // Says that no more bytes come. Throws ErrorKind::kUnfinished if the end of the file is missing.
  void finish(Consumer& consumer);

  // Gives the consumer these frames of a source that can seek, whose numbers must rise. It passes through each group
  // once, and goes on from the last call where that is nearer than a key frame or a checkpoint (checkpoints.h).
  // The consumer also gets the track packets between the frames that are decoded. With DecoderOptions::skipsDamage, a
  // frame that fails to decode is listed instead of thrown.
  void decodeFrames(std::span<const int64_t> numbers, Consumer& consumer);

  // The next two are the steps of `decodeFrames`, for a caller with an index of its own or whose plans may change.
  //
  // Prepares to decode frame `target`, whose key frame is `key`. It seeks only if it cannot go on from its position.
  void seek(const KeyPoint& key, int64_t target);
  // Reads and decodes one batch, which ends at frame `last` at the latest. Returns false if the bytes have run out.
  bool decodeBatch(int64_t last, const FrameFilter& wanted, Consumer& consumer);

 private:
  void decodePushed(Consumer& consumer);
  bool deliverAgain(int64_t number, Consumer& consumer);
  void moveTo(CodedFrame frame);
  bool resumeAt(const Checkpoints::Item& checkpoint);
  bool gatherBatch(int64_t last, const FrameFilter& wanted, Consumer& consumer);
  void decodeGathered(Consumer& consumer);
  std::optional<Demuxer::Item> nextItem();

  Tolerance tolerance_;
  std::unique_ptr<PushedSource> pushed_;  // It is null if the caller has given a source.
  bool moreToCome_ = false;               // More bytes may still be pushed.
  bool recordingEnded_ = false;           // Whatever is pushed after that is dropped.
  std::optional<Demuxer> demuxer_;
  BatchDecoder decoder_;
  PacketBatch batch_;
  std::optional<CodedFrame> position_;  // the last frame that was read, without its bytes, if decoding can go on there
  std::deque<Frame> samePicture_;       // some of the frames just before `position_`, all of which it repeats
};

}  // namespace rdv
