#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "media/input/source_frame_state.h"

namespace rdv {

// Gives each decoded frame of a source its description and its own side data. What holds for the whole stream is stored
// once, so a frame keeps only the side data in which it differs from the stream.
class FrameDescriber {
 public:
  // Borrows all three. It takes the display matrix out of `streamSideData`, and adds what the first frame tells of the
  // whole stream.
  FrameDescriber(AVFormatContext& container, AVStream& stream, SideData& streamSideData);

  // Sees each packet before the decoder does, which passes on only some of its side data.
  void notePacket(const AVPacket& packet);
  // Fills in the state's shape and side data from its frame.
  void describe(SourceFrame::State& state);

 private:
  void updateShape(AVFrame& frame, const std::optional<av::DisplayMatrix>& ownMatrix);
  SideData takePacketSideData(const AVFrame& frame);
  void subtractStream(SideData& sideData);

  AVFormatContext& container_;
  AVStream& stream_;
  SideData& streamSideData_;
  std::optional<av::DisplayMatrix> streamMatrix_;
  bool stills_;                                              // each frame is an image that says all about itself
  std::vector<std::string> fromFirstFrame_;                  // the names of the stream's side data that came from there
  bool statesFields_ = false;                                // a frame has been marked as interlaced
  std::deque<std::pair<int64_t, SideData>> packetSideData_;  // by timestamp
  std::shared_ptr<const FrameShape> shape_;
  std::shared_ptr<const SideData> last_;
};

}  // namespace rdv
