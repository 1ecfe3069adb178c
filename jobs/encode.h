#pragma once

#include "pipeline/context.h"
#include "pipeline/read/input.h"
#include "stream/stream_encoder.h"

// Implements the job behind rdvenc, which encodes anything that FFmpeg reads, or another .rdv file, into an .rdv file.
//
// It runs three stages on threads of their own: ReadAhead decodes the source, StreamEncoder encodes whatever has queued
// up, and PacketWriter writes. Verification (docs/verifying.md) reads the file back before it gets its name. A cut of
// an .rdv file encodes only the frames that GroupCopier cannot copy. For a long file and a serial codec, a
// ParallelEncoder takes the place of the StreamEncoder.
namespace rdv {

// Says when a cut of an .rdv file copies its groups of frames instead of encoding them again.
enum class GroupCopying : uint8_t { kAlways, kIfSameCodec, kNever };

struct EncodeOptions {
  InputOptions input;
  EncoderOptions encoder;
  GroupCopying copying = GroupCopying::kAlways;
  bool verify = false;
  bool skipExisting = false;  // keeps an output that an earlier run has made from the same source
  bool allowLoss = false;     // goes on without the parts of the source that cannot be stored
};

// Encodes `report.input` into `report.output`. If the input is a pipe, the output is treated as a live recording. If
// the input is damaged, whatever could be read is kept in a finished file before the error is thrown.
void encodeFile(const EncodeOptions& options, const Context& context, Report& report);

// Encodes into an open temporary file instead, for a job that goes on from there. If the input is damaged, this returns
// the error, and the file is finished with whatever could be read.
std::optional<Error> encodeToDescriptor(const EncodeOptions& options, int descriptor, const Context& context,
                                        Report& report);

}  // namespace rdv
