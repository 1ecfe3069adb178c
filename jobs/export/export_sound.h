#pragma once

#include "media/output/sound_sink.h"
#include "pipeline/read/input.h"

// Implements the job with which rdvdec exports one audio track as WAV or FLAC. It lists the frames for their times, and
// decodes none of them.
namespace rdv {

struct SoundOptions {
  InputOptions input;
  SoundKind kind = SoundKind::kWav;
  bool skipExisting = false;  // keeps an earlier export that is no older than the input
};

// Writes the sound of `report.input` to `report.output`, from the time of the first selected frame on. An unfinished or
// salvaged input is exported before its error is thrown.
void exportSound(SoundOptions options, const Context& context, Report& report);

}  // namespace rdv
