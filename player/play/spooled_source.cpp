#include "player/play/spooled_source.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <mutex>

#include "core/error_handling.h"
#include "core/runtime/parallel.h"
#include "platform/files/file_io.h"
#include "platform/files/output_file.h"
#include "platform/files/temporary_file.h"

namespace rdv::player {
namespace {

constexpr size_t kFetchBytes = size_t{1} << 20;
constexpr std::chrono::seconds kSettlingTime{2};

Descriptor makeSpoolFileIfPipe(const Descriptor& input) {
  return FileSource(input.get()).size() ? Descriptor() : makeTemporaryFile();
}

}  // namespace

SpooledSource::SpooledSource(Descriptor input)
    : input_(std::move(input)),
      spoolFile_(makeSpoolFileIfPipe(input_)),
      file_(spoolFile_ ? spoolFile_.get() : input_.get()) {}

size_t SpooledSource::read(uint64_t offset, std::span<uint8_t> into) {
  std::mutex mutex;
  // The file may grow while the pieces are read, so only the bytes up to the end of the first short piece count.
  size_t validBytes = into.size();
  parallelCopy(into.size(), into.size(), [&](size_t first, size_t end) {
    const size_t reached = first + file_.read(offset + first, into.subspan(first, end - first));
    const std::lock_guard lock(mutex);
    if (reached < end) validBytes = std::min(validBytes, reached);
  });
  return validBytes;
}

bool SpooledSource::fetch(std::chrono::milliseconds timeout) {
  if (!isReadableWithin(input_.get(), timeout)) return true;
  buffer_.resize(kFetchBytes);
  const size_t count = FileSource(input_.get()).read(0, buffer_);
  try {
    FileSink(spoolFile_.get()).write(std::span(buffer_).first(count));
  } catch (const Error& error) {
    throw withRemark(error, "a pipe is kept in a temporary file, whose folder TMPDIR sets");
  }
  return count > 0;
}

void SpooledSource::forgetBefore(uint64_t offset) {
  // A file system that cannot punch holes keeps the bytes.
  if (std::exchange(forgotten_, offset) < offset) {
    fallocate(spoolFile_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(offset));
  }
}

bool SpooledSource::settled() const {
  struct stat status {};
  if (fstat(input_.get(), &status) != 0) return true;
  const auto age = std::chrono::system_clock::now().time_since_epoch() - std::chrono::seconds(status.st_mtim.tv_sec) -
                   std::chrono::nanoseconds(status.st_mtim.tv_nsec);
  return std::chrono::abs(age) > kSettlingTime && !isBeingRecorded(input_.get());
}

}  // namespace rdv::player
