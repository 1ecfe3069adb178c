#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "container/reader.h"
#include "pipeline/context.h"
#include "pipeline/read/input.h"
#include "stream/events/event_lister.h"

// Implements the jobs with which rdvdec describes the .rdv file `report.input`. They write no file.
namespace rdv {

// Decodes the selected frames, and prints their hashes in FFmpeg's framemd5 format.
void printFrameMd5(const InputOptions& options, const Context& context, Report& report,
                   const std::function<void(std::string_view)>& print);
// Gives `list` each selected frame, without decoding it.
void listFrames(const InputOptions& options, const Context& context, Report& report,
                const std::function<void(const Frame&)>& list);
// Gives `list` the marks and input events of the selection. If the file is damaged, it lists all that it can first.
void listEvents(const InputOptions& options, const Context& context, Report& report, const EventLister::Callback& list);

// Fills `report.contents` without decoding. It does so even if it then throws for an unfinished or damaged file.
void describeFile(Report& report);
// Puts the codec, the format and the totals of a file into the report.
void reportTotals(const FileSummary& summary, Report& report);

}  // namespace rdv
