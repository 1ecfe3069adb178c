#pragma once

#include <string>
#include <vector>

#include "media/output/export_tick.h"
#include "media/tracks/track_survey.h"
#include "pipeline/edit/conversions.h"
#include "pipeline/read/rdv_input.h"

// What an export finds out by listing its input, before it decodes any picture.
namespace rdv {

struct ExportOptions {
  InputOptions input;
  ConversionOptions conversions;
  bool verify = false;  // read each file back and compare it with the input, before it gets its name
  bool skipExisting = false;
};

// The frames that go into one file of an export.
struct ExportPart {
  InputOptions input;
  VideoDescription video;  // of its first frame, after any conversion
};

// Splits the selection where the export needs a new file. `input` is the file at `path`, and no pipe.
std::vector<ExportPart> findParts(const std::string& path, const RdvInput& input, const ExportOptions& options,
                                  const Context& context);

// Whether each file of the export needs a pass of its own, which cuts the tracks and chapters to its frames.
bool cutsEachPart(const RdvInput& input);

// What a header must know of the frames and packets to come. It is empty where they cannot be listed, or need not be.
struct ExportSurvey {
  std::vector<TrackFacts> facts;
  std::optional<TickChooser> ticks;
};

// `input` is the file at `path`, opened with these options.
ExportSurvey surveyExport(const std::string& path, const RdvInput& input, const InputOptions& options, SinkKind kind,
                          const Context& context);

}  // namespace rdv
