// Tests the pictures, the report and the check of rdvbench --transfers, with the CPU standing in for the GPU.

#include "bench/transfers/transfers.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "bench/report/json.h"
#include "bench/report/tables.h"
#include "gpu/codecs.h"
#include "tests/support/layouts.h"

namespace rdv::bench {
namespace {

using testing::HasSubstr;

// Stands in for the GPU. If `racy`, it gives the first slice's packet for every slice when uploads overlap.
class CpuSliceEncoder final : public gpu::SliceEncoder {
 public:
  CpuSliceEncoder(const PictureFormat& format, std::span<const Picture> slices, bool racy) : racy_(racy) {
    for (const Picture& slice : slices) {
      makeEncoder(transferCodec().id, std::nullopt, {format})
          ->encode(std::array{InputFrame{slice.view()}}, [&](const Packet& packet) {
            packets_.push_back(
                {packet.kind, packet.digest, bytes_.emplace_back(packet.data.begin(), packet.data.end())});
          });
    }
  }

  static SliceEncoderMaker maker(bool racy) {
    return [racy](const PictureFormat& format, std::span<const Picture> slices) {
      return std::make_unique<CpuSliceEncoder>(format, slices, racy);
    };
  }

  std::span<const Packet> encode(gpu::Overlap overlap) override {
    returned_ = racy_ && overlap.upload ? std::vector(packets_.size(), packets_.front()) : packets_;
    return returned_;
  }
  void clearBuffers() override { returned_.clear(); }

 private:
  bool racy_;
  std::vector<std::vector<uint8_t>> bytes_;
  std::vector<Packet> packets_;
  std::vector<Packet> returned_;
};

TEST(BenchTransfers, RepeatsAPictureFromAnyRow) {
  const PictureFormat format{6, 4, test::layoutNamed("gray")};
  Picture source(format);
  for (int i = 0; i < 24; ++i) source.mutableView().row(0, i / 6)[i % 6] = static_cast<uint8_t>(i);
  const TestPicture window = makeTiledPicture(format, source.view(), 15, 9, 3);
  for (int y = 0; y < 9; ++y) {
    for (int x = 0; x < 15; ++x) EXPECT_EQ(window.picture.view().row(0, y)[x], (y + 3) % 4 * 6 + x % 6);
  }
}

TEST(BenchTransfers, GeneratesTheSameSmoothAndNoisyPictureEachTime) {
  const TestPicture image = makeSmoothPicture(1000, 16);
  EXPECT_TRUE(samePixels(image.format, image.picture.view(), makeSmoothPicture(1000, 16).picture.view()));
  const uint8_t* row = image.picture.view().row(0, 9);
  int steepest = 0;
  for (int at = 4; at < 4000; ++at) steepest = std::max(steepest, std::abs(row[at] - row[at - 4]));
  EXPECT_THAT(steepest, testing::AllOf(testing::Ge(4), testing::Le(8)));
}

TEST(BenchTransfers, ReportsEveryConfigurationAgainstSerialAndTheCpu) {
  const TransferResult result =
      measureTransfers(makeSmoothPicture(128, 128), {.seconds = 0}, CpuSliceEncoder::maker(false));
  const nlohmann::json json = nlohmann::json::parse(toJson(result));
  const nlohmann::json& rows = json.at("transfers");
  ASSERT_EQ(rows.size(), 16);
  const nlohmann::json& last = rows.at(15);
  EXPECT_EQ(last.at("slices"), 16);
  EXPECT_EQ(last.at("overlap"), "both");
  EXPECT_EQ(rows.at(12).at("overlap"), "serial");
  const double ms = last.at("ms");
  EXPECT_NEAR(last.at("saved_share"), 1 - ms / rows.at(12).at("ms").get<double>(), 1e-6);
  EXPECT_NEAR(last.at("speedup_plain").get<double>() * ms, json.at("cpu_plain").at("ms"), 1e-6);
  EXPECT_DOUBLE_EQ(last.at("size_share"), last.at("bytes").get<double>() / (128 * 128 * 4));
  EXPECT_THAT(transferTable(result),
              testing::ContainsRegex("^generated picture: 128x128 bgr0.*\n  both +16 .*\n  tuned "));
}

TEST(BenchTransfers, FindsAWrongSlice) {
  EXPECT_THAT(
      [] { measureTransfers(makeSmoothPicture(64, 64), {.seconds = 0}, CpuSliceEncoder::maker(true)); },
      testing::ThrowsMessage<Error>(HasSubstr("slice 1 of 2 does not decode to its pixels with overlap 'upload'")));
}

}  // namespace
}  // namespace rdv::bench
