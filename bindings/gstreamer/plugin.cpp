// The plugin's entry point, its type finder, and the GObject side of the element rdvdemux. Everything that GStreamer
// calls is in this file, and hands over to the element's Session.
//
// One element both demuxes and decodes the picture. A separate decoder would get every frame from the key frame on
// after each seek, and could neither skip work nor go on from a checkpoint.

#include <gst/gst.h>
#include <gst/pbutils/pbutils.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

#include "bindings/gstreamer/failures.h"
#include "bindings/gstreamer/session.h"
#include "core/signature.h"

namespace rdv::gst {
namespace {

constexpr const char* kMediaType = "video/x-rdv";

// A query may still be using a session that has been stopped, so it is shared.
class SessionSlot {
 public:
  [[nodiscard]] std::shared_ptr<Session> get() const {
    const std::scoped_lock lock(mutex_);
    return session_;
  }
  std::shared_ptr<Session> exchange(std::shared_ptr<Session> session) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(session_, std::move(session));
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<Session> session_;
};

struct GstRdvDemux {
  GstElement element;
  SessionSlot session;
};

struct GstRdvDemuxClass {
  GstElementClass parent;
};

// NOLINTBEGIN(readability-identifier-naming): GLib's macro dictates these names.
GType gst_rdv_demux_get_type();
G_DEFINE_TYPE(GstRdvDemux, gst_rdv_demux, GST_TYPE_ELEMENT)
// NOLINTEND(readability-identifier-naming)

SessionSlot& slotOf(void* element) { return static_cast<GstRdvDemux*>(element)->session; }

// Calls `action` with the element's session, and returns `fallback` if there is none or if it throws.
template <class Result, class Action>
Result withSession(GstObject* element, Result fallback, const Action& action) noexcept {
  try {
    const std::shared_ptr<Session> session = element == nullptr ? nullptr : slotOf(element).get();
    if (session) return action(*session);
  } catch (const FlowStopped&) {
    return fallback;
  } catch (const std::exception& error) {
    postError(GST_ELEMENT(element), error);
  }
  return fallback;
}

gboolean onSourceEvent(GstPad* pad, GstObject* element, GstEvent* event) {
  const GstEventType type = event->type;
  if (type != GST_EVENT_SEEK && type != GST_EVENT_QOS && type != GST_EVENT_RECONFIGURE) {
    return gst_pad_event_default(pad, element, event);
  }
  const auto owned = own(event);
  return type != GST_EVENT_SEEK || withSession(element, false, [&](Session& session) { return session.seek(event); });
}

gboolean onSourceQuery(GstPad* pad, GstObject* element, GstQuery* query) {
  if (withSession(element, false, [&](Session& session) { return session.answer(pad, query); })) return TRUE;
  // Upstream would answer these in bytes.
  const bool isAboutPlace =
      query->type == GST_QUERY_DURATION || query->type == GST_QUERY_POSITION || query->type == GST_QUERY_CONVERT;
  return !isAboutPlace && gst_pad_query_default(pad, element, query);
}

void setUpSourcePad(GstPad* pad) {
  gst_pad_set_event_function(pad, onSourceEvent);
  gst_pad_set_query_function(pad, onSourceQuery);
}

GstFlowReturn onBuffer(GstPad* /*pad*/, GstObject* element, GstBuffer* buffer) {
  auto owned = own(buffer);
  return withSession(element, GST_FLOW_FLUSHING,
                     [&](Session& session) { return session.input().receive(std::move(owned)); });
}

// Upstream's events are about bytes, so none is passed on.
gboolean onSinkEvent(GstPad* /*pad*/, GstObject* element, GstEvent* event) {
  const auto owned = own(event);
  return withSession(element, true, [&](Session& session) {
    session.input().receive(*event);
    return true;
  });
}

gboolean onActivate(GstPad* pad, GstObject* /*element*/) {
  const auto query = own(gst_query_new_scheduling());
  const bool pulls =
      gst_pad_peer_query(pad, query.get()) &&
      gst_query_has_scheduling_mode_with_flags(query.get(), GST_PAD_MODE_PULL, GST_SCHEDULING_FLAG_SEEKABLE);
  return gst_pad_activate_mode(pad, pulls ? GST_PAD_MODE_PULL : GST_PAD_MODE_PUSH, TRUE);
}

gboolean onActivateMode(GstPad* pad, GstObject* element, GstPadMode mode, gboolean active) {
  try {
    if (const std::shared_ptr<Session> old = slotOf(element).get()) old->stop();
    const auto session = active ? std::make_shared<Session>(GST_ELEMENT(element), pad, mode, setUpSourcePad) : nullptr;
    slotOf(element).exchange(session);
    if (session) session->start();
    return TRUE;
  } catch (const std::exception& error) {
    slotOf(element).exchange(nullptr);
    postError(GST_ELEMENT(element), error);
    return FALSE;
  }
}

void finalize(GObject* element) {
  std::destroy_at(&slotOf(element));
  G_OBJECT_CLASS(gst_rdv_demux_parent_class)->finalize(element);
}

void gst_rdv_demux_class_init(GstRdvDemuxClass* type) {
  G_OBJECT_CLASS(type)->finalize = finalize;
  const auto addTemplate = [&](const char* name, GstPadDirection direction, GstPadPresence presence, const char* caps) {
    gst_element_class_add_pad_template(
        &type->parent, gst_pad_template_new(name, direction, presence, own(gst_caps_from_string(caps)).get()));
  };
  addTemplate("sink", GST_PAD_SINK, GST_PAD_ALWAYS, kMediaType);
  addTemplate("video", GST_PAD_SRC, GST_PAD_SOMETIMES, "video/x-raw");
  addTemplate("audio_%u", GST_PAD_SRC, GST_PAD_SOMETIMES,
              "audio/x-raw; audio/x-flac; audio/mpeg; audio/x-opus; audio/x-vorbis; audio/x-ac3; audio/x-eac3; "
              "audio/x-alac; audio/x-alaw; audio/x-mulaw");
  addTemplate("subtitle_%u", GST_PAD_SRC, GST_PAD_SOMETIMES, "text/x-raw; application/x-ass");
  // With "Decoder" in its class, playbin3 would not look for the element's other pads.
  gst_element_class_set_static_metadata(&type->parent, "rdv demuxer", "Codec/Demuxer",
                                        "Reads .rdv screen recordings, and decodes their pictures",
                                        "The rdv developers");
}

void gst_rdv_demux_init(GstRdvDemux* self) {
  std::construct_at(&self->session);
  GstPad* pad = gst_pad_new_from_template(gst_element_get_pad_template(&self->element, "sink"), "sink");
  gst_pad_set_activate_function(pad, onActivate);
  gst_pad_set_activatemode_function(pad, onActivateMode);
  gst_pad_set_chain_function(pad, onBuffer);
  gst_pad_set_event_function(pad, onSinkEvent);
  gst_element_add_pad(&self->element, pad);
}

void findType(GstTypeFind* find, gpointer /*unused*/) {
  const guint8* start = gst_type_find_peek(find, 0, kSignature.size());
  if (start != nullptr && std::equal(kSignature.begin(), kSignature.end(), start)) {
    gst_type_find_suggest_empty_simple(find, GST_TYPE_FIND_MAXIMUM, kMediaType);
  }
}

gboolean registerFeatures(GstPlugin* plugin) {
  gst_pb_utils_init();
  HeldFrames::registerMeta();
  return gst_type_find_register(plugin, kMediaType, GST_RANK_PRIMARY, findType, "rdv",
                                own(gst_caps_new_empty_simple(kMediaType)).get(), nullptr, nullptr) &&
         gst_element_register(plugin, "rdvdemux", GST_RANK_PRIMARY, gst_rdv_demux_get_type());
}

}  // namespace
}  // namespace rdv::gst

#define PACKAGE "rdv"  // The macro below names it as the plugin's source.
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, rdv, "Reads .rdv screen recordings", rdv::gst::registerFeatures,
                  RDV_VERSION, GST_LICENSE_UNKNOWN, "rdv", "Unknown package origin")
