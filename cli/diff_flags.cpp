#include "cli/diff_flags.h"

#include <utility>

#include "cli/edit_flags.h"
#include "cli/parse_options.h"

namespace rdv::cli {

void addDiffFlags(CommandLine& line, DiffOptions& options) {
  using Value = const std::string&;
  line.section("Comparing two runs");
  line.option("--diff", "OTHER", "find where two runs first differ; -o DIR/ writes pictures", [&](Value v) {
    if (v.empty()) throw Error(ErrorKind::kUsage, "the name is empty");
    options.other = v;
  });
  line.completeWithFiles();
  line.repeatable("--ignore", "WxH+X+Y", "with --diff, leave this rectangle out; repeatable",
                  [&](Value v) { options.ignored.push_back(parseRegion(v)); });
  line.option("--settle", "TIME", "with --diff, pass over pictures shorter than this (default: 1s)",
              [&](Value v) { options.settleTime = parseTime(v); });
  line.needs("--ignore", "--diff");
  line.needs("--settle", "--diff");
  excludeEdits(line, "--diff");
  line.excludes("--diff",
                {"--format", "--pix-fmt", "--fps", "--at", "--changed", "--with-keys", "--verify", "--against",
                 "--framemd5", "--timestamps", "--events", "--info", "--salvage", "--skip-existing", "-r"});
}

Batch planDiff(DiffOptions options, const InputOptions& input, const std::vector<std::string>& inputs,
               const std::optional<std::string>& output) {
  if (inputs.size() != 1)
    throw Error(ErrorKind::kUsage, "--diff compares one input with one other, as in: new.rdv --diff good.rdv");
  if (inputs.front() == "-" && options.other == "-")
    throw Error(ErrorKind::kUsage, "only one of the two recordings can be standard input");
  if (output && !isFolderName(*output))
    throw Error(ErrorKind::kUsage, "--diff writes three pictures, so -o names a folder, as in -o diff/");
  options.part = input.selection;
  options.fromEnd = input.request.fromEnd;
  options.toEnd = input.request.toEnd;
  Batch batch{.tasks = tasksForFiles(inputs), .otherInputs = {options.other}};
  batch.tasks.front().output = output.value_or("");
  batch.job = std::bind_front(diffRecordings, std::move(options));
  return batch;
}

}  // namespace rdv::cli
