#pragma once

#include <cstdint>
#include <vector>

#include "core/stream.h"

// Matroska, as FFmpeg writes it, has no place for data tracks, for most side data, or for a few tags. An export wraps
// them in what it does have: text tracks, tags, an attachment and block additions. A source unwraps them again, so that
// they come back exactly. docs/media.md describes the forms.
namespace rdv::matroska {

// Data tracks become text tracks in their places. An ICC profile becomes a further attachment, after all tracks.
Metadata wrap(Metadata metadata);
// Undoes that in place. The tracks keep their numbers, but for the profile's, which is the last.
void unwrap(Metadata& metadata);

// For the packets of a data track.
TrackPacket wrap(const TrackPacket& packet);
void unwrap(TrackPacket& packet);

// Returns the side data of a video packet that carries this side data of its frame.
SideData wrap(const SideData& frameSideData);
// Replaces such a block addition by what it carries.
void unwrap(SideData& packetSideData);

}  // namespace rdv::matroska
