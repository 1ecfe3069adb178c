#pragma once

#include <deque>
#include <optional>

#include "media/output/sink.h"
#include "pipeline/context.h"
#include "platform/files/file_names.h"

// Creates and names the files of one export, for ExportPass.
namespace rdv {

// Derives the names of the files from `report.output`. The files get those names only when all are complete, except
// that each image of a sequence gets its name at once.
class ExportFiles {
 public:
  // Borrows the context and the report. `whole` says that the user has not selected any frames.
  ExportFiles(SinkKind kind, bool whole, const Context& context, Report& report);

  // Opens the file that begins with this frame.
  OutputFile& open(const Frame& frame);
  [[nodiscard]] bool hasFrames() const { return exported_.frames > 0; }
  void countFrame() { ++exported_.frames; }
  // Closes the file that was opened last.
  void close();
  void commit();

 private:
  [[nodiscard]] std::string nameFor(const Frame& frame) const;

  SinkKind kind_;
  bool whole_;
  const Context& context_;
  Report& report_;
  std::optional<NumberedName> sequence_;  // set if the output is a pattern for numbered images
  std::deque<OutputFile> files_;          // those that are still waiting for their names
  ExportStats exported_;
};

// Returns the size of a file that has been closed, or nothing for a stream.
std::optional<uint64_t> sizeOf(const OutputFile& file);
// Throws BrokenPipe if the file is a pipe that has lost its reader. A muxer reports that like any other failed write.
void throwIfReaderLeft(const OutputFile& file);

}  // namespace rdv
