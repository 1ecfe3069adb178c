#include "player/playback.h"

#include <algorithm>
#include <filesystem>

#include "gpu/codecs.h"
#include "net/client.h"
#include "pipeline/read/rdv_file.h"
#include "platform/files/file_io.h"

namespace rdv::player {

namespace {

bool namesServer(const std::string& path) {
  std::error_code ignored;
  return net::isAddress(path) && !std::filesystem::exists(path, ignored);
}

Descriptor openStream(const std::string& address) {
  Descriptor socket = net::connectTo(net::parseAddress(address));
  net::awaitStream(socket);
  return socket;
}

}  // namespace

Playback::Playback(const std::string& path, const PlaySettings& settings, const RuntimeOptions& resources)
    : spool_(namesServer(path) ? openStream(path) : openRdv(path)),
      indexer_(spool_, resources.maxMemory),
      metadata_(indexer_.reader().metadata()),
      firstVideo_(indexer_.reader().video()),
      transport_(indexer_.frameTable(), cache_, settings),
      prefetcher_(std::in_place, spool_, indexer_.frameTable(), cache_, resources) {
  if (namesServer(path)) transport_.goLive();
}

void Playback::start(CudaIndex device, bool withSound, const Wake& wake) {
  const auto audio = std::ranges::find(metadata_.tracks, TrackKind::kAudio, &Track::kind);
  if (withSound && audio != metadata_.tracks.end()) {
    wish_.track = static_cast<uint32_t>(audio - metadata_.tracks.begin());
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

void Playback::update(Moment now) {
  indexer_.rethrow();
  prefetcher_->rethrow();
  transport_.update(now);
  if (!sound_) return;
  sound_->rethrow();
  wish_.clock = transport_.clock();
  sound_->follow(wish_);
}

const Track* Playback::audioTrack() const { return sound_ ? &metadata_.tracks[wish_.track] : nullptr; }

void Playback::nextAudioTrack() {
  if (!sound_) return;
  do {
    wish_.track = static_cast<uint32_t>((wish_.track + 1) % metadata_.tracks.size());
  } while (metadata_.tracks[wish_.track].kind != TrackKind::kAudio);
}

std::vector<std::string> Playback::takeWarnings() {
  std::vector<std::string> lines;
  for (const Loss& loss : transport_.takeLosses()) {
    const bool unfinished = loss.kind == ErrorKind::kUnfinished;
    lines.push_back(unfinished ? loss.cause : lossText(loss));
    if (!unfinished || !damage_)
      damage_ = Error(loss.kind, unfinished ? "the file is unfinished" : "the file is damaged");
  }
  if (std::optional<std::string> trouble = sound_ ? sound_->takeTrouble() : std::nullopt) lines.push_back(*trouble);
  // A file that seemed abandoned may have been finished since.
  if (damage_ && damage_->kind() == ErrorKind::kUnfinished && !frameTable().extent().unfinished) damage_.reset();
  return lines;
}

void Playback::describeIn(Report& report) {
  const std::shared_ptr<const CachedPicture>& shot = transport_.shot();
  const Progress& progress = transport_.progress();
  report.format = firstVideo_.format;
  report.frames = progress.frames;
  report.duration = toSeconds(frameTable().extent().end, kNanosecond);
  report.rawBytes = rawBytesOf(firstVideo_.format) * progress.frames;
  report.bytes = spool_.size().value_or(0);
  if (!shot || !report.showing) return;
  report.codec = codecName(shot->codec);
  report.device = deviceName(shot->device);
  report.showing->pictures = progress.pictures;
  report.showing->dropped = progress.dropped;
}

}  // namespace rdv::player
