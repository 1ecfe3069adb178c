#include "pipeline/read/rdv_file.h"

#include <utility>

#include "core/error_handling.h"
#include "core/signature.h"
#include "platform/files/file_io.h"
#include "platform/files/output_file.h"
#include "platform/files/temporary_file.h"
#include "platform/text.h"

namespace rdv {
namespace {

// Reads a file, a FIFO or standard input, which seems to end once `stopping` returns true.
class StoppableSource final : public ByteSource {
 public:
  // `prefix` is what has already been taken from the start of a pipe.
  StoppableSource(const std::string& path, std::function<bool()> stopping, std::vector<uint8_t> prefix = {})
      : descriptor_(openRdv(path)),
        file_(descriptor_.get()),
        stopping_(std::move(stopping)),
        prefix_(std::move(prefix)),
        pipe_(!file_.size()) {}

  size_t read(uint64_t offset, std::span<uint8_t> into) override {
    size_t count = MemorySource(prefix_).read(offset, into);
    if (count == 0 && awaitBytes()) count = file_.read(offset, into);
    if (copy != nullptr) copy->insert(copy->end(), into.begin(), into.begin() + static_cast<ptrdiff_t>(count));
    return count;
  }

  [[nodiscard]] std::optional<uint64_t> size() const override { return file_.size(); }

  std::vector<uint8_t>* copy = nullptr;  // If it is set, it also gets all that is read.

 private:
  [[nodiscard]] bool awaitBytes() const {
    return pipe_ ? awaitReadable(descriptor_.get(), stopping_) : !stopping_ || !stopping_();
  }

  Descriptor descriptor_;
  FileSource file_;
  std::function<bool()> stopping_;
  std::vector<uint8_t> prefix_;
  bool pipe_;
};

// Returns whether the source starts with the signature. It stops at the first byte that differs, and appends all that
// it reads to `start`.
bool readSignature(ByteSource& source, std::vector<uint8_t>& start) {
  for (const uint8_t expected : kSignature) {
    uint8_t byte = 0;
    if (source.read(start.size(), {&byte, 1}) == 0 || start.emplace_back(byte) != expected) return false;
  }
  return true;
}

}  // namespace

std::unique_ptr<ByteSource> openRdvSource(const std::string& path) {
  return std::make_unique<StoppableSource>(path, nullptr);
}

bool isRdvFile(const std::string& path) {
  if (fileExtension(path) == ".rdv") return true;
  if (isStream(path)) return false;  // Opening and closing a FIFO would end its writer.
  try {
    std::vector<uint8_t> start;
    return readSignature(*openRdvSource(path), start);
  } catch (const Error&) {
    return false;
  }
}

bool standardInputIsRdv(const std::function<bool()>& stopping, std::vector<uint8_t>& taken) {
  StoppableSource source("-", stopping);
  return readSignature(source, taken);
}

RdvFile::RdvFile(const std::string& path, Tolerance tolerance, std::function<bool()> stopping,
                 std::vector<uint8_t> prefix)
    : name_(inputName(path)) {
  inFile(name_, [&] {
    auto source = std::make_unique<StoppableSource>(path, std::move(stopping), std::move(prefix));
    source->copy = source->size() ? nullptr : &start_;
    decoder_ = std::make_unique<StreamDecoder>(*source, tolerance);
    source->copy = nullptr;
    source_ = std::move(source);
    if (reader().seekable()) summary_ = &decoder_->demuxer().summary();
  });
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

}  // namespace rdv
