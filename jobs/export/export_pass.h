#pragma once

#include <deque>
#include <optional>

#include "jobs/export/export_files.h"
#include "jobs/export/export_plan.h"
#include "jobs/verify/read_back.h"
#include "media/output/export_tracks.h"
#include "media/tracks/packet_spool.h"

// The writing half of the export job. It passes decoded frames and track packets on to FFmpeg's muxer.
namespace rdv {

// Converts the frames and packets from one reading of an .rdv file, and writes them to the export's next file. If the
// picture changes in a way that this file cannot hold, the pass goes on in another.
class ExportPass : private Consumer {
 public:
  // Borrows all arguments. `input` is the file at `path`, opened with `options.input`.
  ExportPass(const std::string& path, const RdvInput& input, const ExportOptions& options, ExportFiles& files,
             const Context& context, Report& report);

  // Returns the consumer into which the input must be read.
  Consumer& consumer() { return conversions_; }
  void finish();
  // Takes the place of `finish` if the input has failed. It writes the PNG images that are still being compressed.
  void keepImages();

 private:
  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override;
  void beginSink(const Frame& frame);
  SinkSettings planFile(const Frame& frame);
  void endSink();
  void openFile(const Frame& frame);
  void closeFile();
  void writeImage(std::span<const uint8_t> image);
  // Runs an action on the sink, and names the file in its error.
  void write(const std::function<void()>& action);

  const RdvInput& input_;
  const Metadata& metadata_;
  const ConversionOptions& options_;
  SinkKind kind_;
  ExportFiles& files_;
  const Context& context_;
  Report& report_;
  ExportAnalysis analysis_;
  std::optional<ReadBack> readBack_;
  Conversions conversions_;
  // The sink is opened with the first converted frame, and these track packets came before it.
  PacketSpool early_;

  // These belong to the file that is being written. One sink makes all PNG images of the same description.
  OutputFile* file_ = nullptr;  // null between two files
  std::string fileName_;        // of the file that was opened last
  std::deque<Frame> images_;    // the frames whose PNG images have not come out of the sink yet, without pixels
  std::shared_ptr<const VideoDescription> firstVideo_;
  std::shared_ptr<const VideoDescription> video_;
  std::optional<ExportTracks> tracks_;
  std::optional<Sink> sink_;
};

}  // namespace rdv
