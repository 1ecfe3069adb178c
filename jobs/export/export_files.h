#pragma once

#include <deque>
#include <optional>

#include "media/output/sink.h"
#include "pipeline/context.h"
#include "platform/files/file_names.h"

namespace rdv {

// Names the files of one export, which go by `report.output`. They get those names only when all are complete, but for
// the images of a sequence.
class ExportFiles {
 public:
  // Borrows the last two. `whole` says that no frames were chosen.
  ExportFiles(SinkKind kind, bool whole, const Context& context, Report& report);

  // Opens the file that begins with this frame.
  OutputFile& open(const Frame& frame);
  [[nodiscard]] bool any() const { return exported_.frames > 0; }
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
  std::optional<NumberedName> sequence_;
  std::deque<OutputFile> files_;  // that wait for their names
  Exported exported_;
};

}  // namespace rdv
