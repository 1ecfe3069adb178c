// Writes valid inputs from which the fuzzers start: FOLDER/container for container_fuzz, and FOLDER/NAME for codec_fuzz
// with each codec of codec/registry.h.
// usage: seeds FOLDER

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "container/format/chunk.h"
#include "container/writer.h"
#include "tests/codec/backends.h"
#include "tests/support/layouts.h"
#include "tests/support/memory_sink.h"

namespace rdv::test {
namespace {

namespace fs = std::filesystem;
using Seed = std::vector<uint8_t>;

void save(const fs::path& folder, const std::string& name, const Seed& seed) {
  fs::create_directories(folder);
  std::ofstream(folder / name, std::ios::binary) << std::string(seed.begin(), seed.end());
}

void append(Seed& seed, std::initializer_list<size_t> bytes) {
  for (const size_t byte : bytes) seed.push_back(static_cast<uint8_t>(byte));
}

// Writes short clips in the form that codec.cpp reads.
void saveCodecSeeds(const fs::path& folder, const Backend& backend) {
  uint32_t number = 0;
  for (size_t layout = 0; layout < sampleLayouts().size(); ++layout) {
    for (const auto& [width, height] : {std::pair<size_t, size_t>{3, 2}, {33, 21}, {130, 9}, {70, 67}}) {
      const PictureFormat format{static_cast<int>(width), static_cast<int>(height), sampleLayouts()[layout]};
      Seed seed;
      append(seed, {layout, width - 1, height - 1});
      for (const OwnedPacket& packet : encodeAll(backend, randomClip(format, 5, ++number))) {
        append(seed, {static_cast<size_t>(packet.kind), packet.data.size(), packet.data.size() >> 8});
        seed.insert(seed.end(), packet.data.begin(), packet.data.end());
      }
      save(folder, fmt::format("seed-{}", number), seed);
    }
  }
}

// Returns a short file with tags, tracks, a chapter, side data and a change of size. Its packets are never decoded.
Seed smallRecording(const PixelLayout& layout) {
  MemorySink sink;
  const Seed data{1, 2, 3};
  Writer writer(sink, {.tags = {{"title", "a"}},
                       .tracks = {{.codec = "aac"}, {.kind = TrackKind::kAttachment, .setup = data}},
                       .chapters = {{.end = 9}},
                       .wallClock = 1,
                       .videoSideData = {{"b", data}}});
  const FrameExtras extras{std::make_shared<SideData>(SideData{{"c", data}})};
  int64_t time = 0;
  for (const int side : {8, 9}) {
    writer.describe(CodecId::kRle, {.format = {side, side, layout}});
    for (const FrameKind kind : {FrameKind::kKey, FrameKind::kRepeat, FrameKind::kDelta, FrameKind::kRepeat}) {
      time += side;
      writer.writeFrame({kind, 7, std::span(data).first(kind == FrameKind::kRepeat ? 0 : 3)}, {time, 8},
                        kind == FrameKind::kDelta ? extras : FrameExtras());
      writer.writeTrackPacket({.pts = time, .dts = time, .data = data, .sideData = {{"a", data}}});
    }
  }
  writer.finish({.leftOut = {"audio"}});
  return sink.bytes();
}

// Writes both forms that container.cpp reads: the file itself, and its chunks without their checksums.
void saveContainerSeeds(const fs::path& folder) {
  for (const PixelLayout& layout : sampleLayouts()) {
    const Seed file = smallRecording(layout);
    save(folder, "file-" + layout.name, file);
    Seed bodies;
    for (container::Bytes rest = std::span(file).subspan(kSignature.size()); !rest.empty();) {
      const container::ChunkHeader header = container::parseHeader(rest).value();
      append(bodies, {static_cast<size_t>(header.type), header.bodyBytes});
      std::ranges::copy(rest.subspan(header.headerBytes, header.bodyBytes), std::back_inserter(bodies));
      rest = rest.subspan(header.chunkBytes());
    }
    save(folder, "bodies-" + layout.name, bodies);
  }
}

}  // namespace
}  // namespace rdv::test

int main(int argc, char** argv) {
  using namespace rdv::test;  // NOLINT(google-build-using-namespace)
  if (argc != 2) return 2;
  const fs::path root = argv[1];
  saveContainerSeeds(root / "container");
  for (const rdv::CodecEntry& codec : rdv::codecs()) saveCodecSeeds(root / codec.name, onCpu(codec.id));
}
