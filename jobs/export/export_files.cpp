#include "jobs/export/export_files.h"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <filesystem>

#include "core/advice.h"
#include "core/error_handling.h"
#include "platform/files/file_io.h"

namespace rdv {
namespace {

constexpr std::string_view kChangeText = "the size, pixel format, colours or shape of the picture change";

}  // namespace

ExportFiles::ExportFiles(SinkKind kind, bool whole, const Context& context, Report& report)
    : kind_(kind), whole_(whole), context_(context), report_(report) {
  if (kind == SinkKind::kPng) sequence_ = NumberedName::parse(report.output);
}

std::string ExportFiles::nameFor(const Frame& frame) const {
  if (sequence_) return sequence_->with(frame.number);
  if (files_.empty()) return report_.output;
  if (kind_ == SinkKind::kPng) {
    const std::string pattern =
        NumberedName::escaped(std::filesystem::path(report_.output).replace_extension()) + "-%05d.png";
    throw Error(ErrorKind::kUsage, "a PNG file holds one frame" + advise(Advice::kWriteImageSequence, pattern) +
                                       (whole_ ? advise(Advice::kChooseOneFrame, {}, ", and ") : ""))
        .inFile(report_.output);
  }
  const auto refuse = [&](const std::string& reason) {
    return Error(ErrorKind::kFailed, fmt::format("{} here, and {}", kChangeText, reason)).atFrame(frame.number);
  };
  if (files_.front().readablePath().empty()) {
    throw refuse("a stream cannot be split" + advise(Advice::kExportParts));
  }
  std::string name = partFileName(report_.output, files_.size() + 1);
  if (context_.guard.isReserved(name)) throw refuse(name + " is the output of another input");
  return name;
}

OutputFile& ExportFiles::open(const Frame& frame) {
  OutputFile& file = files_.emplace_back(nameFor(frame), Placement::kOnCommit, context_.guard, context_.interruption);
  if (hasFrames()) return file;
  const PictureFormat& format = frame.video->format;
  exported_ = {format.width, format.height, inFile(file.name(), [&] { return exportedPixelFormat(kind_, format); })};
  return file;
}

void ExportFiles::close() {
  OutputFile& file = files_.back();
  file.close();
  if (const std::optional<uint64_t> bytes = sizeOf(file)) exported_.bytes = exported_.bytes.value_or(0) + *bytes;
  if (!sequence_) return;
  file.commit();
  files_.pop_back();
}

void ExportFiles::commit() {
  report_.exported = exported_;
  // The first file is renamed last, so that its presence shows that the whole export is there.
  std::for_each(files_.rbegin(), files_.rend(), [](OutputFile& file) { file.commit(); });
  if (files_.size() < 2) return;
  report_.warnings.push_back(fmt::format("{}, so the export is split: {}, then {}{}", kChangeText, report_.output,
                                         files_[1].name(), files_.size() > 2 ? " to " + files_.back().name() : ""));
}

std::optional<uint64_t> sizeOf(const OutputFile& file) {
  std::error_code unreadable;
  const uint64_t bytes = std::filesystem::file_size(file.readablePath(), unreadable);
  return unreadable ? std::nullopt : std::optional(bytes);
}

void throwIfReaderLeft(const OutputFile& file) {
  pollfd state{.fd = file.descriptor()};
  if (poll(&state, 1, 0) > 0 && (state.revents & (POLLERR | POLLHUP)) != 0) throw BrokenPipe();
}

}  // namespace rdv
