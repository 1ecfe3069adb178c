#pragma once

#include <optional>

#include "jobs/export/export_files.h"
#include "jobs/export/export_plan.h"
#include "jobs/verify/read_back.h"
#include "media/output/export_tracks.h"
#include "media/tracks/packet_spool.h"

namespace rdv {

// Converts what one reading of an .rdv file gives, and writes it to the export's next file. Where the picture changes
// too much for that file, it goes on in another.
class ExportPass : private Consumer {
 public:
  // Borrows all. `input` is the file at `path`, opened with the options' own.
  ExportPass(const std::string& path, const RdvInput& input, const ExportOptions& options, ExportFiles& files,
             const Context& context, Report& report);

  // Takes what the input gives.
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

  const Metadata& metadata_;
  const ConversionOptions& options_;
  SinkKind kind_;
  ExportFiles& files_;
  const Context& context_;
  Report& report_;
  ExportSurvey survey_;
  std::optional<ReadBack> readBack_;
  Conversions conversions_;
  PacketSpool early_;  // before the first frame

  // Of the file that is being written.
  OutputFile* file_ = nullptr;
  std::shared_ptr<const VideoDescription> firstVideo_;
  std::shared_ptr<const VideoDescription> video_;
  std::optional<ExportTracks> tracks_;
  std::optional<Sink> sink_;
};

}  // namespace rdv
