#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "container/reader.h"
#include "pipeline/context.h"
#include "pipeline/read/input.h"

// The jobs that describe the .rdv file `report.input` and write no file.
namespace rdv {

void printFrameMd5(const InputOptions& options, const Context& context, Report& report,
                   const std::function<void(std::string_view)>& print);
// Without decoding.
void listFrames(const InputOptions& options, const Context& context, Report& report,
                const std::function<void(const Frame&)>& list);

// Fills `report.contents` without decoding, also where it then throws for an unfinished or damaged file.
void describeFile(Report& report);
// The totals of a file.
void summarise(const FileSummary& survey, Report& report);

}  // namespace rdv
