#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/files/descriptor.h"
#include "stream/stream_decoder.h"

// Recognises and opens .rdv files by path, including pipes, for RdvInput and for the jobs that copy packets without
// decoding them.
namespace rdv {

// Opens a file, a FIFO or standard input ("-") as a source that waits for a FIFO's writer. Errors do not name it.
std::unique_ptr<ByteSource> openRdvSource(const std::string& path);

// Returns whether the path ends in ".rdv", or is a regular file that starts with the signature.
bool isRdvFile(const std::string& path);
// Returns whether a pipe on standard input starts with the signature. It waits for the bytes until `stopping` returns
// true. The bytes that it consumes go to `taken`, and must be handed to whoever reads the rest.
bool standardInputIsRdv(const std::function<bool()>& stopping, std::vector<uint8_t>& taken);

// Holds an open .rdv file, FIFO or standard input ("-"), with the StreamDecoder that reads it.
class RdvFile {
 public:
  // Each read calls `stopping`, and the file seems to end once that returns true. `prefix` holds the bytes that have
  // already been taken from a pipe. Errors name the file.
  RdvFile(const std::string& path, Tolerance tolerance, std::function<bool()> stopping = {},
          std::vector<uint8_t> prefix = {});

  [[nodiscard]] const std::string& name() const { return name_; }  // for messages
  [[nodiscard]] StreamDecoder& decoder() const { return *decoder_; }
  [[nodiscard]] Reader& reader() const { return decoder_->demuxer().reader(); }
  // Returns the file's index and state, or null for a pipe.
  [[nodiscard]] const FileSummary* summary() const { return summary_; }

  // Copies all of a pipe, from its first byte, to a temporary file that lasts as long as this object, and returns a
  // path to that. The reader must not have been used, and cannot be afterwards.
  std::string spool();

 private:
  std::string name_;
  std::vector<uint8_t> start_;  // the bytes that opening has consumed from a pipe
  Descriptor spooled_;
  std::unique_ptr<ByteSource> source_;
  std::unique_ptr<StreamDecoder> decoder_;
  const FileSummary* summary_ = nullptr;
};

// Copies a pipe into a temporary file. `start` holds the bytes that have already been taken from it.
Descriptor copyToTemporaryFile(ByteSource& pipe, std::span<const uint8_t> start = {});

}  // namespace rdv
