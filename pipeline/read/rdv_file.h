#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/files/descriptor.h"
#include "stream/stream_decoder.h"

namespace rdv {

// Opens a file, a FIFO or standard input ("-") as a source that waits for a FIFO's writer. Errors do not name it.
std::unique_ptr<ByteSource> openRdvSource(const std::string& path);

// Tells an .rdv file by its extension, or a regular one also by its signature.
bool isRdvFile(const std::string& path);
// Tells one that comes through a pipe by its signature, for which it waits until `stopping` says yes. The bytes that it
// reads go to `taken`, and must be handed to whoever reads the rest.
bool standardInputIsRdv(const std::function<bool()>& stopping, std::vector<uint8_t>& taken);

// An open .rdv file, FIFO or standard input ("-").
class RdvFile {
 public:
  // `stopping` is asked while a read waits; once it says yes, the file seems to end. Errors name the file.
  RdvFile(const std::string& path, Tolerance tolerance, std::function<bool()> stopping = {},
          std::vector<uint8_t> prefix = {});

  [[nodiscard]] const std::string& name() const { return name_; }  // for messages
  [[nodiscard]] StreamDecoder& decoder() const { return *decoder_; }
  [[nodiscard]] Reader& reader() const { return decoder_->demuxer().reader(); }
  // Returns null for a pipe.
  [[nodiscard]] const FileSummary* survey() const { return survey_; }

  // Copies all of a pipe, from its first byte, to a temporary file that lasts as long as this object, and returns a
  // path to that. The reader must not have been used, and cannot be afterwards.
  std::string spool();

 private:
  std::string name_;
  std::vector<uint8_t> start_;  // what opening has taken from a pipe
  Descriptor spooled_;
  std::unique_ptr<ByteSource> source_;
  std::unique_ptr<StreamDecoder> decoder_;
  const FileSummary* survey_ = nullptr;
};

// Reads a pipe to its end. `start` is what has been taken from it before.
Descriptor copyToTemporaryFile(ByteSource& pipe, std::span<const uint8_t> start = {});

// Such as "lost frames 10 to 19: CAUSE".
std::string lossText(const Loss& loss);
// Returns the error with which a job ends that has salvaged a file with these losses.
Error salvageVerdict(const std::vector<Loss>& losses);
// Adds such a line for each loss, and throws if there is any.
void reportSalvage(std::vector<Loss> losses, std::vector<std::string>& warnings);

}  // namespace rdv
