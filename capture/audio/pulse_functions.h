// Loads libpulse on first use, for the other files of this folder. It brings some twenty more libraries, and only a
// recording with sound needs it. So in this namespace each function that we use is hidden by an object of the same
// name, which loads the library when it is called.
#pragma once

#include <pulse/pulseaudio.h>

#include "media/ffmpeg/lazy_function.h"

namespace rdv::capture {

#define RDV_PULSE(name) inline constinit decltype(lazyTypeOf(&::name)) name("libpulse.so.0", #name)

RDV_PULSE(pa_context_connect);
RDV_PULSE(pa_context_disconnect);
RDV_PULSE(pa_context_get_source_info_by_name);
RDV_PULSE(pa_context_get_source_info_list);
RDV_PULSE(pa_context_get_state);
RDV_PULSE(pa_context_new);
RDV_PULSE(pa_context_unref);
RDV_PULSE(pa_mainloop_dispatch);
RDV_PULSE(pa_mainloop_free);
RDV_PULSE(pa_mainloop_get_api);
RDV_PULSE(pa_mainloop_new);
RDV_PULSE(pa_mainloop_poll);
RDV_PULSE(pa_mainloop_prepare);
RDV_PULSE(pa_operation_get_state);
RDV_PULSE(pa_operation_unref);
RDV_PULSE(pa_stream_connect_record);
RDV_PULSE(pa_stream_disconnect);
RDV_PULSE(pa_stream_drop);
RDV_PULSE(pa_stream_get_device_name);
RDV_PULSE(pa_stream_get_latency);
RDV_PULSE(pa_stream_get_state);
RDV_PULSE(pa_stream_new);
RDV_PULSE(pa_stream_peek);
RDV_PULSE(pa_stream_readable_size);
RDV_PULSE(pa_stream_unref);

}  // namespace rdv::capture
