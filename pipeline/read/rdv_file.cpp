#include "pipeline/read/rdv_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <thread>
#include <utility>

#include "core/error_handling.h"
#include "core/signature.h"
#include "platform/files/file_io.h"
#include "platform/files/output_file.h"
#include "platform/files/temporary_file.h"
#include "platform/text.h"

namespace rdv {
namespace {

constexpr int kPollMilliseconds = 100;

class StoppableSource final : public ByteSource {
 public:
  StoppableSource(const std::string& path, std::function<bool()> stopping)
      : descriptor_(openRdv(path)), file_(descriptor_.get()), stopping_(std::move(stopping)), pipe_(!file_.size()) {}

  size_t read(uint64_t offset, std::span<uint8_t> into) override {
    pollfd state{.fd = descriptor_.get(), .events = POLLIN};
    while (!stopping_ || !stopping_()) {
      if (!pipe_ || poll(&state, 1, kPollMilliseconds) != 0) {
        const std::span<uint8_t> got = into.first(file_.read(offset, into));
        if (copy != nullptr) copy->insert(copy->end(), got.begin(), got.end());
        return got.size();
      }
    }
    return 0;
  }

  [[nodiscard]] std::optional<uint64_t> size() const override { return file_.size(); }

  std::vector<uint8_t>* copy = nullptr;  // also gets all that is read

 private:
  Descriptor descriptor_;
  FileSource file_;
  std::function<bool()> stopping_;
  bool pipe_;
};

using Signature = std::array<uint8_t, kSignature.size()>;

// Copies the first bytes that wait in a socket or a pipe, and leaves them there. Returns their number, or less than 1.
ssize_t peek(int descriptor, Signature& start) {
  const ssize_t received = recv(descriptor, start.data(), start.size(), MSG_PEEK | MSG_DONTWAIT);
  std::array<int, 2> copy{};
  if (received >= 0 || pipe2(copy.data(), O_CLOEXEC) != 0) return received;
  ssize_t count = tee(descriptor, copy[1], start.size(), SPLICE_F_NONBLOCK);
  if (count > 0) count = read(copy[0], start.data(), count);
  for (const int end : copy) close(end);
  return count;
}

bool standardInputIsRdv(const std::function<bool()>& stopping) {
  pollfd state{.fd = STDIN_FILENO, .events = POLLIN | POLLRDHUP};
  while (!stopping()) {
    if (poll(&state, 1, kPollMilliseconds) == 0) continue;
    Signature start{};
    const ssize_t count = peek(STDIN_FILENO, start);
    if (count <= 0 || !std::equal(start.begin(), start.begin() + count, kSignature.begin())) return false;
    if (count == std::ssize(start)) return true;
    if (state.revents != POLLIN) return false;  // no more will come
    std::this_thread::sleep_for(std::chrono::milliseconds(kPollMilliseconds));
  }
  return false;
}

}  // namespace

Descriptor openRdv(const std::string& path) {
  std::error_code ignored;
  if (path != "-" && std::filesystem::is_directory(path, ignored)) {
    throw Error(ErrorKind::kFailed, "is a folder, not an .rdv file");
  }
  return openInputFile(path);
}

std::unique_ptr<ByteSource> openRdvSource(const std::string& path) {
  return std::make_unique<StoppableSource>(path, nullptr);
}

bool looksLikeRdv(const std::string& path, const std::function<bool()>& stopping) {
  if (strcasecmp(std::filesystem::path(path).extension().c_str(), ".rdv") == 0) return true;
  // To open and close a FIFO would end its writer.
  if (isStream(path)) return path == "-" && standardInputIsRdv(stopping);
  try {
    StoppableSource source(path, {});
    Signature start{};
    return source.size() && source.read(0, start) == start.size() && std::ranges::equal(start, kSignature);
  } catch (const Error&) {
    return false;
  }
}

RdvFile::RdvFile(const std::string& path, Tolerance tolerance, std::function<bool()> stopping)
    : name_(inputName(path)) {
  try {
    auto source = std::make_unique<StoppableSource>(path, std::move(stopping));
    source->copy = source->size() ? nullptr : &start_;
    reader_ = std::make_unique<Reader>(*source, tolerance);
    source->copy = nullptr;
    source_ = std::move(source);
    if (reader_->seekable()) survey_ = reader_->survey();
  } catch (Error& error) {
    throw error.inFile(name_);
  }
}

std::string RdvFile::spool() {
  spooled_ = inFile(name_, [&] { return copyToTemporaryFile(*source_, start_); });
  return pathOfDescriptor(spooled_);
}

Descriptor copyToTemporaryFile(ByteSource& pipe, std::span<const uint8_t> start) {
  Descriptor copy = makeTemporaryFile();
  FileSink sink(copy.get());
  std::vector<uint8_t> block(size_t{1} << 20);
  std::span<const uint8_t> bytes = start;
  uint64_t offset = 0;
  do {
    inFile("the temporary copy of the pipe", [&] { sink.write(bytes); });
    offset += bytes.size();
    bytes = std::span(block).first(pipe.read(offset, block));
  } while (!bytes.empty());
  return copy;
}

std::string lossText(const Loss& loss) {
  if (loss.harmless) return "lost nothing: " + loss.cause + (loss.frames ? ", and was corrected" : "");
  if (!loss.frames) return fmt::format("lost any frames from {} on: {}", loss.firstFrame, loss.cause);
  if (*loss.frames == 0) return fmt::format("lost no frame, but other data, which may be audio: {}", loss.cause);
  if (*loss.frames == 1) return fmt::format("lost frame {}: {}", loss.firstFrame, loss.cause);
  return fmt::format("lost frames {} to {}: {}", loss.firstFrame, loss.firstFrame + *loss.frames - 1, loss.cause);
}

Error salvageVerdict(const std::vector<Loss>& losses) {
  const bool damaged = std::ranges::find(losses, ErrorKind::kDamaged, &Loss::kind) != losses.end();
  return damaged ? Error(ErrorKind::kDamaged, "the file is damaged")
                 : Error(ErrorKind::kUnfinished, "the file is unfinished");
}

void reportSalvage(std::vector<Loss> losses, std::vector<std::string>& warnings) {
  if (losses.empty()) return;
  std::ranges::sort(losses, {}, [](const Loss& loss) { return std::pair(loss.firstFrame, loss.offset); });
  for (const Loss& loss : losses) warnings.push_back(lossText(loss));
  throw salvageVerdict(losses);
}

}  // namespace rdv
