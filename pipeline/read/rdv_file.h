#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "container/reader.h"
#include "platform/files/descriptor.h"

namespace rdv {

// A file, FIFO or standard input ("-"), for reading. Errors do not name it.
Descriptor openRdv(const std::string& path);

// The same as a source, which waits for the writer of a FIFO.
std::unique_ptr<ByteSource> openRdvSource(const std::string& path);

// By its extension, or by the first bytes of a regular file or of standard input, which stay unread. It waits for
// those until `stopping` says yes.
bool looksLikeRdv(const std::string& path, const std::function<bool()>& stopping);

// An open .rdv file, FIFO or standard input ("-").
class RdvFile {
 public:
  // `stopping` is asked while a read waits; once it says yes, the file seems to end. Errors name the file.
  RdvFile(const std::string& path, Tolerance tolerance, std::function<bool()> stopping = {});

  [[nodiscard]] const std::string& name() const { return name_; }  // for messages
  [[nodiscard]] Reader& reader() const { return *reader_; }
  // Nothing for a pipe.
  [[nodiscard]] const std::optional<FileSummary>& survey() const { return survey_; }

  // Copies all of a pipe, from its first byte, to a temporary file that lasts as long as this object, and returns a
  // path to that. The reader must not have been used, and cannot be afterwards.
  std::string spool();

 private:
  std::string name_;
  std::vector<uint8_t> start_;  // what opening has taken from a pipe
  Descriptor spooled_;
  std::unique_ptr<ByteSource> source_;
  std::unique_ptr<Reader> reader_;
  std::optional<FileSummary> survey_;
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
