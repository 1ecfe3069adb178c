// Decodes the pictures that the player asks for, and hands over as RGBA the parts that differ from the picture before.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "stream/playback/frame_table.h"
#include "stream/rgb_converter.h"
#include "stream/stream_decoder.h"

namespace rdv::web {

class PictureReader {
 public:
  PictureReader(ByteSource& source, FrameTable& table);

  // Decodes one batch on the way to the picture, since the player may want another by its end. The last batch adds the
  // results "picture" and "region". If a frame fails to decode, the table is told, and the result is "lost".
  void decodeTowards(int64_t picture);
  // The next picture is handed over whole.
  void forgetLastPicture() { lastDigests_.clear(); }
  // Touches the memory that a decoder of such pictures will soon need. The browser provides each page at its first use,
  // which would otherwise slow the first seek.
  void prepareMemory() const;

 private:
  void decodeBatch(const KeyPoint& key, int64_t picture);
  void handOver(const Frame& frame);

  FrameTable& table_;
  StreamDecoder decoder_;
  std::shared_ptr<const VideoDescription> video_;  // of the last picture
  std::optional<RgbConverter> converter_;
  std::vector<uint64_t> lastDigests_;  // of its tiles
  Block rgbaBlock_{nullptr, nullptr};
  std::span<uint8_t> rgba_;
};

}  // namespace rdv::web
