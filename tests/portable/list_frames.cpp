// Decodes the .rdv file on its standard input with nothing but the portable core, and prints a hash of each frame as
// RGB. It decodes the file twice: from bytes that are pushed in small pieces, and then backwards by seeking.
#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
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

void printFrame(const Frame& frame) {
  const PictureFormat& format = frame.video->format;
  const ptrdiff_t stride = ptrdiff_t{4} * format.width;
  std::vector<uint8_t> rgba(stride * format.height);
  RgbConverter(*frame.video, *findRgbLayout("rgba")).convert(frame.picture, rgba.data(), stride);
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

#ifdef __wasm__
// WebAssembly's C++ library cannot unwind the stack, so the first exception ends the program.
// NOLINTBEGIN(readability-identifier-naming): the C++ ABI gives these names
extern "C" void* __cxa_allocate_exception(size_t bytes) { return std::malloc(bytes); }
extern "C" void __cxa_throw(void* thrown, void* /*type*/, void* (* /*destroy*/)(void*)) {
  rdv::fail(*static_cast<const std::exception*>(thrown));
}
// NOLINTEND(readability-identifier-naming)
#endif

int main() {
  try {
    rdv::listFrames(rdv::readStandardInput());
  } catch (const std::exception& error) {
    rdv::fail(error);
  }
}
