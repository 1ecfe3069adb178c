#include "bindings/gstreamer/session.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "bindings/gstreamer/failures.h"
#include "bindings/gstreamer/pushed_input.h"
#include "bindings/gstreamer/queries.h"

namespace rdv::gst {
namespace {

// The session whose streaming thread this is, if any.
thread_local const Session* streamedSession = nullptr;

}  // namespace

Session::Session(GstElement* element, GstPad* sinkPad, GstPadMode mode, PadSetup setUpPad)
    : element_(element), sinkPad_(sinkPad), setUpPad_(setUpPad) {
  if (mode == GST_PAD_MODE_PULL) {
    input_ = std::make_unique<PulledInput>(sinkPad);
  } else {
    input_ = std::make_unique<PushedInput>(sinkPad);
  }
  gst_segment_init(&segment_, GST_FORMAT_TIME);
}

void Session::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = cancelled_ = true;
  }
  planned_.notify_all();
  input_->close();
  thread_.join();
  if (playback_ == nullptr) return;
  for (const Output* output : playback_->outputs()) {
    gst_pad_set_active(output->pad(), FALSE);
    if (GST_PAD_PARENT(output->pad()) != nullptr) gst_element_remove_pad(element_, output->pad());
  }
}

Playback* Session::playback() const {
  const std::scoped_lock lock(mutex_);
  return playback_.get();
}

void Session::run() noexcept {
  streamedSession = this;
  try {
    open();
  } catch (const FlowStopped& stopped) {
    if (stopped.flow != GST_FLOW_FLUSHING) postFlowError(element_, stopped.flow);
    return input_->close();
  } catch (const std::exception& error) {
    postError(element_, error);
    return input_->close();
  }
  for (;;) {
    {
      std::unique_lock lock(mutex_);
      planned_.wait(lock, [&] { return stopping_ || nextPlan_; });
      if (stopping_) return;
    }
    const std::scoped_lock streaming(streamMutex_);
    if (const std::optional<Plan> plan = takePlan()) play(*playback(), *plan);
  }
}

void Session::open() {
  input_->open();
  auto opened = std::make_unique<Playback>(element_, *input_, std::bind_front(&Session::makePad, this), cancelled_);
  {
    const std::scoped_lock lock(mutex_);
    if (const Timeline* timeline = opened->timeline()) segment_.duration = timeline->duration();
    nextPlan_ = Plan{.segment = segment_};
    playback_ = std::move(opened);
  }
  for (const Output* output : playback()->outputs()) gst_element_add_pad(element_, output->pad());
  gst_element_no_more_pads(element_);
}

Owned<GstPad> Session::makePad(const char* templateName, size_t number, GstStreamFlags flags) {
  std::string name = templateName;
  if (const size_t field = name.find('%'); field != std::string::npos) name.replace(field, 2, std::to_string(number));
  GstPadTemplate* padTemplate = gst_element_get_pad_template(element_, templateName);
  auto pad = own(GST_PAD(gst_object_ref_sink(gst_pad_new_from_template(padTemplate, name.c_str()))));
  if (name != "video") gst_pad_use_fixed_caps(pad.get());
  setUpPad_(pad.get());
  gst_pad_set_active(pad.get(), TRUE);
  GstEvent* start = gst_event_new_stream_start(own(gst_pad_create_stream_id(pad.get(), element_, name.c_str())).get());
  gst_event_set_group_id(start, groupId_);
  gst_event_set_stream_flags(start, flags);
  gst_pad_push_event(pad.get(), start);
  return pad;
}

std::optional<Plan> Session::takePlan() {
  const std::scoped_lock lock(mutex_);
  if (stopping_ || !nextPlan_) return std::nullopt;
  if (nextPlan_->followsOn) {
    const guint64 reached = std::clamp<guint64>(playback_->position(), segment_.start, segment_.stop);
    nextPlan_->segment.base = gst_segment_to_running_time(&segment_, GST_FORMAT_TIME, reached);
  }
  segment_ = nextPlan_->segment;
  cancelled_ = false;
  return std::exchange(nextPlan_, std::nullopt);
}

