#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jobs/diff/square_grid.h"
#include "jobs/diff/timeline.h"
#include "pipeline/context.h"
#include "pipeline/device_chooser.h"
#include "pipeline/edit/selection.h"
#include "pipeline/read/rdv_file.h"

// Reads one of the two recordings: first its timeline, without decoding, and then the few pictures that are needed.
namespace rdv::diff {

// A decoded picture, which is valid only during the call that gets it.
struct DecodedPicture {
  Position position = 0;
  const Frame& frame;
  const SquareGrid& grid;
  bool startsAnew = false;          // It is the first picture of a pass, or has another format than the one before.
  std::span<const size_t> changed;  // the squares that may differ from the picture before; all if it starts anew
};

// A picture that owns its pixels.
struct Snapshot {
  Position position = 0;
  VideoDescription video;
  SquareGrid grid;
  Picture picture;
};

// Errors name the file.
class Recording {
 public:
  // Returns whether to go on.
  using Visitor = std::function<bool(const DecodedPicture& picture)>;

  // A pipe is first copied into a temporary file. `onFrame` is called now and then while frames are read.
  Recording(const std::string& path, std::vector<Region> ignored, const RuntimeOptions& options,
            std::function<void(int64_t frame)> onFrame);

  [[nodiscard]] const std::string& name() const { return name_; }  // for messages
  [[nodiscard]] const FileSummary& summary() const { return decoder_->demuxer().summary(); }
  [[nodiscard]] const DeviceChooser& chooser() const { return chooser_; }
  [[nodiscard]] int64_t decodedPictures() const { return decodedPictures_; }

  // Reads the whole file and checks its chunks. Call it once, before any decoding. Throws if the file is damaged or
  // unfinished, or if the part holds no frame.
  Timeline list(const Selection& part, Nanoseconds settleTime);

  // Both decode pictures in one pass. The positions must rise.
  void decode(const Timeline& timeline, std::span<const Position> positions, const Visitor& visit);
  void decode(const Timeline& timeline, Stretch stretch, const Visitor& visit);
  Snapshot snapshot(const Timeline& timeline, Position position);

 private:
  std::vector<ShownPicture> listPictures(const Selection& part);

  std::string name_;
  std::vector<Region> ignored_;
  uint64_t maxMemory_;
  std::function<void(int64_t frame)> onFrame_;
  DeviceChooser chooser_;
  std::optional<RdvFile> pipe_;  // It owns the temporary copy.
  std::unique_ptr<ByteSource> source_;
  std::unique_ptr<StreamDecoder> decoder_;
  int64_t decodedPictures_ = 0;
};

// Holds both sides of a comparison.
struct Sides {
  Both<Recording>& recordings;
  Both<Timeline> timelines;

  void decode(size_t side, Stretch stretch, const Recording::Visitor& visit) const {
    recordings[side].decode(timelines[side], stretch, visit);
  }
  [[nodiscard]] Snapshot snapshot(size_t side, Position position) const {
    return recordings[side].snapshot(timelines[side], position);
  }
};

}  // namespace rdv::diff
