#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "platform/files/descriptor.h"
#include "platform/files/file_io.h"

namespace rdv::player {

// The bytes of a recording, which several threads read at once and which may still grow. A pipe is copied to an unnamed
// temporary file, so that it can be sought like any other.
class SpooledSource final : public ByteSource {
 public:
  explicit SpooledSource(Descriptor input);

  // Never waits for more bytes. Several threads share a large read.
  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override { return file_.size(); }

  // The rest is for one thread.
  [[nodiscard]] bool piped() const { return static_cast<bool>(copy_); }
  // Copies what comes through the pipe within that time. False at its end.
  bool fetch(std::chrono::milliseconds patience);
  // Frees the disk space of a pipe's bytes before this offset.
  void forgetBefore(uint64_t offset);
  // Whether a file's writer seems to be gone: it holds no lock and has not written for a while.
  [[nodiscard]] bool settled() const;

 private:
  Descriptor input_;
  Descriptor copy_;
  FileSource file_;
  std::vector<uint8_t> buffer_;
  uint64_t forgotten_ = 0;
};

}  // namespace rdv::player
