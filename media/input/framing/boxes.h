// Parses the boxes of MP4 and MOV files (the ISO base media file format, ISO/IEC 14496-12). The MP4 walker reads box
// headers with it, and SourceDemuxer and EditLists read the parts of the "moov" box that FFmpeg does not hand over.

#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "media/input/framing/walker.h"

namespace rdv::framing {

struct BoxHeader {
  std::string_view type;
  uint64_t headerBytes = 0;
  uint64_t size = 0;  // with the header; 0 if the box reaches to the end of the file
};

BoxHeader parseBoxHeader(ByteView box);

// One entry of an edit list.
struct Edit {
  uint64_t duration = 0;  // in ticks of the movie's time scale
  int64_t mediaTime = 0;  // where it starts, in ticks of the track's time scale; -1 if the edit is empty
};

// A view of the "moov" box, which describes the tracks. Tracks are numbered from 0, as FFmpeg's streams are.
class MovieBox {
 public:
  explicit MovieBox(ByteView box);

  [[nodiscard]] uint64_t timeScale() const;  // in ticks a second
  [[nodiscard]] bool fragmented() const;
  // Returns the duration that a fragmented movie states for all its fragments, or 0 if it states none.
  [[nodiscard]] double fragmentedSeconds() const;
  [[nodiscard]] std::vector<Edit> edits(int track) const;
  // Returns the edges outside a video track's clean aperture.
  [[nodiscard]] Crop crop(int track) const;

 private:
  ByteView body_;
};

}  // namespace rdv::framing
