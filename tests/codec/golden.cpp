#include "tests/codec/golden.h"

#include <xxhash.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "container/reader.h"
#include "tests/codec/reference_adapter.h"

namespace rdv::test {
namespace {

// What a golden file must hold.
struct GoldenFile {
  CodecId codec;
  std::string_view name;
  size_t bytes;
  size_t frames;
  uint64_t pixels;  // what hashPixels gives for the reference decoder's pictures
};

using enum CodecId;

// Never change a line. If one fails, files that users have made no longer decode.
constexpr auto kGoldenFiles = std::to_array<GoldenFile>({
    {kArchive, "archive-bands.rdv", 60605, 2, 0x260CE74A490F9718},
    {kArchive, "archive-bgr0.rdv", 2207, 8, 0xDCDAF1B511AF8E8E},
    {kArchive, "archive-bgra.rdv", 3730, 8, 0x7AC6DEDED4CE980C},
    {kArchive, "archive-pal8.rdv", 1348, 8, 0x382BD37D5E4751D4},
    {kArchive, "archive-photo.rdv", 6424, 3, 0xADF60A6526981FA8},
    {kArchive, "archive-rgb48le.rdv", 4846, 8, 0xA76771D7B6FBC9F1},
    {kArchive, "archive-rgb565le.rdv", 4737, 8, 0x19829C7803B4AE07},
    {kArchive, "archive-stored.rdv", 4992, 2, 0x8941F153860E5331},
    {kArchive, "archive-yuv420p10le.rdv", 4629, 8, 0x29E540121FF75262},
    {kDiffIndex, "diff-index-bgr0.rdv", 9530, 6, 0x8CDFF7401F5E5EA4},
    {kDiffIndex, "diff-index-rgb565le.rdv", 11613, 6, 0xFD52BE195FA14D2A},
    {kDiffIndex, "diff-index-yuv420p10le.rdv", 11250, 6, 0x8E927D030AE90B66},
    {kDiffIndex, "diff-index-yuva420p.rdv", 12146, 6, 0x607B28CFA399D0E9},
    {kDpcmGr, "dpcm-gr-bgr0.rdv", 16268, 6, 0x8CDFF7401F5E5EA4},
    {kDpcmGr, "dpcm-gr-rgb565le.rdv", 15812, 6, 0xFD52BE195FA14D2A},
    {kDpcmGr, "dpcm-gr-yuv420p10le.rdv", 10667, 6, 0x8E927D030AE90B66},
    {kDpcmGr, "dpcm-gr-yuva420p.rdv", 13628, 6, 0x607B28CFA399D0E9},
    {kRle, "rle-bgr0.rdv", 5493, 6, 0x8CDFF7401F5E5EA4},
    {kRle, "rle-rgb565le.rdv", 19770, 6, 0xFD52BE195FA14D2A},
    {kRle, "rle-yuv420p10le.rdv", 7090, 6, 0x8E927D030AE90B66},
    {kRle, "rle-yuva420p.rdv", 8676, 6, 0x607B28CFA399D0E9},
    {kScreen, "generated-bgra.rdv", 25929, 14, 0x4989F223BA48C59B},
    {kScreen, "generated-gray.rdv", 24881, 8, 0x09E16EE3A2D64A9A},
    {kScreen, "generated-pal8.rdv", 23547, 12, 0xF3F5EF4002EFCFD9},
    {kScreen, "generated-rgb48le.rdv", 25021, 9, 0xBC38B7654F86C627},
    {kScreen, "generated-rgb565le.rdv", 24353, 14, 0x8C55A626F0EC8C76},
    {kScreen, "generated-x2rgb10le.rdv", 25058, 14, 0x6DA9BE3307789AB7},
    {kScreen, "generated-yuv420p10le.rdv", 23662, 12, 0xC5B0BD943CB97F43},
    {kScreen, "generated-yuva420p.rdv", 18242, 12, 0xFA813CB23CA71DED},
    {kRdvideo, "rdvideo-bgr0.rdv", 6645, 6, 0x8CDFF7401F5E5EA4},
    {kRdvideo, "rdvideo-rgb565le.rdv", 6666, 6, 0xFD52BE195FA14D2A},
    {kRdvideo, "rdvideo-yuv420p10le.rdv", 5239, 6, 0x8E927D030AE90B66},
    {kRdvideo, "rdvideo-yuva420p.rdv", 3784, 6, 0x607B28CFA399D0E9},
    {kScreen, "screen-bgr0.rdv", 3613, 8, 0xDCDAF1B511AF8E8E},
    {kScreen, "screen-bgra.rdv", 11360, 8, 0x7AC6DEDED4CE980C},
    {kScreen, "screen-gray.rdv", 3102, 8, 0x6652B3017215272C},
    {kScreen, "screen-pal8.rdv", 2334, 8, 0x382BD37D5E4751D4},
    {kScreen, "screen-resized.rdv", 4752, 21, 0x1FDF2FFD465CC2C0},
    {kScreen, "screen-rgb48le.rdv", 7818, 8, 0xA76771D7B6FBC9F1},
    {kScreen, "screen-rgb565le.rdv", 14240, 8, 0x19829C7803B4AE07},
    {kScreen, "screen-x2rgb10le.rdv", 6996, 8, 0x84628DCFE3DA5D8D},
    {kScreen, "screen-yuv420p.rdv", 5538, 8, 0xD1D8206243C3C739},
    {kScreen, "screen-yuv420p10le.rdv", 6850, 8, 0x29E540121FF75262},
    {kScreen, "screen-yuv444p.rdv", 3490, 8, 0xAAA2875911847467},
    {kScreen, "screen-yuva420p.rdv", 11101, 8, 0x7C37E112609A165E},
});

// The packets of one picture format.
struct Part {
  PictureFormat format;
  Packets packets;
};

std::vector<Part> readParts(const GoldenFile& golden) {
  std::ifstream file(std::filesystem::path("testdata/golden") / golden.name, std::ios::binary);
  const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  EXPECT_EQ(bytes.size(), golden.bytes);
  MemorySource source(bytes);
  Reader reader(source);
  std::vector<Part> parts;
  while (const std::optional<Record> record = reader.next()) {
    const auto& frame = std::get<StoredFrame>(*record);
    const Packet& packet = frame.packet;
    EXPECT_EQ(reader.codec(), golden.codec);
    if (frame.newDescription) parts.push_back({reader.video().format});
    parts.back().packets.push_back({packet.kind, packet.digest, {packet.data.begin(), packet.data.end()}});
  }
  return parts;
}

// Hashes each row of each plane of each frame in turn, seeded with the hash so far.
uint64_t hashPixels(const Clip& clip, uint64_t hash) {
  for (const Picture& picture : clip.frames) {
    for (int plane = 0; plane < clip.format.planes(); ++plane) {
      for (int y = 0; y < clip.format.planeHeight(plane); ++y) {
        hash = XXH3_64bits_withSeed(picture.view().row(plane, y), clip.format.rowBytes(plane), hash);
      }
    }
  }
  return hash;
}

void expectGoldenPixels(CodecId codec, const std::function<Clip(const Part&)>& decode) {
  int files = 0;
  for (const GoldenFile& golden : kGoldenFiles) {
    if (golden.codec != codec) continue;
    SCOPED_TRACE(golden.name);
    size_t frames = 0;
    uint64_t pixels = 0;
    for (const Part& part : readParts(golden)) {
      const Clip clip = decode(part);
      frames += clip.frames.size();
      pixels = hashPixels(clip, pixels);
    }
    EXPECT_EQ(frames, golden.frames);
    EXPECT_EQ(pixels, golden.pixels);
    ++files;
  }
  EXPECT_GT(files, 0);
}

Clip decodePart(const Backend& backend, const Part& part) {
  Clip clip{part.format};
  backend.decoder(part.format)->decode(viewsOf(part.packets), [&](size_t, const PictureView& picture) {
    copyPixels(part.format, picture, clip.addFrame());
  });
  return clip;
}

}  // namespace

void expectGoldenFilesDecode(const Backend& backend) {
  expectGoldenPixels(backend.codec, [&](const Part& part) { return decodePart(backend, part); });
}

void expectReferenceDecodesGoldenFiles(CodecId codec) {
  expectGoldenPixels(codec, [&](const Part& part) {
    Clip clip{part.format};
    ReferenceDecoder reference(codec, part.format);
    for (const Packet& packet : viewsOf(part.packets)) {
      EXPECT_EQ(reference.decode(packet), std::nullopt);
      EXPECT_EQ(reference.digest, packet.digest);
      appendPicture(clip, reference.picture);
    }
    return clip;
  });
}

void expectGoldenPacketsAreMadeAgain(const Backend& backend) {
  expectGoldenPixels(backend.codec, [&](const Part& part) {
    Clip clip = decodePart(backend, part);
    EXPECT_EQ(encodeAll(backend, clip), part.packets);
    return clip;
  });
}

}  // namespace rdv::test
