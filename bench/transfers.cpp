#include "bench/transfers.h"

#include <fmt/core.h>

#include <array>
#include <limits>

#include "core/error.h"
#include "core/parallel.h"
#include "media/pixel/pixel_formats.h"
#include "platform/threads/worker_pool.h"

namespace rdv::bench {
namespace {

struct Configuration {
  const char* name;
  gpu::Overlap overlap;
};

constexpr std::array kSliceCounts{2, 4, 8, 16};
constexpr std::array kConfigurations{Configuration{"serial", {}}, Configuration{"download", {.download = true}},
                                     Configuration{"upload", {.upload = true}},
                                     Configuration{"both", {.upload = true, .download = true}}};

// With a new decoder, so that only a key frame can pass.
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

Spread cpuSeconds(const Still& still, bool scalar, const Budget& budget) {
  const auto encoder = makeEncoder(transferCodec().id, std::nullopt, {.format = still.format, .scalar = scalar});
  const auto encode = [&](const Picture& picture, const PacketSink& sink) {
    encoder->encode(std::array{InputFrame{.picture = picture.view(), .key = true}}, sink);
  };
  encode(still.picture, [&](const Packet& packet) {
    if (!decodesTo(packet, still.format, still.picture)) {
      throw Error(ErrorKind::kMismatch, "the CPU's packet does not decode to the picture");
    }
  });
  // Between two turns goes another picture, or the encoder would find nothing changed and spare itself work.
  const Picture blank(still.format);
  const PacketSink ignore = [](const Packet&) {};
  const auto pass = [&] {
    encode(blank, ignore);
    return secondsFor([&] { encode(still.picture, ignore); });
  };
  return passRate(budget, pass).inverse();
}

TransferRow measureRow(gpu::SliceEncoder& encoder, const Configuration& configuration, const PictureFormat& format,
                       std::span<const Picture> slices, const Budget& budget) {
  TransferRow row{static_cast<int>(slices.size()), configuration.name};
  const auto encode = [&] { return encoder.encode(configuration.overlap); };
  encode();
  row.seconds = passRate(budget, [&] { return secondsFor(encode); }).inverse();
  // The check comes last: a first call is slow enough to hide a race.
  encoder.wipe();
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

TransferResult measureTransfers(const Still& still, const Budget& budget, const SliceEncoderMaker& makeSliceEncoder) {
  TransferResult result{.codec = std::string(transferCodec().name),
                        .format = still.format,
                        .rawBytes = rawFrameBytes(still.format),
                        .threads = threadCount()};
  for (const int count : kSliceCounts) {
    const PictureFormat format{still.format.width, still.format.height / count, still.format.layout};
    std::vector<Picture> slices;
    slices.reserve(count);
    for (int i = 0; i < count; ++i) {
      slices.push_back(
          repeatedStill(still.format, still.picture.view(), format.width, format.height, i * format.height).picture);
    }
    const auto encoder = makeSliceEncoder(format, slices);
    const size_t serial = result.rows.size();
    for (const Configuration& configuration : kConfigurations) {
      TransferRow& row = result.rows.emplace_back(measureRow(*encoder, configuration, format, slices, budget));
      row.saved = 1 - row.seconds.median / result.rows[serial].seconds.median;
    }
  }
  result.simdSeconds = cpuSeconds(still, false, budget);
  const PoolScope oneThread(1);
  result.scalarSeconds = cpuSeconds(still, true, budget);
  return result;
}

}  // namespace rdv::bench
