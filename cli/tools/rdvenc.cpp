// The rdvenc tool. It encodes each input as an .rdv file, or with --join joins .rdv files into one. docs/commands.md
// describes it.

#include "cli/batch.h"
#include "cli/edit_flags.h"
#include "cli/usage_hints.h"
#include "gpu/codecs.h"
#include "jobs/encode.h"
#include "jobs/join/join.h"
#include "jobs/salvage/salvage.h"
#include "pipeline/read/input.h"

namespace rdv::cli {
namespace {

constexpr const char* kTool = "rdvenc";
constexpr const char* kUsage = R"(Usage: rdvenc INPUT... [-o FILE|DIR/|-] [OPTION...]
Stores videos, image sequences, folders of videos or a pipe (-) exactly, as .rdv.)";
constexpr const char* kExamples = R"(  rdvenc demo.mkv                       # writes demo.rdv
  rdvenc clips/*.mp4 -o out/ --verify
  grab | rdvenc - --raw 1920x1080:bgr0@30 -o live.rdv
)";

constexpr auto kEffortNotGiven = static_cast<Effort>(UINT8_MAX);

struct Flags {
  EncodeOptions encode;
  EncoderOptions encoder{.codec = nullptr, .effort = kEffortNotGiven};  // holds only what the user has asked for
  std::optional<std::string> output;
  bool join = false;
  bool noGaps = false;
};

void addFlags(CommandLine& line, Flags& flags, CommonFlags& common) {
  using Value = const std::string&;
  InputOptions& input = flags.encode.input;
  line.option("-o,--output", "PATH", "write this file, or into this folder (default: beside the input)",
              [&](Value v) { flags.output = v; });
  line.completeWithFiles();
  addEncoderFlags(line, flags.encoder);
  line.section("Reading the input");
  line.option("--raw", "WxH:PIX_FMT@FPS", "read bare frames of this size, pixel format and rate",
              [&](Value v) { input.raw = parseRawFormat(v); });
  line.option("--fps", "RATE", "give an image sequence this frame rate (default: 25)",
              [&](Value v) { input.sequenceRate = parseFrameRate(v); });
  addSelectionFlags(line, input, false);
  addEditFlags(line, input);
  addTrackFlags(line, input.tracks);
  line.section("Checking");
  line.flag("--allow-loss", "go on if a part of the source cannot be stored", flags.encode.allowLoss);
  line.flag("--verify", "decode the result and compare it with the source", flags.encode.verify);
  addBatchFlags(line, common, flags.encode.skipExisting);
  line.flag("--join", "join .rdv files into one, without decoding", flags.join);
  line.flag("--no-gaps", "with --join, start each part where the last ends", flags.noGaps);
  line.needs("--no-gaps", "--join");
  line.excludes("--raw", {"--fps"});
  line.needs("--join", "-o");
  line.excludes("--join", {"-c", "-e", "--keyint", "--seek-time", "--raw", "--fps", "--from", "--to", "--frames",
                           "--allow-loss", "--verify", "-r", "--skip-existing"});
  excludeEdits(line, "--join");
}

// A flag for the encoder must take effect, so it also keeps a cut from copying frames.
void applyEncoderFlags(const EncoderOptions& given, EncodeOptions& options) {
  if (given.codec != nullptr) {
    options.encoder.codec = given.codec;
    options.copying = GroupCopying::kIfSameCodec;
  }
  if (given.effort != kEffortNotGiven) options.encoder.effort = given.effort;
  options.encoder.keyInterval = given.keyInterval;
  options.encoder.seekTime = given.seekTime;
  if (given.effort != kEffortNotGiven || given.keyInterval || given.seekTime) options.copying = GroupCopying::kNever;
}

// Returns the memory that encoding an input may take, with an encoder on each of the job's threads.
uint64_t estimateMemory(const EncodeOptions& options, const Context& context, const std::string& input) {
  constexpr uint64_t kPicturesOfInput = 24;  // in its decoder and in the queue behind it
  try {
    const PictureFormat format = openInput(input, options.input, context)->firstVideo().format;
    const uint64_t encoder = estimateEncoderBytes(options.encoder.codec->id, {format, options.encoder.effort});
    return (encoder + kPicturesOfInput * format.bytes()) * context.runtimeOptions.threads;
  } catch (const Error&) {
    return 0;  // The job reports what is wrong with its input.
  }
}

int run(int argc, const char* const* argv) {
  CommandLine line(kUsage, kExamples);
  Flags flags;
  CommonFlags common;
  addFlags(line, flags, common);
  const auto inputs = parseCommon(kTool, line, common, argc, argv);
  if (!inputs) return kExitOk;
  applyEncoderFlags(flags.encoder, flags.encode);
  requireCodecRunsOn(common.runtime.device, flags.encode.encoder.codec->id, ErrorKind::kUsage);
  refuseOtherFormatName(flags.output);
  if (!flags.output) refuseOutputAsInput(*inputs, hasRdvExtension);

  Batch batch;
  if (flags.join) {
    // A join is a single task, named after its first part. The other parts must not be overwritten either.
    batch = {tasksForFiles({inputs->front()}),
             std::bind_front(joinFiles, JoinOptions{*inputs, !flags.noGaps, flags.encode.input.tracks}), *inputs};
  } else {
    batch = {tasksForFilesAndFolders(
                 *inputs, {flags.encode.input.raw ? whyNotRawVideo : whyNotVideo, "video", common.recursive}),
             std::bind_front(encodeFile, flags.encode)};
    if (isSerial(flags.encode.encoder.codec->id))
      batch.memoryOfSerialJob = std::bind_front(estimateMemory, flags.encode);
  }
  batch.job = std::bind_front(suggestSalvage, batch.job);
  assignOutputs(batch.tasks, flags.output, ".rdv");
  return runBatch(kTool, common, batch);
}

}  // namespace
}  // namespace rdv::cli

int main(int argc, char** argv) {
  return rdv::cli::runTool(rdv::cli::kTool, [&] { return rdv::cli::run(argc, argv); });
}
