// Works out the description and the side data of each frame that a Source decodes.
//
// Size, pixel format and colour may change at any frame, so the description is rebuilt for each frame and shared while
// it stays the same. Side data may come with the stream, a packet or a frame. What holds for the whole stream is stored
// once, and a frame keeps only the entries in which it differs from the stream (docs/format/side-data.md).

#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "media/input/source_frame_state.h"

namespace rdv {

class FrameDescriber {
 public:
  // Borrows all three arguments. It moves the display matrix from `streamSideData` into the description, and later adds
  // the side data of the first frame that applies to the whole stream.
  FrameDescriber(AVFormatContext& container, AVStream& stream, SideData& streamSideData);

  // Call this before decoding each packet. A decoder passes on only some of a packet's side data to its frame.
  void rememberPacketSideData(const AVPacket& packet);
  // Fills in the state's format and side data from its AVFrame.
  void describe(SourceFrame::State& state);

 private:
  void updateFormat(AVFrame& frame, const std::optional<av::DisplayMatrix>& ownMatrix);
  SideData takePacketSideData(const AVFrame& frame);
  void removeStreamSideData(SideData& sideData);

  AVFormatContext& container_;
  AVStream& stream_;
  SideData& streamSideData_;
  std::optional<av::DisplayMatrix> streamMatrix_;
  bool intraOnly_;                                           // each frame stands alone, and inherits no side data
  std::vector<std::string> namesFromFirstFrame_;             // the stream's side data that the first frame supplied
  bool sawInterlaced_ = false;                               // some frame has been marked as interlaced
  std::deque<std::pair<int64_t, SideData>> packetSideData_;  // with the pts of its packet
  std::shared_ptr<const FrameFormat> frameFormat_;           // that of the latest frame; null before the first
  std::shared_ptr<const SideData> lastSideData_;             // shared by consecutive frames while it stays the same
};

}  // namespace rdv
