#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "api/rdv.h"
#include "container/reader.h"

namespace rdv::api {

// Gives a file's tags, tracks and track packets in the structures of rdv.h.
class TrackReader {
 public:
  // Borrows both. The source must be able to seek.
  TrackReader(ByteSource& source, const Metadata& metadata);

  // Fills the fields of `info` that concern tags and tracks.
  void describe(rdv_info& info) const;
  [[nodiscard]] const rdv_track& track(int32_t number) const;

  // Returns nothing at the end. Throws ErrorKind::kDamaged once for each stretch that had to be skipped.
  std::optional<rdv_packet> nextPacket();
  void seek(const KeyPoint& key);

 private:
  const rdv_tag* makeTagList(const Tags& tags);
  rdv::Reader& reader();

  ByteSource& source_;
  std::deque<std::vector<rdv_tag>> tagLists_;
  const rdv_tag* tags_;
  const rdv_tag* videoTags_;
  std::vector<rdv_track> tracks_;

  std::optional<rdv::Reader> reader_;  // It is opened when the first packet is asked for.
  size_t lossesSeen_ = 0;
  std::optional<TrackPacket> next_;  // held back until the losses before it have been reported
  TrackPacket current_;
  std::vector<rdv_side_data> currentSideData_;
};

}  // namespace rdv::api
