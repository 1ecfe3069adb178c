// Decodes the .rdv file on its standard input with nothing but the portable core, and prints a hash of each frame as
// RGB. It decodes the file twice: from bytes that are pushed in small pieces, and then backwards by seeking.
// With the argument --rgba it decodes the file once and writes the pixels themselves, which the browser must match.
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "stream/observer.h"
#include "stream/rgb_converter.h"
#include "stream/stream_decoder.h"

namespace rdv {
namespace {

[[noreturn]] void fail(const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  std::exit(3);
}

std::vector<uint8_t> readStandardInput() {
  std::vector<uint8_t> bytes;
  std::array<uint8_t, 4096> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), stdin)) {
    bytes.insert(bytes.end(), block.begin(), block.begin() + count);
  }
  return bytes;
}

std::vector<uint8_t> toRgba(const Frame& frame) {
  const PictureFormat& format = frame.video->format;
  const ptrdiff_t stride = ptrdiff_t{4} * format.width;
  std::vector<uint8_t> rgba(stride * format.height);
  RgbConverter(*frame.video, *findRgbLayout("rgba")).convert(frame.picture, rgba.data(), stride);
  return rgba;
}

void writePixels(std::span<const uint8_t> file) {
  Observer writer(nullptr, [](const Frame& frame) {
    const std::vector<uint8_t> rgba = toRgba(frame);
    std::fwrite(rgba.data(), 1, rgba.size(), stdout);
  });
  StreamDecoder decoder(Tolerance::kStrict);
  decoder.push(file, writer);
  decoder.finish(writer);
}

void printFrame(const Frame& frame) {
  const PictureFormat& format = frame.video->format;
  const std::vector<uint8_t> rgba = toRgba(frame);
  fmt::print("{} {} {}x{} {:016x}\n", frame.number, frame.time.pts, format.width, format.height,
             XXH3_64bits(rgba.data(), rgba.size()));
}

void listFrames(std::span<const uint8_t> file) {
  constexpr size_t kPieceBytes = 333;
  Observer printer(nullptr, printFrame);
  StreamDecoder pushed(Tolerance::kStrict);
  for (size_t at = 0; at < file.size(); at += kPieceBytes) {
    pushed.push(file.subspan(at, std::min(kPieceBytes, file.size() - at)), printer);
  }
  pushed.finish(printer);

  MemorySource source(file);
  StreamDecoder seeking(source, Tolerance::kStrict);
  for (int64_t number = seeking.demuxer().summary().index.frames - 1; number >= 0; --number) {
    seeking.decodeFrames({&number, 1}, printer);
  }
}

}  // namespace
}  // namespace rdv

int main(int argc, char** argv) {
  try {
    const bool pixels = argc > 1 && std::string_view(argv[1]) == "--rgba";
    (pixels ? rdv::writePixels : rdv::listFrames)(rdv::readStandardInput());
  } catch (const std::exception& error) {
    rdv::fail(error);
  }
}