void Session::play(Playback& playback, const Plan& plan) {
  const auto post = [&](GstMessage* message) {
    gst_message_set_seqnum(message, plan.seqnum);
    gst_element_post_message(element_, message);
  };
  bool endsWithSegmentDone = (plan.segment.flags & GST_SEGMENT_FLAG_SEGMENT) != 0;
  if (endsWithSegmentDone) {
    post(gst_message_new_segment_start(GST_OBJECT(element_), GST_FORMAT_TIME,
                                       static_cast<gint64>(plan.segment.position)));
  }
  try {
    playback.play(plan);
  } catch (const FlowStopped& stopped) {
    if (stopped.flow == GST_FLOW_FLUSHING || cancelled_) return;
    if (stopped.flow != GST_FLOW_EOS) {
      postFlowError(element_, stopped.flow);
      endsWithSegmentDone = false;
    }
  } catch (const std::exception& error) {
    postError(element_, error);
    endsWithSegmentDone = false;
  }
  if (cancelled_) return;
  const Nanoseconds reached = playback.position();
  if (endsWithSegmentDone) post(gst_message_new_segment_done(GST_OBJECT(element_), GST_FORMAT_TIME, reached));
  for (Output* output : playback.outputs()) {
    output->sendInSegment(endsWithSegmentDone ? gst_event_new_segment_done(GST_FORMAT_TIME, reached)
                                              : gst_event_new_eos());
  }
}

bool Session::seek(GstEvent* event) {
  std::unique_lock turn(seekMutex_, std::defer_lock);
  while (!turn.try_lock_for(std::chrono::milliseconds(1))) {
    // Another thread's flush is waiting for this thread, and would replace this seek in any case.
    if (flushing_ && streamedSession == this) return true;
  }
  Playback* opened = playback();
  if (opened == nullptr || opened->timeline() == nullptr) return false;
  GstSegment current;
  {
    const std::scoped_lock lock(mutex_);
    if (stopping_) return false;
    if (gst_event_get_seqnum(event) == lastSeek_) return true;  // Each sink of a pipeline sends the same seek.
    current = nextPlan_ ? nextPlan_->segment : segment_;
    if (!nextPlan_) current.position = opened->position();
  }
  const std::optional<Plan> plan = opened->timeline()->plan(event, current);
  if (!plan) return false;
  plan->followsOn ? schedule(*plan) : flush(*opened, *plan);
  return true;
}

void Session::flush(Playback& playback, const Plan& plan) {
  const auto sendToAll = [&](GstEvent* event) {
    const auto owned = own(event);
    gst_event_set_seqnum(event, plan.seqnum);
    for (const Output* output : playback.outputs()) gst_pad_push_event(output->pad(), gst_event_ref(event));
  };
  {
    const std::scoped_lock lock(mutex_);
    nextPlan_.reset();
    cancelled_ = true;
  }
  flushing_ = true;
  sendToAll(gst_event_new_flush_start());
  input_->setInterrupted(true);
  const std::scoped_lock streaming(streamMutex_);
  flushing_ = false;
  input_->setInterrupted(false);
  sendToAll(gst_event_new_flush_stop(TRUE));
  schedule(plan);
}

void Session::schedule(const Plan& plan) {
  const std::scoped_lock lock(mutex_);
  const bool followsOn = plan.followsOn && (!nextPlan_ || nextPlan_->followsOn);
  const guint64 base = nextPlan_ ? nextPlan_->segment.base : 0;
  nextPlan_ = plan;
  nextPlan_->followsOn = followsOn;
  nextPlan_->segment.base = base;
  lastSeek_ = plan.seqnum;
  cancelled_ = true;
  planned_.notify_all();
}

bool Session::answer(GstPad* pad, GstQuery* query) {
  Playback* opened = playback();
  if (opened == nullptr) return false;
  std::unique_lock lock(mutex_);
  const GstSegment segment = segment_;
  lock.unlock();
  return answerQuery(*opened, segment, pad, query);
}

}  // namespace rdv::gst
