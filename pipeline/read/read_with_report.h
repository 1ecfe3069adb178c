#pragma once

#include <functional>

#include "pipeline/read/rdv_input.h"

namespace rdv {

// Runs `pass` with a consumer that counts frames for the report and the progress and hands them on to `next`, if there
// is one. However it ends, the report then describes the input. Throws if the selection is empty.
void readInto(RdvInput& input, Consumer* next, const char* step, const Context& context, Report& report,
              const std::function<void(Input&, Consumer&)>& pass);

// The two kinds of pass: the consumer runs between the frames, or beside the decoder.
void inTurn(Input& input, Consumer& consumer);
void overlapped(Input& input, Consumer& consumer);

}  // namespace rdv
