#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/stream.h"

// The kinds of file that rdv exports, and what each can hold. The command line picks a kind, and the export job and
// Sink ask here what it supports. docs/media.md has the same table for users.
namespace rdv {

enum class SinkKind : uint8_t { kMkv, kNut, kMov, kAvi, kApng, kPng, kY4m, kRaw, kMp4, kWebm, kGif };

// Says which frame times a container can store.
enum class Timestamps : uint8_t {
  kNone,         // Frames follow each other at a fixed rate.
  kFromZero,     // Only the intervals between frames are stored, so the first frame is at time 0.
  kNonNegative,  // The first frame may come later than time 0.
  kAny,          // Timestamps may also be negative.
};

// Describes one kind of export. Each flag says whether the container can store that thing.
struct SinkTraits {
  SinkKind kind;
  std::string_view extension;
  const char* muxer;  // FFmpeg's name for it
  Timestamps timestamps = Timestamps::kNone;
  bool tracks = false;
  bool chapters = false;
  bool colour = false;  // primaries, transfer function and matrix
  bool range = false;   // colour range and chroma siting
  bool rotation = false;
  bool aspect = false;        // pixel aspect ratio
  bool fields = false;        // field order of interlaced video
  bool furtherVideo = false;  // video streams beside the main one
};

std::span<const SinkTraits> allSinkTraits();
const SinkTraits& traitsOf(SinkKind kind);

// Parses a format's name, or an extension without its dot, in any letter case. An unknown name throws ErrorKind::kUsage
// with a list of the choices.
SinkKind sinkKindNamed(std::string_view name);
// Returns the kind that the path's extension stands for, if any.
std::optional<SinkKind> sinkKindOfPath(const std::string& path);
// Returns the extension without its dot.
std::string_view extensionOf(SinkKind kind);

// Returns whether the kind is MOV or MP4, which share a muxer and most of its limits.
bool isQuickTime(SinkKind kind);
// Returns whether the kind is Matroska or its subset WebM.
bool isMatroska(SinkKind kind);
// Returns whether the kind is one of the lossy ones that browsers play: MP4, WebM and GIF.
bool isForSharing(SinkKind kind);
// Returns the pixel format into which pictures are converted for such a kind, unless the user has named one.
std::string pixelFormatForSharing(SinkKind kind, bool hasAlpha);

// Returns whether the kind can hold any track beside the main video.
bool holdsTracks(SinkKind kind);
// Returns whether the kind stores the intervals between frames.
bool keepsTimes(SinkKind kind);
// Returns whether the first frame may also come later than time 0.
bool keepsStartTime(SinkKind kind);

// Returns whether frames described by `next` cannot follow those described by `first` in one file of this kind. That is
// so if their size or stored pixel format differs, or something that the file states only once, such as its colours.
bool needsNewFile(SinkKind kind, const VideoDescription& first, const VideoDescription& next);

// Returns the pixel format in which this kind stores such pictures. Reading a kRaw export back requires it.
std::string exportedPixelFormat(SinkKind kind, const PictureFormat& format);

}  // namespace rdv
