#include "bindings/gstreamer/queries.h"

namespace rdv::gst {
namespace {

constexpr GstFormat kFrames = GST_FORMAT_DEFAULT;

std::optional<int64_t> convert(Timeline* timeline, GstFormat from, int64_t value, GstFormat to) {
  if (from == to || value == -1) return value;
  if (timeline == nullptr || value < 0) return std::nullopt;
  if (from == GST_FORMAT_TIME && to == kFrames) return timeline->frameAt(value);
  if (from == kFrames && to == GST_FORMAT_TIME) return timeline->startOf(value);
  return std::nullopt;
}

// A sink answers a position query in time by itself, but passes one in frames upstream. The frames that have been sent
// are ahead by all that the queues hold, so the answer comes from the time that the whole pipeline reports.
int64_t framePosition(const Playback& playback) {
  auto top = own(GST_OBJECT(gst_object_ref(playback.video().pad())));
  while (GstObject* parent = gst_object_get_parent(top.get())) top = own(parent);
  gint64 time = -1;
  const bool known = playback.timeline() != nullptr && GST_IS_BIN(top.get()) &&
                     gst_element_query_position(GST_ELEMENT(top.get()), GST_FORMAT_TIME, &time) && time >= 0;
  if (!known) return playback.nextFrame();
  const bool playing = GST_STATE(top.get()) == GST_STATE_PLAYING;
  return playback.video().heldFrames().correct(playback.timeline()->frameAt(time), playing);
}

}  // namespace

bool answerQuery(const Playback& playback, const GstSegment& segment, GstPad* pad, GstQuery* query) {
  Timeline* timeline = playback.timeline();
  // At an audio pad the default format would mean samples.
  const bool isVideo = pad == playback.video().pad();
  const auto isKnown = [&](GstFormat format) { return format == GST_FORMAT_TIME || (isVideo && format == kFrames); };
  const auto lengthIn = [&](GstFormat format) {
    return timeline == nullptr || !isKnown(format) ? -1
           : format == kFrames                     ? timeline->index().frames
                                                   : timeline->duration();
  };
  GstFormat format{};
  switch (query->type) {
    case GST_QUERY_DURATION:
      gst_query_parse_duration(query, &format, nullptr);
      gst_query_set_duration(query, format, lengthIn(format));
      return lengthIn(format) >= 0;
    case GST_QUERY_POSITION:
      gst_query_parse_position(query, &format, nullptr);
      if (!isKnown(format)) return false;
      gst_query_set_position(query, format, format == kFrames ? framePosition(playback) : playback.position());
      return true;
    case GST_QUERY_SEEKING:
      gst_query_parse_seeking(query, &format, nullptr, nullptr, nullptr);
      gst_query_set_seeking(query, format, lengthIn(format) >= 0, 0, lengthIn(format));
      return true;
    case GST_QUERY_CONVERT: {
      gint64 value = 0;
      GstFormat to{};
      gst_query_parse_convert(query, &format, &value, &to, nullptr);
      const auto result = isKnown(format) && isKnown(to) ? convert(timeline, format, value, to) : std::nullopt;
      if (result) gst_query_set_convert(query, format, value, to, *result);
      return result.has_value();
    }
    case GST_QUERY_SEGMENT:
      gst_query_set_segment(
          query, segment.rate, GST_FORMAT_TIME, static_cast<gint64>(segment.start),
          GST_CLOCK_TIME_IS_VALID(segment.stop) ? static_cast<gint64>(segment.stop) : lengthIn(GST_FORMAT_TIME));
      return true;
    case GST_QUERY_FORMATS:
      gst_query_set_formats(query, isVideo ? 2 : 1, GST_FORMAT_TIME, kFrames);
      return true;
    case GST_QUERY_CAPS: {
      if (!isVideo) return false;
      GstCaps* filter = nullptr;
      gst_query_parse_caps(query, &filter);
      Owned<GstCaps> caps = playback.video().possibleCaps();
      if (filter != nullptr) caps = own(gst_caps_intersect_full(filter, caps.get(), GST_CAPS_INTERSECT_FIRST));
      gst_query_set_caps_result(query, caps.get());
      return true;
    }
    default:
      return false;
  }
}

}  // namespace rdv::gst
