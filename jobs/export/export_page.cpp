#include "jobs/export/export_page.h"

#include <fmt/core.h>
#include <unistd.h>

extern "C" {
#include <libavutil/base64.h>
}

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/error_handling.h"
#include "jobs/encode.h"
#include "jobs/export/export.h"
#include "pipeline/read/read_with_report.h"
#include "platform/files/file_io.h"
#include "platform/files/temporary_file.h"
#include "platform/text.h"

namespace rdv {
namespace {

namespace fs = std::filesystem;

// A browser must read all of a page before it plays, and keeps the recording in memory.
constexpr uint64_t kMaxRecordingBytes = 400'000'000;
// Each piece is an element of the page (bindings/web/src/page.ts). A multiple of 3 needs no padding in Base64.
constexpr size_t kPieceBytes = size_t{3} << 20;

void requireFitsPage(uint64_t bytes, const Report& report) {
  if (bytes <= kMaxRecordingBytes) return;
  throw Error(ErrorKind::kFailed,
              fmt::format("is too large for a web page, which holds up to {}; export a shorter part, or send the .rdv "
                          "file with {}, which plays any file that is dropped on it",
                          formatByteCount(kMaxRecordingBytes), findBarePage().value_or("rdv.html")))
      .inFile(inputName(report.input));
}

// Calls `take` with one piece after another, up to `limit` bytes in all.
void readPieces(const std::string& path, uint64_t limit, const std::function<void(std::span<const uint8_t>)>& take) {
  const std::unique_ptr<ByteSource> source = inFile(inputName(path), [&] { return openRdvSource(path); });
  std::vector<uint8_t> piece(kPieceBytes);
  size_t filled = 0;
  for (uint64_t offset = 0;;) {
    const auto room =
        std::span(piece).subspan(filled, toSize(std::min<uint64_t>(piece.size() - filled, limit - offset)));
    const size_t count = room.empty() ? 0 : inFile(inputName(path), [&] { return source->read(offset, room); });
    offset += count;
    filled += count;
    if (filled == piece.size() || (count == 0 && filled > 0)) take(std::span(piece).first(std::exchange(filled, 0)));
    if (count == 0) return;
  }
}

class PageJob {
 public:
  PageJob(const PageOptions& options, const Context& context, Report& report)
      : options_(options), context_(context), report_(report), path_(report.input) {}

  void run(const std::string& barePage) {
    report_.skipped = options_.skipExisting && canKeepOutput();
    if (report_.skipped) return;
    OutputFile::probe(report_.output, context_.guard, context_.interruption);
    const bool isPart = !options_.input.keepsAllFrames() || options_.input.tracks != TrackFilter();
    if (!isPart && !isRereadable(path_)) spool();
    try {
      const auto mustDropKeys = [&] { return hasKeys(RdvFile(path_, Tolerance::kSalvage).reader().metadata()); };
      if (isPart || (!options_.withKeys && mustDropKeys())) cut();
      check();
    } catch (const Error& error) {
      throw withFinalName(error, path_, inputName(report_.input));
    }
    write(barePage);
    if (inputError_) throw withRemark(*inputError_, describeKeptFrames(report_.frames, report_.output));
  }

 private:
  bool canKeepOutput() {
    if (!isRereadable(path_) || isStandardOutput(report_.output) || !isNoOlder(report_.output, path_)) return false;
    RdvInput input(path_, options_.input, PixelMode::kListed, context_);
    input.fillReport(report_);
    return input.summary() != nullptr && !input.summary()->damage && !fs::is_empty(report_.output);
  }

  [[nodiscard]] bool isTolerated(const Error& error) const {
    return error.kind() == ErrorKind::kUnfinished || (options_.input.salvage && isBadData(error));
  }

