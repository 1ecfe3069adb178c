#pragma once

#include <cstdint>
#include <vector>

#include "core/stream.h"

// Matroska, as FFmpeg writes it, has no place for data tracks, for most side data, or for a few tags. Sink wraps them
// in what Matroska does have: text tracks, tags, an attachment and block additions. The readers in media/input/ unwrap
// them again, so that they come back exactly. docs/media.md describes the forms.
namespace rdv::matroska {

// Turns data tracks into text tracks with the same numbers, and side data into tags. An ICC profile becomes a further
// attachment, after all other tracks.
Metadata wrap(Metadata metadata);
// Undoes `wrap` in place. The profile's attachment is removed; it is the last track, so the others keep their numbers.
void unwrap(Metadata& metadata);

// These convert a packet of a data track to a packet of its text track, and back.
TrackPacket wrap(const TrackPacket& packet);
void unwrap(TrackPacket& packet);

// Returns the side data for a video packet: one block addition that carries all the side data of its frame.
SideData wrap(const SideData& frameSideData);
// Replaces such a block addition with the side data that it carries. Other block additions stay as they are.
void unwrap(SideData& packetSideData);

}  // namespace rdv::matroska
