#pragma once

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

 private:
  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override;
  void beginFile(const Frame& frame);
  SinkSettings planFile(const Frame& frame);
  void endFile();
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

  // These belong to the file that is being written.
  OutputFile* file_ = nullptr;
  std::shared_ptr<const VideoDescription> firstVideo_;
  std::shared_ptr<const VideoDescription> video_;
  std::optional<ExportTracks> tracks_;
  std::optional<Sink> sink_;
};

}  // namespace rdv