  // Makes the part into a temporary file, so that nothing outside it gets into the page.
  void cut() {
    const Descriptor spooled = std::exchange(temporary_, makeTemporaryFile());
    InputOptions input = options_.input;
    input.tracks.keys = input.tracks.keys && options_.withKeys;
    Report part{.input = path_};
    const Context context{context_.runtimeOptions, context_.guard, context_.interruption,
                          [&](const Report& inner, std::optional<Step> step, int64_t frames) {
                            requireFitsPage(inner.bytes, report_);
                            report_.expectedFrames = inner.expectedFrames;
                            context_.progress(report_, step, frames);
                          }};
    inputError_ = encodeToDescriptor({.input = input}, temporary_.get(), context, part);
    if (inputError_ && !isTolerated(*inputError_)) throw Error(*inputError_);
    if (inputError_) inputError_ = withFinalName(*inputError_, path_, inputName(report_.input));
    report_.warn(part.warnings);
    report_.notes = part.notes;
    path_ = pathOfDescriptor(temporary_);
  }

  void spool() {
    temporary_ = makeTemporaryFile();
    FileSink sink(temporary_.get());
    uint64_t bytes = 0;
    readPieces(path_, UINT64_MAX, [&](std::span<const uint8_t> piece) {
      bytes += piece.size();
      requireFitsPage(bytes, report_);
      inFile("the temporary copy of the pipe", [&] { sink.write(piece); });
    });
    path_ = pathOfDescriptor(temporary_);
  }

  // Decodes every frame, and finds how many bytes belong to the recording.
  void check() {
    if (const std::optional<FileStatus> status = statusOf(path_, STDIN_FILENO))
      requireFitsPage(status->st_size, report_);
    RdvInput input(path_, {.salvage = options_.input.salvage}, PixelMode::kChecked, context_);
    if (hasKeys(input.metadata())) context_.guard.keepSecret();
    try {
      readWithReport(input, nullptr, Step::kExporting, context_, report_, readInTurn);
    } catch (const Error& error) {
      if (!isTolerated(error) || report_.frames == 0) throw;
      inputError_ = withFinalName(error, path_, inputName(report_.input));
    }
    // The file may be growing, or have another recording after this one.
    bytes_ = input.nextRecording().value_or(report_.bytes);
  }

  void write(const std::string& barePage) {
    OutputFile output(report_.output, Placement::kOnCommit, context_.guard, context_.interruption);
    FileSink sink(output.descriptor());
    uint64_t written = 0;
    const auto append = [&](std::span<const uint8_t> bytes) {
      inFile(output.name(), [&] { sink.write(bytes); });
      written += bytes.size();
    };
    readPieces(barePage, UINT64_MAX, append);
    std::string base64(AV_BASE64_SIZE(kPieceBytes), '\0');
    readPieces(path_, bytes_, [&](std::span<const uint8_t> piece) {
      av_base64_encode(base64.data(), static_cast<int>(base64.size()), piece.data(), static_cast<int>(piece.size()));
      const std::string element = fmt::format("<script type=\"application/x-rdv\">{}</script>\n", base64.c_str());
      append({reinterpret_cast<const uint8_t*>(element.data()), element.size()});
    });
    output.commit();
    const PictureFormat& format = report_.format.value();
    report_.exported = {format.width, format.height, format.layout.name, report_.frames, written};
  }

  const PageOptions& options_;
  const Context& context_;
  Report& report_;
  std::string path_;  // of the recording that goes into the page
  Descriptor temporary_;
  uint64_t bytes_ = 0;
  std::optional<Error> inputError_;  // It is thrown once the page is written.
};

}  // namespace

std::optional<std::string> findBarePage() {
  std::error_code failure;
  const fs::path prefix = fs::read_symlink("/proc/self/exe", failure).parent_path().parent_path();
  const fs::path page = prefix / RDV_DATA_FOLDER / "rdv/web/rdv.html";
  return fs::exists(page, failure) ? std::optional(page.string()) : std::nullopt;
}

void exportPage(const PageOptions& options, const Context& context, Report& report) {
  const std::optional<std::string> barePage = findBarePage();
  if (!barePage) {
    throw Error(ErrorKind::kFailed,
                "a web page needs the browser's player, which this build of rdv lacks; scripts/build includes it")
        .inFile(outputName(report.output));
  }
  PageJob(options, context, report).run(*barePage);
}

}  // namespace rdv
