// Converts FFmpeg's side data to the named blobs of docs/format/side-data.md, for inputs, and back, for exports. Side
// data that only says how a source was compressed is left out. Every other type is kept, even one that this code does
// not know.

#pragma once

#include <string_view>

#include "core/stream.h"
#include "media/ffmpeg/av.h"

namespace rdv {

SideData sideDataOf(const AVStream& stream);
SideData sideDataOf(const AVPacket& packet);
// The result includes the frame's tags, such as those of EXIF.
SideData sideDataOf(const AVFrame& frame);

// These add the entries for which this FFmpeg has a type, and skip the others.
void addSideData(AVStream& stream, const SideData& sideData);
void addSideData(AVPacket& packet, const SideData& sideData);
// Adds only the ICC profile, which is what an image encoder can store.
void addSideData(AVFrame& frame, const SideData& sideData);

// Returns whether side data of this name, such as an ICC profile, applies to the whole stream even if it comes with a
// frame.
bool describesStream(std::string_view name);

}  // namespace rdv
