#include "bench/transfers/transfers.h"

#include <fmt/core.h>

#include <array>
#include <limits>

#include "core/error.h"
#include "core/runtime/parallel.h"
#include "media/pixel/pixel_formats.h"
#include "platform/threads/worker_pool.h"

namespace rdv::bench {
namespace {

struct Configuration {
  const char* name;
  gpu::Overlap overlap;
};

constexpr std::array kSliceCounts{2, 4, 8, 16};
// "serial" must come first, because the others are compared with it.
constexpr std::array kConfigurations{Configuration{"serial", {}}, Configuration{"download", {.download = true}},
                                     Configuration{"upload", {.upload = true}},
                                     Configuration{"both", {.upload = true, .download = true}}};

// Uses a new decoder, so that only a key frame can pass.
bool decodesTo(const Packet& packet, const PictureFormat& format, const Picture& picture) {
  bool same = false;
  try {
    makeDecoder(transferCodec().id, std::nullopt, {format, Delivery::kHost, std::numeric_limits<uint64_t>::max()})
        ->decode({&packet, 1},
                 [&](size_t, const PictureView& view) { same = samePixels(format, view, picture.view()); });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kDamaged) throw;
  }
  return same;
}

RepeatStats cpuSeconds(const TestPicture& image, bool scalar, const TimeBudget& budget) {
  const auto encoder = makeEncoder(transferCodec().id, std::nullopt, {.format = image.format, .scalar = scalar});
  const auto encode = [&](const Picture& picture, const PacketSink& sink) {
    encoder->encode(std::array{InputFrame{.picture = picture.view(), .key = true}}, sink);
  };
  encode(image.picture, [&](const Packet& packet) {
    if (!decodesTo(packet, image.format, image.picture)) {
      throw Error(ErrorKind::kMismatch, "the CPU's packet does not decode to the picture");
    }
  });
  // A blank picture is encoded between the passes, or the encoder would find nothing changed and skip its work.
  const Picture blank(image.format);
  const PacketSink ignore = [](const Packet&) {};
  const auto pass = [&] {
    encode(blank, ignore);
    return secondsFor([&] { encode(image.picture, ignore); });
  };
  return measurePassRate(budget, pass).inverse();
}

TransferRow measureRow(gpu::SliceEncoder& encoder, const Configuration& configuration, const PictureFormat& format,
                       std::span<const Picture> slices, const TimeBudget& budget) {
  TransferRow row{static_cast<int>(slices.size()), configuration.name};
  const auto encode = [&] { return encoder.encode(configuration.overlap); };
  encode();
  row.seconds = measurePassRate(budget, [&] { return secondsFor(encode); }).inverse();
  // The check comes last, because a first call is slow enough to hide a race.
  encoder.clearBuffers();
  const std::span<const Packet> packets = encode();
  for (size_t i = 0; i < slices.size(); ++i) {
    if (packets.size() != slices.size() || !decodesTo(packets[i], format, slices[i])) {
      throw Error(ErrorKind::kMismatch, fmt::format("slice {} of {} does not decode to its pixels with overlap '{}'", i,
                                                    slices.size(), configuration.name));
    }
    row.bytes += packets[i].data.size();
  }
  return row;
}

}  // namespace

const CodecEntry& transferCodec() { return findCodec("dpcm-gr"); }

TransferResult measureTransfers(const TestPicture& image, const TimeBudget& budget,
                                const SliceEncoderMaker& makeSliceEncoder) {
  TransferResult result{.codec = std::string(transferCodec().name),
                        .format = image.format,
                        .rawBytes = rawFrameBytes(image.format),
                        .threads = threadCount()};
  for (const int count : kSliceCounts) {
    const PictureFormat format{image.format.width, image.format.height / count, image.format.layout};
    std::vector<Picture> slices;
    slices.reserve(count);
    for (int i = 0; i < count; ++i) {
      slices.push_back(
          makeTiledPicture(image.format, image.picture.view(), format.width, format.height, i * format.height).picture);
    }
    const auto encoder = makeSliceEncoder(format, slices);
    const size_t serial = result.rows.size();
    for (const Configuration& configuration : kConfigurations) {
      TransferRow& row = result.rows.emplace_back(measureRow(*encoder, configuration, format, slices, budget));
      row.savedShare = 1 - row.seconds.median / result.rows[serial].seconds.median;
    }
  }
  result.simdSeconds = cpuSeconds(image, false, budget);
  const PoolScope oneThread(1);
  result.scalarSeconds = cpuSeconds(image, true, budget);
  return result;
}

}  // namespace rdv::bench
