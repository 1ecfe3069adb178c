#include "jobs/salvage/salvage.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/advice.h"
#include "core/error_handling.h"
#include "jobs/salvage/damaged_file.h"
#include "pipeline/read/losses.h"
#include "platform/files/file_io.h"
#include "platform/files/file_names.h"
#include "platform/files/temporary_file.h"
#include "platform/text.h"

namespace rdv {
namespace {

// Writes one recording to `report.output`, and adds a warning for each of its losses.
using WriteRecording = std::function<void(const RecordingRemains& recording, const Context& context, Report& report)>;

void listLosses(const RecordingRemains& recording, Report& report) {
  for (const Loss& loss : recording.losses) report.warnings.push_back(describeLoss(loss));
  if (recording.frames == 0 && recording.usable()) {
    report.warnings.emplace_back("no picture is left, so one black frame stands in for as long as the sound lasts");
  }
}

// Returns a context for a job with a report of its own, whose progress shows under the names of `report`.
Context contextWithin(const Context& context, Report& report) {
  return {context.runtimeOptions, context.guard, context.interruption,
          [&](const Report& inner, std::optional<Step> step, int64_t frames) {
            report.expectedFrames = inner.expectedFrames;
            context.progress(report, step, frames);
          }};
}

// Writes each usable recording, and then throws if anything was lost. The report describes the first output, and has a
// warning for each of the others. Those are numbered from `part` on, or left out if `part` is empty.
void writeRecordings(const DamagedFile& file, const WriteRecording& write, std::optional<size_t> part,
                     const Context& context, Report& report) {
  std::vector<Loss> losses;
  bool written = false;
  for (const RecordingRemains& recording : file.recordings()) {
    losses.insert(losses.end(), recording.losses.begin(), recording.losses.end());
    if (recording.usable() && !written) {
      write(recording, context, report);
      written = true;
      continue;
    }
    std::string name = fmt::format("the recording at byte {}", recording.offset);
    Report further{.input = report.input};
    if (!recording.usable()) {
      listLosses(recording, further);
    } else if (!part) {
      report.warnings.push_back(name + " is left out" + advise(Advice::kSalvageToFiles));
    } else {
      further.output = partFileName(report.output, (*part)++);
      write(recording, contextWithin(context, report), further);
      report.warnings.push_back(
          fmt::format("{} is kept apart: {}", name, describeKeptFrames(further.frames, further.output)));
      name = further.output;
    }
    for (const std::string& line : further.warnings) report.warnings.push_back(name + ": " + line);
  }
  if (!written) throw Error(ErrorKind::kDamaged, "holds no whole frame and no sound");
  if (!losses.empty()) throw withRemark(salvageError(losses), describeKeptFrames(report.frames, report.output));
}

// Runs the export on the file at `path`, which stands for the input. Returns its error if that is about damage.
std::optional<Error> exportFrom(const std::string& path, const FileJob& exportJob, const Context& context,
                                Report& report) {
  Report inner = report;
  inner.input = path;
  std::optional<Error> failure;
  try {
    exportJob(contextWithin(context, report), inner);
  } catch (const BrokenPipe&) {
    throw;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kFailed && error.file() != path) throw;
    failure = withFinalName(error, path, inputName(report.input));
  }
  inner.input = report.input;
  report = std::move(inner);
  if (failure && (!isBadData(*failure) || report.frames == 0)) throw Error(*failure);
  return failure;
}

}  // namespace

void salvageFile(const Context& context, Report& report) {
  context.guard.check(report.output);
  const DamagedFile file(report.input);
  const auto write = [&](const RecordingRemains& recording, const Context& own, Report& part) {
    if (recording.hasKeys) own.guard.keepSecret();
    OutputFile output(part.output, Placement::kOnCommit, own.guard, own.interruption);
    inFile(output.name(), [&] { file.copy(recording, output.descriptor(), own, part); });
    output.commit();
    listLosses(recording, part);
  };
  writeRecordings(file, write, 2, context, report);
}

void salvageExport(const FileJob& exportJob, bool firstOnly, const Context& context, Report& report) {
  const bool toStream = isStandardOutput(report.output) || isStream(report.output);
  // A live stream may never end, so it cannot be scanned first.
  if (toStream && isStream(report.input)) return exportJob(context, report);
  const DamagedFile file(report.input);
  const RecordingRemains& first = file.recordings().front();
  if (file.recordings().size() == 1 && first.frames > 0 && file.readablePath() == report.input) {
    return exportJob(context, report);
  }
  std::optional<Error> damage;  // The scan checks only the chunks, so decoding may find more.
  const auto write = [&](const RecordingRemains& recording, const Context& own, Report& part) {
    Descriptor copy;
    if (&recording != &first || first.frames == 0) {
      copy = makeTemporaryFile();
      Report copying;
      file.copy(recording, copy.get(), contextWithin(own, part), copying);
      listLosses(recording, part);
    }
    const std::optional<Error> error =
        exportFrom(copy ? pathOfDescriptor(copy) : file.readablePath(), exportJob, own, part);
    if (!damage) damage = error;
  };
  // The first recording's export may be split at each change of description, so the numbers of those parts are skipped.
  const size_t secondPart = std::max<size_t>(1, first.descriptions) + 1;
  writeRecordings(file, write, firstOnly || toStream ? std::nullopt : std::optional(secondPart), context, report);
  if (damage) throw Error(*damage);
}

void suggestSalvage(const FileJob& job, const Context& context, Report& report) {
  try {
    job(context, report);
  } catch (const Error& error) {
    const bool inRdvFile = fileExtension(error.file()) == ".rdv" && error.file() != report.output;
    if (error.kind() != ErrorKind::kDamaged || !inRdvFile) throw;
    throw reworded(error, error.file(), error.cause() + advise(Advice::kSalvage));
  }
}

}  // namespace rdv
