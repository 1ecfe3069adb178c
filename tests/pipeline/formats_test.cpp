// Tests that every pixel format of this FFmpeg survives the encode and export jobs, at sizes that fit no block.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

extern "C" {
#include <libavutil/pixdesc.h>
}

#include "jobs/encode.h"
#include "jobs/export/export.h"
#include "media/pixel/pixel_formats.h"

namespace rdv::test {
namespace {

namespace fs = std::filesystem;

class EveryPixelFormat : public testing::TestWithParam<std::pair<int, int>> {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { fs::remove_all(folder_); }

  template <class Job>
  void run(const std::string& input, const std::string& output, const Job& job) {
    OutputGuard guard(true);
    Report report{.input = folder_ + "/" + input, .output = folder_ + "/" + output};
    job(Context{{.threads = 1}, guard, interruption_, [](const Report&, std::optional<Step>, int64_t) {}}, report);
  }

  void exportAs(SinkKind kind, const std::optional<std::string>& pixelFormat = {}) {
    const ExportOptions options{.conversions = {kind, pixelFormat}, .verify = true};
    run("a.rdv", fmt::format("b.{}", extensionOf(kind)), std::bind_front(exportFile, options));
  }

  // Encodes two frames of noise into a.rdv, and expects a raw export to give them back byte for byte.
  void store(const PictureFormat& format, const CodecEntry& codec) {
    std::string raw(2 * rawFrameBytes(format), 0);
    for (char& byte : raw) byte = static_cast<char>(random_());
    std::ofstream(folder_ + "/a.raw", std::ios::binary) << raw;
    const RawFormat rawFormat{format.width, format.height, format.layout.name, {25, 1}};
    run("a.raw", "a.rdv", std::bind_front(encodeFile, EncodeOptions{.input = {.raw = rawFormat}, .encoder = {&codec}}));
    exportAs(SinkKind::kRaw);
    EXPECT_TRUE((std::ostringstream() << std::ifstream(folder_ + "/b.raw", std::ios::binary).rdbuf()).str() == raw);
  }

 private:
  std::string folder_ = testing::TempDir() + "rdv-formats-XXXXXX";
  Interruption interruption_;
  std::mt19937 random_{1};
};

// Returns whether the format is of a kind that FFV1 or NUT may be unable to hold.
bool mayBeRefused(const AVPixFmtDescriptor& format) {
  const std::string_view name = format.name;
  return (format.flags & (AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER)) != 0 || format.comp[0].depth > 16 ||
         name.starts_with("xyz");
}

TEST_P(EveryPixelFormat, ComesBackThroughRawMkvAndNut) {
  const auto [width, height] = GetParam();
  size_t count = 0;
  for (const auto* d = av_pix_fmt_desc_next(nullptr); d != nullptr; d = av_pix_fmt_desc_next(d)) {
    if ((d->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0) continue;
    SCOPED_TRACE(d->name);
    EXPECT_NO_THROW(store({width, height, layoutOfPixelFormat(d->name)}, codecs()[(count + width) % codecs().size()]));
    ++count;
    for (const SinkKind kind : {SinkKind::kMkv, SinkKind::kNut}) {
      try {
        exportAs(kind);
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("cannot hold"));
        EXPECT_TRUE(mayBeRefused(*d)) << error.what();
      }
    }
  }
  // This makes sure that the loop has really gone through FFmpeg's table of formats.
  EXPECT_GT(count, 190);
}

INSTANTIATE_TEST_SUITE_P(OddSizes, EveryPixelFormat,
                         testing::Values(std::pair{1, 1}, std::pair{3, 5}, std::pair{7, 1}, std::pair{1, 9},
                                         std::pair{65, 33}),
                         [](const auto& size) { return fmt::format("{}x{}", size.param.first, size.param.second); });

}  // namespace
}  // namespace rdv::test
