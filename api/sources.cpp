#include "api/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "api/arguments.h"
#include "core/error_handling.h"
#include "platform/files/file_io.h"
#include "platform/text.h"

namespace rdv::api {
namespace {

class OwnedFileSource final : public ByteSource {
 public:
  explicit OwnedFileSource(const std::string& path) : descriptor_(openRdv(path)), file_(descriptor_.get()) {
    if (!file_.size()) throw Error(ErrorKind::kFailed, "frames cannot be read by number from a pipe");
  }

  size_t read(uint64_t offset, std::span<uint8_t> into) override { return file_.read(offset, into); }
  [[nodiscard]] std::optional<uint64_t> size() const override { return file_.size(); }

 private:
  Descriptor descriptor_;
  FileSource file_;
};

class CallbackSource final : public ByteSource {
 public:
  CallbackSource(rdv_read_callback callback, void* user, uint64_t size) : read_(callback), user_(user), size_(size) {}

  size_t read(uint64_t offset, std::span<uint8_t> into) override {
    const size_t wanted = std::min<uint64_t>(into.size(), size_ - std::min(offset, size_));
    if (wanted == 0) return 0;
    const int64_t count = read_(user_, static_cast<int64_t>(offset), into.data(), wanted);
    if (count < 0 || std::cmp_greater(count, wanted)) {
      throw Error(ErrorKind::kFailed,
                  fmt::format("cannot read: the callback returned {} for {} bytes at {}", count, wanted, offset));
    }
    return count;
  }

  [[nodiscard]] std::optional<uint64_t> size() const override { return size_; }

 private:
  rdv_read_callback read_;
  void* user_;
  uint64_t size_;
};

}  // namespace

std::unique_ptr<ByteSource> openFileSource(const std::string& path) {
  return inFile(inputName(path), [&] { return std::make_unique<OwnedFileSource>(path); });
}

std::unique_ptr<ByteSource> openMemorySource(const void* bytes, size_t size) {
  require(bytes != nullptr || size == 0, "an argument is NULL");
  return std::make_unique<MemorySource>(std::span(static_cast<const uint8_t*>(bytes), size));
}

std::unique_ptr<ByteSource> openCallbackSource(rdv_read_callback read, void* user, int64_t size) {
  require(read != nullptr, "an argument is NULL");
  require(size >= 0, "the size is negative");
  return std::make_unique<CallbackSource>(read, user, size);
}

}  // namespace rdv::api
