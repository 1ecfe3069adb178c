#pragma once

#include <string>
#include <vector>

#include "media/output/export_tick.h"
#include "media/tracks/track_analyser.h"
#include "pipeline/edit/conversions.h"
#include "pipeline/read/rdv_input.h"

// Finds out what the export job must know before it decodes any picture, by listing the frames and packets of its
// input.
namespace rdv {

struct ExportOptions {
  InputOptions input;
  ConversionOptions conversions;
  bool verify = false;        // reads each file back and compares it with the input, before it gets its name
  bool skipExisting = false;  // keeps an earlier export that is no older than the input
};

// Describes the frames that go into one file of an export.
struct ExportPart {
  InputOptions input;
  VideoDescription video;  // describes its first frame, after any conversion
};

// Returns each description that the selected frames have, in the order of their first use. There is at least one.
// `input` is the file at `path`, which must not be a pipe.
std::vector<VideoDescription> findDescriptions(const std::string& path, const RdvInput& input,
                                               const InputOptions& options, const Context& context);

// Splits the selection where the export needs a new file. `input` is the file at `path`, which must not be a pipe.
std::vector<ExportPart> findParts(const std::string& path, const RdvInput& input, const ExportOptions& options,
                                  const Context& context);

// Returns whether each file of the export needs a pass of its own, which cuts the tracks and chapters to its frames.
bool needsPassPerPart(const RdvInput& input);

// Holds what the header of an export must know about the frames and packets to come. It is empty if the input is a
// pipe, which cannot be listed ahead, or if the header needs nothing.
struct ExportAnalysis {
  std::vector<TrackStats> trackStats;
  std::optional<TickChooser> ticks;
};

// `input` is the file at `path`, opened with these options.
ExportAnalysis analyseExport(const std::string& path, const RdvInput& input, const InputOptions& options, SinkKind kind,
                             const Context& context);

}  // namespace rdv
