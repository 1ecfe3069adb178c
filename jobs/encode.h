#pragma once

#include "pipeline/context.h"
#include "pipeline/read/input.h"
#include "stream/stream_encoder.h"

namespace rdv {

struct EncodeOptions {
  InputOptions input;
  EncoderOptions coding;
  bool verify = false;
  bool skipExisting = false;
  bool allowLoss = false;  // go on without the parts of the source that cannot be stored
};

// Encodes `report.input` into `report.output`. From a pipe this is a recording. What could be read of a damaged input
// is kept in a finished file before the error is thrown.
void encodeFile(const EncodeOptions& options, const Context& context, Report& report);

}  // namespace rdv
