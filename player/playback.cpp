#include "player/playback.h"

#include <algorithm>

#include "gpu/codecs.h"
#include "net/client.h"
#include "pipeline/read/losses.h"
#include "pipeline/read/rdv_file.h"
#include "platform/files/file_io.h"
#include "platform/files/file_status.h"

namespace rdv::player {

namespace {

// A file whose name looks like an address wins over the address.
bool namesServer(const std::string& path) { return net::isAddress(path) && !isNameTaken(path); }

Descriptor openStream(const std::string& address) {
  Descriptor socket = net::connectTo(net::parseAddress(address));
  net::awaitStream(socket);
  return socket;
}

// Following links turns /dev/stdin and /dev/fd/N into a name that another process can use, if the file has one.
std::optional<std::string> fileBehind(const std::string& path, const SpooledSource& spool) {
  if (spool.piped()) return std::nullopt;
  const std::string file = canonicalPath(path == "-" ? "/dev/stdin" : path);
  return isNameTaken(file) && !file.starts_with("/dev/stdin") && !file.starts_with("/dev/fd/") ? std::optional(file)
                                                                                               : std::nullopt;
}

}  // namespace

Playback::Playback(const std::string& path, const PlaySettings& settings, const RuntimeOptions& options)
    : spool_(namesServer(path) ? openStream(path) : openRdv(path)),
      indexer_(spool_, options.maxMemory),
      metadata_(indexer_.reader().metadata()),
      firstVideo_(indexer_.reader().video()),
      firstCodec_(indexer_.reader().codec()),
      file_(fileBehind(path, spool_)),
      startedLive_(namesServer(path) || (!spool_.piped() && !spool_.settled())),
      transport_(indexer_.frameTable(), cache_, settings),
      prefetcher_(std::in_place, spool_, indexer_.frameTable(), cache_, options) {
  if (namesServer(path)) transport_.goLive();
  const auto audio = std::ranges::find(metadata_.tracks, TrackKind::kAudio, &Track::kind);
  soundSettings_.track = static_cast<uint32_t>(audio - metadata_.tracks.begin());
}

void Playback::start(CudaIndex device, bool withSound, const WakeCallback& wake) {
  if (withSound && audioTrackIndex()) {
    sound_.emplace(spool_, indexer_.frameTable());
    sound_->start(wake);
    transport_.waitForSound();
  }
  indexer_.start(wake);
  prefetcher_->start(device, wake);
}

void Playback::stop() {
  sound_.reset();
  prefetcher_.reset();
  indexer_.stop();
}

void Playback::update(TimePoint now) {
  indexer_.rethrow();
  prefetcher_->rethrow();
  transport_.update(now);
  if (!sound_) return;
  sound_->rethrow();
  soundSettings_.clock = transport_.clock();
  sound_->follow(soundSettings_);
}

const Track* Playback::audioTrack() const { return sound_ ? &metadata_.tracks[soundSettings_.track] : nullptr; }

std::optional<uint32_t> Playback::audioTrackIndex() const {
  return soundSettings_.track < metadata_.tracks.size() ? std::optional(soundSettings_.track) : std::nullopt;
}

void Playback::nextAudioTrack() {
  if (!sound_) return;
  do {
    soundSettings_.track = static_cast<uint32_t>((soundSettings_.track + 1) % metadata_.tracks.size());
  } while (metadata_.tracks[soundSettings_.track].kind != TrackKind::kAudio);
}

std::vector<std::string> Playback::takeWarnings() {
  std::vector<std::string> lines;
  for (const Loss& loss : transport_.takeLosses()) {
    const bool unfinished = loss.kind == ErrorKind::kUnfinished;
    lines.push_back(unfinished ? loss.cause : describeLoss(loss));
    if (!unfinished || !damage_)
      damage_ = Error(loss.kind, unfinished ? "the file is unfinished" : "the file is damaged");
  }
  if (std::optional<std::string> failure = sound_ ? sound_->takeFailure() : std::nullopt) lines.push_back(*failure);
  // A file that seemed abandoned may have been finished since.
  if (damage_ && damage_->kind() == ErrorKind::kUnfinished && !frameTable().extent().unfinished) damage_.reset();
  return lines;
}

void Playback::fillReport(Report& report) {
  const std::shared_ptr<const CachedPicture>& picture = transport_.picture();
  const Progress& progress = transport_.progress();
  report.format = firstVideo_.format;
  report.frames = progress.frames;
  report.duration = toSeconds(frameTable().extent().end, kNanosecondTimeBase);
  report.rawBytes = rawBytesPerFrame(firstVideo_.format) * progress.frames;
  report.bytes = spool_.size().value_or(0);
  if (!picture || !report.playbackStats) return;
  report.codec = codecName(picture->codec);
  report.device = deviceName(picture->device);
  report.playbackStats->pictures = progress.pictures;
  report.playbackStats->dropped = progress.dropped;
}

}  // namespace rdv::player
