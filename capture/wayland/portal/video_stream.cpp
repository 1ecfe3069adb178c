#include "capture/wayland/portal/video_stream.h"

#include <spa/buffer/meta.h>
#include <spa/param/video/format-utils.h>

#include <array>
#include <span>
#include <utility>

#include "platform/scope_exit.h"

// PipeWire's macros use extensions of the language.
#pragma GCC diagnostic ignored "-Wpedantic"

namespace rdv::capture {
namespace {

constexpr int kDamageRegions = 32;          // in one frame
constexpr size_t kMaxSummedRegions = 1024;  // Beyond this, the damage counts as unknown.
constexpr int kPixelBytes = 4;

// Builds the parameters of a stream, which are valid for as long as it exists.
class Parameters {
 public:
  Parameters() { spa_pod_builder_init(&builder_, memory_.data(), static_cast<uint32_t>(memory_.size())); }

  // A format without a modifier makes the compositor use shared memory.
  const spa_pod* formats(uint32_t maxRate) {
    const spa_fraction variable{0, 1};
    const spa_fraction fastest{maxRate, 1};
    return object(SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat,                //
                  SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video),      //
                  SPA_FORMAT_mediaSubtype, SPA_POD_Id(SPA_MEDIA_SUBTYPE_raw),  //
                  SPA_FORMAT_VIDEO_maxFramerate, SPA_POD_CHOICE_RANGE_Fraction(&fastest, &variable, &fastest),
                  SPA_FORMAT_VIDEO_format,
                  SPA_POD_CHOICE_ENUM_Id(5, SPA_VIDEO_FORMAT_BGRx, SPA_VIDEO_FORMAT_BGRx, SPA_VIDEO_FORMAT_BGRA,
                                         SPA_VIDEO_FORMAT_RGBx, SPA_VIDEO_FORMAT_RGBA));
  }

  // One buffer is held here, so the compositor needs further ones to draw in.
  const spa_pod* buffers() {
    return object(SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,               //
                  SPA_PARAM_BUFFERS_buffers, SPA_POD_CHOICE_RANGE_Int(4, 2, 8),  //
                  SPA_PARAM_BUFFERS_dataType, SPA_POD_CHOICE_FLAGS_Int(1 << SPA_DATA_MemFd | 1 << SPA_DATA_MemPtr));
  }

  // Asks for up to `count` items of metadata with each frame.
  template <class Item>
  const spa_pod* metadata(spa_meta_type type, int count = 1) {
    constexpr int kBytes = sizeof(Item);
    return object(SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta, SPA_PARAM_META_type, SPA_POD_Id(type),  //
                  SPA_PARAM_META_size, SPA_POD_CHOICE_RANGE_Int(count * kBytes, kBytes, count * kBytes));
  }

 private:
  template <class... Properties>
  const spa_pod* object(uint32_t type, uint32_t id, Properties... properties) {
    spa_pod_frame frame{};
    spa_pod_builder_push_object(&builder_, &frame, type, id);
    spa_pod_builder_add(&builder_, properties..., 0);
    return static_cast<const spa_pod*>(spa_pod_builder_pop(&builder_, &frame));
  }

  alignas(uint64_t) std::array<uint8_t, 2048> memory_{};
  spa_pod_builder builder_{};
};

template <class Item>
const Item* findMetadata(const spa_buffer& frame, spa_meta_type type) {
  return static_cast<const Item*>(spa_buffer_find_meta_data(&frame, type, sizeof(Item)));
}

Region regionOf(const spa_meta_region& item) {
  const auto& [position, size] = item.region;
  return {position.x, position.y, static_cast<int>(size.width), static_cast<int>(size.height)};
}

// A compositor also sends buffers that carry only metadata.
bool hasPicture(const spa_buffer& frame, const spa_rectangle& size) {
  if (frame.n_datas == 0 || frame.datas[0].data == nullptr || size.width == 0 || size.height == 0) return false;
  const auto* header = findMetadata<spa_meta_header>(frame, SPA_META_Header);
  if (header != nullptr && (header->flags & SPA_META_HEADER_FLAG_CORRUPTED) != 0) return false;
  const spa_chunk& chunk = *frame.datas[0].chunk;
  const int64_t rowBytes = int64_t{size.width} * kPixelBytes;
  return chunk.size != 0 && (chunk.flags & SPA_CHUNK_FLAG_CORRUPTED) == 0 && chunk.stride >= rowBytes &&
         chunk.offset + int64_t{chunk.stride} * (size.height - 1) + rowBytes <= frame.datas[0].maxsize;
}

auto lock(const Handle<pw_thread_loop>& loop) {
  pw_thread_loop_lock(loop.get());
  return ScopeExit([&loop] { pw_thread_loop_unlock(loop.get()); });
}

Error noPipeWire() { return systemError("receive the screen from PipeWire", errno); }

VideoStream& streamAt(void* data) { return *static_cast<VideoStream*>(data); }

}  // namespace

