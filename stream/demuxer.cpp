#include "stream/demuxer.h"

#include <utility>

namespace rdv {

const FileSummary& Demuxer::summary() {
  if (summary_) return *summary_;
  const Index& index = summary_.emplace(reader_.summarise()).index;
  if (!index.keys.empty()) origin_ = toNanoseconds(index.keys.front().pts, index.spans.front().video.timeBase);
  return *summary_;
}

std::optional<Demuxer::Item> Demuxer::next() {
  std::optional<Record> record = reader_.next();
  if (!record) return std::nullopt;
  auto* stored = std::get_if<StoredFrame>(&*record);
  if (stored == nullptr) return std::get<TrackPacket>(std::move(*record));
  return describe(std::move(*stored));
}

std::optional<CodedFrame> Demuxer::skipTo(int64_t number) {
  bool newDescription = false;
  while (std::optional<Record> record = reader_.next()) {
    auto* stored = std::get_if<StoredFrame>(&*record);
    if (stored == nullptr) continue;
    stored->newDescription = newDescription = newDescription || stored->newDescription;
    if (stored->number >= number) return describe(std::move(*stored));
  }
  return std::nullopt;
}

CodedFrame Demuxer::describe(StoredFrame&& stored) {
  if (!video_ || (stored.newDescription && (reader_.video() != *video_ || reader_.codec() != codec_))) {
    video_ = std::make_shared<VideoDescription>(reader_.video());
    codec_ = reader_.codec();
  }
  const Nanoseconds time = toNanoseconds(stored.time.pts, video_->timeBase);
  if (!origin_) origin_ = time;
  return CodedFrame{{.number = stored.number,
                     .video = video_,
                     .time = stored.time,
                     .start = time - *origin_,
                     .wallClock = stored.wallClock,
                     .extras = std::move(stored.extras),
                     .kind = stored.packet.kind,
                     .digest = stored.packet.digest,
                     .bytes = stored.packet.data.size()},
                    codec_,
                    stored.packet};
}

}  // namespace rdv
