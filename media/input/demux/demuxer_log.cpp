#include "media/input/demux/demuxer_log.h"

#include <charconv>
#include <filesystem>

#include "core/error.h"
#include "media/input/demux/input_file.h"
#include "media/input/demux/input_format.h"

namespace rdv {
namespace {

// Returns whether FFmpeg's flag for a corrupt packet is reported as damage. A transport stream also sets it at the
// joint of two complete files, and a playlist passes on the flags of its files. AVI and raw frames have checks of their
// own, in the scanner and in SourceDemuxer.
bool trustsCorruptFlag(const AVInputFormat& format) {
  const std::string_view name = format.name;
  return name != "mpegts" && name != "avi" && name != "rawvideo" && !isPlaylist(format);
}

}  // namespace

void DemuxerLog::onMessage(const AVFormatContext& container, int level, std::string_view line) {
  constexpr std::string_view kOpening = "Opening '";
  // The GIF demuxer also logs this for harmless bytes after the trailer. The scanner checks everything up to there.
  if (line == "invalid block label" || ignoring_) return;
  if (level <= AV_LOG_ERROR) {
    errors_->report(std::string(line));
  } else if (line.starts_with("Packet corrupt") && container.iformat != nullptr) {
    if (trustsCorruptFlag(*container.iformat)) errors_->report("a packet is cut short or corrupt");
  } else if (line.starts_with("PES packet size mismatch") || line.starts_with("Packet had TEI flag set")) {
    errors_->report("a packet of the transport stream is cut short or corrupt");
  } else if (line.starts_with("Failed to open segment") || line.starts_with("Failed to open fragment")) {
    errors_->report("a segment of the playlist cannot be opened");
  } else if (checksOpenedFiles_ && line.starts_with(kOpening)) {
    checkFile(line.substr(kOpening.size(), line.rfind('\'') - kOpening.size()));
  }
}

// FFmpeg's message is "Picture size WxH is invalid".
void DemuxerLog::onInvalidSize(std::string_view line) {
  constexpr std::string_view kStart = "Picture size ";
  if (!line.starts_with(kStart)) return;
  const char* end = line.data() + line.size();
  const char* cross = std::from_chars(line.data() + kStart.size(), end, refusedWidth_).ptr;
  if (cross != end) std::from_chars(cross + 1, end, refusedHeight_);
}

void DemuxerLog::throwIfPictureRefused() const {
  if (refusedWidth_ > 0 && refusedHeight_ > 0) throw pictureTooLarge(refusedWidth_, refusedHeight_);
}

void DemuxerLog::checkFile(std::string_view url) {
  // The only other protocol that is allowed is "crypto", and an encrypted file cannot be scanned.
  constexpr std::string_view kProtocol = "file:";
  if (!url.starts_with(kProtocol)) return;
  const std::string path(url.substr(kProtocol.size()));
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  // Scanning standard input, a FIFO or a device would take bytes away from FFmpeg.
  if (path == "-" || std::filesystem::is_other(status) || !checkedFiles_.insert(path).second) return;
  try {
    InputFile file(path, {});
    if (const std::optional<std::string> damage = file.findDamage()) errors_->report(path + ": " + *damage);
  } catch (Error& error) {
    errors_->report(error.inFile(path).what());
  }
}

}  // namespace rdv