VideoStream::VideoStream(const Descriptor& socket, uint32_t node, uint32_t maxRate) {
  pw_init(nullptr, nullptr);
  loop_ = {pw_thread_loop_new("rdv-pipewire", nullptr), pw_thread_loop_destroy};
  if (!loop_) throw noPipeWire();
  context_ = {pw_context_new(pw_thread_loop_get_loop(loop_.get()), nullptr, 0), pw_context_destroy};
  if (!context_) throw noPipeWire();
  // PipeWire closes the descriptor that it is given.
  core_ = {pw_context_connect_fd(context_.get(), fcntl(socket.get(), F_DUPFD_CLOEXEC, 0), nullptr, 0),
           pw_core_disconnect};
  if (!core_) throw noPipeWire();
  static constexpr pw_core_events kEvents{.version = PW_VERSION_CORE_EVENTS,
                                          .error = [](void* self, uint32_t id, int, int result, const char*) {
                                            if (id == PW_ID_CORE && result == -EPIPE) streamAt(self).lostServer_ = true;
                                          }};
  pw_core_add_listener(core_.get(), &coreListener_, &kEvents, this);
  connect(node, maxRate);
  if (pw_thread_loop_start(loop_.get()) < 0) throw noPipeWire();
}

VideoStream::~VideoStream() { pw_thread_loop_stop(loop_.get()); }

void VideoStream::connect(uint32_t node, uint32_t maxRate) {
  static constexpr pw_stream_events kEvents{
      .version = PW_VERSION_STREAM_EVENTS,
      .state_changed =
          [](void* self, pw_stream_state, pw_stream_state state, const char* error) {
            if (state == PW_STREAM_STATE_ERROR || state == PW_STREAM_STATE_UNCONNECTED)
              streamAt(self).failure_ = error != nullptr ? error : "it was disconnected";
          },
      .param_changed =
          [](void* self, uint32_t id, const spa_pod* parameter) {
            if (id == SPA_PARAM_Format && parameter != nullptr) streamAt(self).onFormat(parameter);
          },
      .remove_buffer =
          [](void* self, pw_buffer* buffer) {
            if (streamAt(self).newest_ == buffer) streamAt(self).newest_ = nullptr;
          },
      .process = [](void* self) { streamAt(self).onFrames(); }};
  pw_properties* const properties = pw_properties_new(PW_KEY_MEDIA_TYPE, "Video", PW_KEY_MEDIA_CATEGORY, "Capture",
                                                      PW_KEY_MEDIA_ROLE, "Screen", nullptr);
  stream_ = {pw_stream_new(core_.get(), "rdvrec", properties), pw_stream_destroy};
  if (!stream_) throw noPipeWire();
  pw_stream_add_listener(stream_.get(), &listener_, &kEvents, this);
  Parameters parameters;
  const spa_pod* formats = parameters.formats(maxRate);
  // Without the last flag, the session manager could put a camera in the place of a screen that has gone.
  const auto flags = static_cast<pw_stream_flags>(PW_STREAM_FLAG_AUTOCONNECT | PW_STREAM_FLAG_MAP_BUFFERS |
                                                  PW_STREAM_FLAG_DONT_RECONNECT);
  if (pw_stream_connect(stream_.get(), PW_DIRECTION_INPUT, node, flags, &formats, 1) < 0) throw noPipeWire();
}

