// Pushes bytes straight into the element, without a pipeline around it.

#include <gst/check/gstharness.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <semaphore>
#include <set>
#include <span>
#include <stdexcept>
#include <vector>

#include "bindings/gstreamer/tracks/track_caps.h"
#include "tests/support/clip_file.h"
#include "tests/support/layouts.h"
#include "tests/support/screens.h"

namespace rdv::test {
namespace {

using gst::own;

class GstreamerHarness : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    g_setenv("GST_REGISTRY_DISABLE", "yes", TRUE);  // No other plugin is needed.
    gst_init(nullptr, nullptr);
    const auto plugin = own(GST_OBJECT(gst_plugin_load_file(RDV_PLUGIN_PATH, nullptr)));
    ASSERT_NE(plugin, nullptr);
  }

  void TearDown() override {
    gst_element_set_state(harness_->element, GST_STATE_NULL);
    gst_harness_teardown(harness_);
  }

  void push(const Clip& clip, size_t pieceBytes) {
    harness_ = gst_harness_new_with_padnames("rdvdemux", "sink", nullptr);
    const auto link = +[](GstElement* /*element*/, GstPad* pad, GstreamerHarness* self) {
      gst_harness_add_element_src_pad(self->harness_, pad);
      self->linked_.release();
    };
    g_signal_connect(harness_->element, "pad-added", reinterpret_cast<GCallback>(link), this);
    gst_harness_set_src_caps_str(harness_, "video/x-rdv");
    const std::vector<uint8_t> file = encodeAsFile(clip);
    for (size_t at = 0; at < file.size(); at += pieceBytes) {
      const auto piece = std::span(file).subspan(at, std::min(pieceBytes, file.size() - at));
      ASSERT_EQ(gst_harness_push(harness_, gst::toBuffer(piece).release()), GST_FLOW_OK);
    }
    gst_harness_push_event(harness_, gst_event_new_eos());
    ASSERT_TRUE(linked_.try_acquire_for(std::chrono::minutes(1)));
  }

  // Expects the next buffer to hold that frame, and returns the address of its pixels.
  const uint8_t* expectFrame(const Clip& clip, size_t number) {
    GstBuffer* buffer = held_.emplace_back(gst_harness_pull(harness_)).get();
    GstMapInfo map;
    if (buffer == nullptr || !gst_buffer_map(buffer, &map, GST_MAP_READ)) throw std::runtime_error("no frame has come");
    EXPECT_EQ(buffer->pts, number * GST_SECOND / 10);
    const PictureView view{{map.data}, {static_cast<ptrdiff_t>(clip.format.rowBytes(0))}};
    EXPECT_TRUE(samePixels(clip.format, view, clip.frames[number].view())) << "frame " << number;
    gst_buffer_unmap(buffer, &map);
    return view.data[0];
  }

  const PictureFormat format_{201, 133, layoutNamed("bgra")};

 private:
  GstHarness* harness_ = nullptr;
  std::vector<gst::Owned<GstBuffer>> held_;
  std::binary_semaphore linked_{0};
};

TEST_F(GstreamerHarness, BytesMayBeCutAnywhere) {
  const Clip clip = randomClip(format_, 20, 1);
  push(clip, 7);
  for (size_t number = 0; number < clip.frames.size(); ++number) expectFrame(clip, number);
}

TEST_F(GstreamerHarness, RepeatsShareTheMemoryOfTheirPicture) {
  const Clip clip = makeClip(format_, {Action::kNothing, Action::kNothing, Action::kType, Action::kNothing}, 2);
  push(clip, SIZE_MAX / 2);
  std::set<const uint8_t*> addresses;
  for (size_t number = 0; number < clip.frames.size(); ++number) addresses.insert(expectFrame(clip, number));
  EXPECT_EQ(addresses.size(), 2);
}

}  // namespace
}  // namespace rdv::test
