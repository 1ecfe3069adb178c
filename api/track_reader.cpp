#include "api/track_reader.h"

#include <fmt/core.h>

#include <utility>

namespace rdv::api {

TrackReader::TrackReader(ByteSource& source, const Metadata& metadata)
    : source_(source), tags_(makeTagList(metadata.tags)), videoTags_(makeTagList(metadata.videoTags)) {
  for (const Track& track : metadata.tracks) {
    tracks_.push_back({.struct_size = sizeof(rdv_track),
                       .kind = static_cast<int32_t>(track.kind),
                       .codec = track.codec.c_str(),
                       .tick = toSeconds(1, track.timeBase),
                       .setup = track.setup.data(),
                       .setup_size = track.setup.size(),
                       .parameters = makeTagList(track.parameters),
                       .tags = makeTagList(track.tags)});
  }
}

const rdv_tag* TrackReader::makeTagList(const Tags& tags) {
  std::vector<rdv_tag>& list = tagLists_.emplace_back();
  for (const auto& [name, value] : tags) list.push_back({name.c_str(), value.c_str()});
  list.push_back({});
  return list.data();
}

void TrackReader::describe(rdv_info& info) const {
  info.tags = tags_;
  info.video_tags = videoTags_;
  info.tracks = static_cast<int32_t>(tracks_.size());
}

const rdv_track& TrackReader::track(int32_t number) const {
  if (number < 0 || number >= std::ssize(tracks_)) {
    throw Error(ErrorKind::kUsage, fmt::format("has no track {}; it has {}, counted from 0", number, tracks_.size()));
  }
  return tracks_[number];
}

rdv::Reader& TrackReader::reader() { return reader_ ? *reader_ : reader_.emplace(source_, Tolerance::kSalvage); }

std::optional<rdv_packet> TrackReader::nextPacket() {
  while (!next_ && !tracks_.empty()) {
    std::optional<Record> record = reader().next();
    if (!record) break;
    if (auto* packet = std::get_if<TrackPacket>(&*record)) next_ = std::move(*packet);
  }
  while (reader_ && lossesSeen_ < reader_->losses().size()) {
    const Loss& loss = reader_->losses()[lossesSeen_++];
    if (!loss.nothingLost) throw Error(loss.kind, loss.cause).atFrame(loss.firstFrame);
  }
  if (!next_) return std::nullopt;

  current_ = *std::exchange(next_, std::nullopt);
  currentSideData_.clear();
  for (const auto& [name, bytes] : current_.sideData)
    currentSideData_.push_back({name.c_str(), bytes.data(), bytes.size()});
  currentSideData_.push_back({});
  return rdv_packet{
      .struct_size = sizeof(rdv_packet),
      .track = static_cast<int32_t>(current_.track),
      .flags = static_cast<uint32_t>((current_.key ? RDV_PACKET_KEY : 0) | (current_.discard ? RDV_PACKET_DISCARD : 0)),
      .time = current_.pts.value_or(RDV_NO_TIME),
      .decode_time = current_.dts.value_or(RDV_NO_TIME),
      .duration = current_.duration,
      .data = current_.data.data(),
      .size = current_.data.size(),
      .side_data = currentSideData_.data()};
}

void TrackReader::seek(const KeyPoint& key) {
  next_.reset();
  lossesSeen_ = 0;
  reader_.reset();
  // The start needs no seek, which would skip the packets that lie before the first undamaged key frame.
  if (key.frame == 0) return;
  lossesSeen_ = reader().losses().size();
  reader().seek(key);
}

}  // namespace rdv::api
