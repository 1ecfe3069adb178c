#include "capture/audio/sound_server.h"

#include <algorithm>

#include "capture/audio/pulse_functions.h"
#include "core/error.h"

namespace rdv::capture {
namespace {

constexpr std::chrono::seconds kAnswerTimeout{10};

Error noServer() { return {ErrorKind::kFailed, "cannot record audio: no PulseAudio or PipeWire server answers"}; }

// libpulse calls this for each source, and then with null. `list` is the vector that collects them.
void addSource(pa_context* /*context*/, const pa_source_info* source, int /*end*/, void* list) {
  if (source == nullptr) return;
  static_cast<std::vector<AudioSourceName>*>(list)->push_back(
      {source->name, source->description == nullptr ? "" : source->description});
}

void awaitOperation(const SoundServer& server, pa_operation* operation) {
  if (operation == nullptr) throw noServer();
  const std::shared_ptr<pa_operation> owner(operation, [](pa_operation* owned) { pa_operation_unref(owned); });
  server.await([&] { return pa_operation_get_state(operation) != PA_OPERATION_RUNNING; });
}

}  // namespace

SoundServer::SoundServer()
    : loop_(pa_mainloop_new(), [](pa_mainloop* loop) {
        if (loop != nullptr) pa_mainloop_free(loop);
      }) {
  pa_context* created = loop_ ? pa_context_new(pa_mainloop_get_api(loop_.get()), "rdvrec") : nullptr;
  if (created == nullptr) throw noServer();
  context_.reset(created, [](pa_context* owned) {
    pa_context_disconnect(owned);
    pa_context_unref(owned);
  });
  if (pa_context_connect(context(), nullptr, PA_CONTEXT_NOFLAGS, nullptr) < 0) throw noServer();
  await([this] {
    const pa_context_state_t state = pa_context_get_state(context());
    if (!PA_CONTEXT_IS_GOOD(state)) throw noServer();
    return state == PA_CONTEXT_READY;
  });
}

std::vector<AudioSourceName> SoundServer::sources() const {
  std::vector<AudioSourceName> found;
  awaitOperation(*this, pa_context_get_source_info_list(context(), addSource, &found));
  return found;
}

std::optional<std::string> SoundServer::findSource(const std::string& name) const {
  std::vector<AudioSourceName> found;
  awaitOperation(*this, pa_context_get_source_info_by_name(context(), name.c_str(), addSource, &found));
  return found.empty() ? std::nullopt : std::optional(found.front().name);
}

void SoundServer::dispatch(std::chrono::milliseconds timeout) const {
  if (pa_mainloop_prepare(loop_.get(), static_cast<int>(std::chrono::microseconds(timeout).count())) < 0 ||
      pa_mainloop_poll(loop_.get()) < 0 || pa_mainloop_dispatch(loop_.get()) < 0) {
    throw noServer();
  }
}

void SoundServer::await(const std::function<bool()>& done) const {
  constexpr std::chrono::milliseconds kStep{100};
  // Time also passes while the process is stopped, and that must not count against the server. So no step adds more
  // than its own timeout to `waited`.
  for (std::chrono::nanoseconds waited{}; !done();) {
    if (waited > kAnswerTimeout) throw noServer();
    const auto start = std::chrono::steady_clock::now();
    dispatch(kStep);
    waited += std::min<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - start, kStep);
  }
}

}  // namespace rdv::capture
