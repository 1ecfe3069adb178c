#include "jobs/verify/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/advice.h"
#include "jobs/verify/compare.h"
#include "media/input/demux/image_sequence.h"
#include "pipeline/edit/plan_edit.h"
#include "pipeline/read/read_with_report.h"

namespace rdv {
namespace {

void reportOrigin(const Origin& origin, Report& report) {
  if (origin.damaged) report.warnings.emplace_back("it was made from a damaged source, and may lack a part of that");
  for (const std::string& what : origin.leftOut) report.notes.push_back("it was made without the source's " + what);
}

// Throws for what the source has and the file lacks, unless the user has left it out.
void checkNothingIsMissing(const Input& original, const std::string& name, const Origin& origin) {
  std::vector<std::string> missing = original.losses();
  if (original.leavesOutAudio()) missing.emplace_back(kAudioLeftOut);
  for (const std::string& what : missing) {
    if (std::ranges::count(origin.leftOut, what) > 0) continue;
    throw Error(ErrorKind::kMismatch, fmt::format("lacks the {} of {}{}", what, name,
                                                  what == kAudioLeftOut ? advise(Advice::kCompareWithoutAudio) : ""));
  }
}

}  // namespace

void verifyFile(const InputOptions& options, const Context& context, Report& report) {
  RdvInput input(report.input, videoOnly(planEdit(report.input, options, context, report)), PixelMode::kChecked,
                 context);
  readWithReport(input, nullptr, Step::kVerifying, context, report, readInTurn);
  reportOrigin(input.storedOrigin(), report);
  report.verified = true;
}

void verifyAgainst(const std::string& source, InputOptions options, const Context& context, Report& report) {
  options = planEdit(report.input, std::move(options), context, report);
  options.marksAsChapters = true;  // The other file may be an export.
  RdvInput input(report.input, options, PixelMode::kDelivered, context);
  InputOptions sourceOptions = options;
  if (!hasAudio(input.metadata())) sourceOptions.tracks.audio = false;
  // The rate of a sequence is the user's choice, which only the file remembers.
  if (!options.raw && isImageSequence(source)) sourceOptions.sequenceRate = input.firstVideo().frameRate;
  const std::unique_ptr<Input> original = openInput(source, sourceOptions, context);
  const bool skipsAudio = !options.tracks.audio || input.leavesOutAudio();
  const auto checkComplete = [&] {
    Origin origin = input.storedOrigin();
    if (skipsAudio) addOnce(origin.leftOut, kAudioLeftOut);
    checkNothingIsMissing(*original, source, origin);
  };
  // This check comes first so that it fails early, unless the file is a pipe, which tells only at its end what was left
  // out. It is repeated after the comparison, since a source may reveal a stream only late.
  if (input.summary()) checkComplete();
  Comparison comparison(*original, source, {CompareMode::kContent});
  comparison.read(input, [&](Consumer& consumer) {
    readWithReport(input, &consumer, Step::kComparing, context, report, readInTurn);
  });
  comparison.finish(report);
  checkComplete();
  if (skipsAudio && (input.leavesOutAudio() || original->leavesOutAudio())) {
    report.unverifiedParts.emplace_back(kAudioLeftOut);
  }
  reportOrigin(input.storedOrigin(), report);
  report.verified = true;
}

}  // namespace rdv
