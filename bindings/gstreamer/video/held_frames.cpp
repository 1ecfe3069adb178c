#include "bindings/gstreamer/video/held_frames.h"

#include <algorithm>
#include <array>

namespace rdv::gst {
namespace {

constexpr const char* kMetaName = "GstRdvFrameToken";
constexpr int64_t kMaxQueuedFrames = 2;
constexpr size_t kMaxEntries = 64;

}  // namespace

void HeldFrames::registerMeta() {
  std::array<const gchar*, 1> noTags{};
  gst_meta_register_custom(kMetaName, noTags.data(), nullptr, nullptr, nullptr);
}

void HeldFrames::restart(int64_t first) {
  const std::scoped_lock lock(mutex_);
  for (Entry& entry : entries_) entry.nextFrame = first;
}

void HeldFrames::track(GstBuffer* buffer, int64_t number) {
  auto token = own(gst_buffer_new());
  GstStructure* fields = gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, kMetaName));
  gst_structure_set(fields, "token", GST_TYPE_BUFFER, token.get(), nullptr);
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [](const Entry& entry) { return !entry.isHeld(); });
  if (entries_.size() == kMaxEntries) entries_.pop_front();
  entries_.push_back({number + 1, std::move(token)});
}

int64_t HeldFrames::correct(int64_t reported, bool playing) const {
  const std::scoped_lock lock(mutex_);
  const auto oldest = std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.isHeld() && entry.nextFrame >= reported - kMaxQueuedFrames; });
  // A paused sink has not handed over the frame that it reports.
  return oldest == entries_.end() ? reported : std::min(oldest->nextFrame, reported + (playing ? 1 : 0));
}

}  // namespace rdv::gst
