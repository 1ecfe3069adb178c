#pragma once

#include <string>

#include "bench/nvcomp/peers.h"
#include "bench/result.h"
#include "bench/staged_clip.h"
#include "gpu/codecs.h"

// Measures one codec on one clip, which gives one row of rdvbench's tables. The caller, bench/run.cpp, adds the row's
// setup and its shares of the limits. A round trip that fails throws ErrorKind::kMismatch.
//
// An untimed round trip first checks the codec and warms it up. Then the same encoder and decoder are timed on the
// whole looped clip, again without its repeated frames, and on request one frame at a time. docs/rdvbench.md gives the
// method.
namespace rdv::bench {

using GpuPeer = gpu::nvcomp::Peer;

struct MeasureOptions {
  Effort effort = Effort::kDefault;
  CudaIndex device;      // nothing for the CPU
  bool scalar = false;   // runs the scalar routines in place of the SIMD ones
  bool latency = false;  // also times calls of one frame
  TimeBudget budget;
};

// Makes the encoder and decoder of one of our codecs, or of a peer behind the same interfaces.
struct CodecFactory {
  std::function<std::unique_ptr<Encoder>()> makeEncoder;
  std::function<std::unique_ptr<Decoder>()> makeDecoder;
  std::optional<CodecId> id;  // nothing for a peer
};

// measureCodec and measureGpuPeer are shorthands for `measure`.
ResultRow measure(const CodecFactory& factory, const StagedClip& staged, const MeasureOptions& options);
ResultRow measureCodec(const CodecEntry& codec, const StagedClip& staged, const MeasureOptions& options);
ResultRow measureGpuPeer(const GpuPeer& peer, const StagedClip& staged, const MeasureOptions& options);

// Measures one of FFmpeg's codecs. Throws ErrorKind::kFailed if it cannot hold the clip's pixels exactly.
ResultRow measureFfmpegPeer(const std::string& name, const Clip& clip, int threads, const TimeBudget& budget);

}  // namespace rdv::bench