void VideoStream::onFormat(const spa_pod* format) {
  if (newest_ != nullptr) pw_stream_queue_buffer(stream_.get(), std::exchange(newest_, nullptr));
  damage_.reset();
  spa_format_video_raw_parse(format, &format_);
  Parameters parameters;
  std::array list{parameters.buffers(), parameters.metadata<spa_meta_header>(SPA_META_Header),
                  parameters.metadata<spa_meta_region>(SPA_META_VideoCrop),
                  parameters.metadata<spa_meta_videotransform>(SPA_META_VideoTransform),
                  parameters.metadata<spa_meta_region>(SPA_META_VideoDamage, kDamageRegions)};
  pw_stream_update_params(stream_.get(), list.data(), list.size());
}

void VideoStream::onFrames() {
  while (pw_buffer* buffer = pw_stream_dequeue_buffer(stream_.get())) {
    if (hasPicture(*buffer->buffer, format_.size)) {
      addDamage(*buffer->buffer);
      std::swap(buffer, newest_);
    } else {
      damage_.reset();  // The buffer may stand for a frame that the compositor has failed to copy.
    }
    if (buffer != nullptr) pw_stream_queue_buffer(stream_.get(), buffer);
  }
}

void VideoStream::addDamage(const spa_buffer& frame) {
  if (const auto* header = findMetadata<spa_meta_header>(frame, SPA_META_Header)) {
    // The damage of a lost frame is lost too.
    if (header->seq - std::exchange(sequence_, header->seq) > 1) damage_.reset();
  }
  const spa_meta* const list = spa_buffer_find_meta(&frame, SPA_META_VideoDamage);
  if (list == nullptr || !damage_) {
    damage_.reset();
    return;
  }
  const size_t before = damage_->size();
  for (const spa_meta_region& item :
       std::span(static_cast<const spa_meta_region*>(list->data), list->size / sizeof(spa_meta_region))) {
    if (!spa_meta_region_is_valid(&item)) break;
    damage_->push_back(regionOf(item));
  }
  // A compositor that does not track damage leaves the list empty.
  if (damage_->size() == before || damage_->size() > kMaxSummedRegions) damage_.reset();
}

void VideoStream::takeFrame(const std::function<void(const Buffer&, const Changes&)>& use) {
  const auto locked = lock(loop_);
  if (newest_ == nullptr) return;
  const ScopeExit handBack([&] { pw_stream_queue_buffer(stream_.get(), std::exchange(newest_, nullptr)); });
  const spa_buffer& frame = *newest_->buffer;
  // A window may fill only a part of its frames.
  Region crop{0, 0, static_cast<int>(format_.size.width), static_cast<int>(format_.size.height)};
  if (const auto* item = findMetadata<spa_meta_region>(frame, SPA_META_VideoCrop)) {
    if (const Region part = intersection(regionOf(*item), crop); !isEmpty(part)) crop = part;
  }
  const auto* transform = findMetadata<spa_meta_videotransform>(frame, SPA_META_VideoTransform);
  const uint32_t turn = transform != nullptr ? transform->transform : 0;
  Changes damage = std::exchange(damage_, std::vector<Region>());
  if (std::exchange(geometry_, {crop, turn}) != std::pair(crop, turn)) damage.reset();
  if (damage) {
    for (Region& region : *damage) region = translated(region, -crop.x, -crop.y);
  }
  const spa_chunk& chunk = *frame.datas[0].chunk;
  const uint8_t* const pixels = static_cast<const uint8_t*>(frame.datas[0].data) + chunk.offset;
  const bool redIsLowest = format_.format == SPA_VIDEO_FORMAT_RGBx || format_.format == SPA_VIDEO_FORMAT_RGBA;
  use({pixels + ptrdiff_t{crop.y} * chunk.stride + crop.x * kPixelBytes,
       chunk.stride,
       {crop.width, crop.height},
       {.redIsLowest = redIsLowest},
       orientationOfTransform(turn)},
      damage);
}

void VideoStream::refresh() {
  const auto locked = lock(loop_);
  damage_.reset();
  pw_stream_set_active(stream_.get(), false);
  pw_stream_set_active(stream_.get(), true);
}

std::optional<std::string> VideoStream::failure() {
  const auto locked = lock(loop_);
  return failure_;
}

}  // namespace rdv::capture
