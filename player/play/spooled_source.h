// The bytes of the recording that plays, which may still grow. The indexing, decoding and sound threads all read them
// at once. A pipe or a socket is spooled to an unnamed temporary file, so that it can be sought like any file.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "platform/files/descriptor.h"
#include "platform/files/file_io.h"

namespace rdv::player {

class SpooledSource final : public ByteSource {
 public:
  explicit SpooledSource(Descriptor input);

  // Never waits for more bytes. A large read is split among several threads.
  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override { return file_.size(); }

  // Once FrameIndexer's thread has started, only it may call the rest.
  [[nodiscard]] bool piped() const { return static_cast<bool>(spoolFile_); }
  // Appends to the temporary file what the pipe has, waiting up to `timeout` for it. Returns false at the pipe's end.
  bool fetch(std::chrono::milliseconds timeout);
  // Frees the disk space of a pipe's bytes before this offset.
  void forgetBefore(uint64_t offset);
  // Returns whether a file's writer seems to be gone: it holds no lock and has not written for a while.
  [[nodiscard]] bool settled() const;

 private:
  Descriptor input_;
  Descriptor spoolFile_;  // the temporary file, only for a pipe
  FileSource file_;
  std::vector<uint8_t> buffer_;
  uint64_t forgotten_ = 0;  // the last offset given to `forgetBefore`
};

}  // namespace rdv::player
