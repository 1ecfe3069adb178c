// Tests how the tools parse the values of flags, and how they format sizes, times and progress.

#include "cli/parse_options.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cli/report/text.h"
#include "codec/registry.h"
#include "core/error.h"
#include "gpu/device_request.h"
#include "platform/text.h"

namespace rdv::cli {
namespace {

TEST(Values, TimesAreExact) {
  constexpr Nanoseconds kMs = 1'000'000;
  const std::vector<std::pair<const char*, int64_t>> times{
      {"90", 90'000},  {"1:30", 90'000}, {"1:30.5", 90'500}, {"00:01:30", 90'000}, {"500ms", 500},
      {"2m", 120'000}, {"0.1", 100},     {".5s", 500},       {"1.5h", 5'400'000},  {"90:00", 5'400'000}};
  for (const auto& [text, milliseconds] : times) EXPECT_EQ(parseTime(text), milliseconds * kMs) << text;
  for (const char* text : {"", "-1", "1:60", "1:2:3:4", "1.5:00", "1e3", "ms", "1.", "1:", "99999999999", "1 s"}) {
    EXPECT_THROW(parseTime(text), Error) << text;
  }
}

TEST(Values, FrameListsAreSortedAndMerged) {
  EXPECT_THAT(parseFrames("40:50,3,:2,45:"),
              testing::ElementsAre(FrameRange{0, 2}, FrameRange{3, 4}, FrameRange{40, FrameRange::kOpen}));
  for (const char* text : {"", "1,", "5:5", "7:3", "-1", "1:2:3", "x", "9223372036854775807"}) {
    EXPECT_THROW(parseFrames(text), Error) << text;
  }
}

TEST(Values, SizesAndDevices) {
  EXPECT_EQ(parseSize("1000"), 1000);
  EXPECT_EQ(parseSize("1.5g"), uint64_t{3} << 29);
  EXPECT_EQ(parseSize("200MiB"), 200 << 20);
  for (const char* text : {"", "0", "G", "1X", "99999999T"}) EXPECT_THROW(parseSize(text), Error) << text;
  EXPECT_EQ(parseDevice("CUDA:2"), (DeviceRequest{DeviceRequest::Kind::kCuda, 2}));
  for (const char* text : {"gpu", "cuda:", "cuda:-1"}) EXPECT_THROW(parseDevice(text), Error) << text;
}

TEST(Text, WritesSizesTimesAndProgress) {
  EXPECT_EQ(formatByteCount(999), "999 bytes");
  EXPECT_EQ(formatByteCount(999'999), "1 MB");
  EXPECT_EQ(formatDuration(3723), "1:02:03");
  EXPECT_EQ(formatUtc(-1), "1969-12-31T23:59:59.999999Z");
  EXPECT_EQ(printable("a\nb"), "a\\x0ab");
  EXPECT_EQ(truncateStart("clips/a.mkv", 11), "clips/a.mkv");
  EXPECT_EQ(truncateStart("clips/\u00e4b.mkv", 9), "...b.mkv");
  const Report report{.rawBytes = 1000, .bytes = 10, .expectedFrames = 400};
  EXPECT_EQ(progressText(report, Step::kEncoding, 100, 2),
            "encoding [##        ]  25%, 50 fps, ratio 100.0, 0:06 left");
}

}  // namespace
}  // namespace rdv::cli
