#pragma once

#include <string_view>

#include "core/stream.h"
#include "media/ffmpeg/av.h"

// Converts FFmpeg's side data to named blobs and back, as in docs/format/side-data.md. Side data that only says how a
// source was compressed is left out; every other type is kept, also one that this code has never heard of.
namespace rdv {

SideData sideDataOf(const AVStream& stream);
SideData sideDataOf(const AVPacket& packet);
// Includes the frame's tags, such as those of EXIF.
SideData sideDataOf(const AVFrame& frame);

// These add the entries for which this FFmpeg has a type, and pass over the others.
void addSideData(AVStream& stream, const SideData& sideData);
void addSideData(AVPacket& packet, const SideData& sideData);
// Adds only what an image encoder can store.
void addSideData(AVFrame& frame, const SideData& sideData);

// Whether side data of this name, such as an ICC profile, describes a whole stream even where one frame brings it.
bool describesStream(std::string_view name);

}  // namespace rdv
