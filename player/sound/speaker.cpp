#include "player/sound/speaker.h"

#include <SDL.h>
#include <dlfcn.h>

#include "media/audio/audio_decoder.h"
#include "player/sdl.h"

namespace rdv::player {
namespace {

constexpr Uint16 kBufferSamples = 1024;

void ignoreAlsaError(const char* /*file*/, int /*line*/, const char* /*function*/, int /*number*/,
                     const char* /*format*/, ...) {}

// ALSA prints each step of a failed search for a device, although SDL's error already gives the cause. SDL may load the
// library only later, so it is loaded here and never unloaded.
void silenceAlsa() {
  using Handler = void (*)(const char*, int, const char*, int, const char*, ...);
  void* library = dlopen("libasound.so.2", RTLD_LAZY);
  void* setter = library == nullptr ? nullptr : dlsym(library, "snd_lib_error_set_handler");
  if (setter != nullptr) reinterpret_cast<int (*)(Handler)>(setter)(ignoreAlsaError);
}

class SdlSpeaker final : public Speaker {
 public:
  SdlSpeaker() {
    const SDL_AudioSpec wanted{
        .freq = kSoundRate, .format = AUDIO_F32SYS, .channels = kSoundChannels, .samples = kBufferSamples};
    device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (device_ == 0) throw sdlError("open an audio device");
    SDL_PauseAudioDevice(device_, 0);
  }
  SdlSpeaker(const SdlSpeaker&) = delete;
  SdlSpeaker& operator=(const SdlSpeaker&) = delete;
  ~SdlSpeaker() override { SDL_CloseAudioDevice(device_); }

  void queue(std::span<const float> values) override {
    if (SDL_QueueAudio(device_, values.data(), static_cast<Uint32>(values.size_bytes())) != 0) {
      throw sdlError("play the audio");
    }
  }

  [[nodiscard]] int64_t queued() const override {
    return static_cast<int64_t>(SDL_GetQueuedAudioSize(device_) / (kSoundChannels * sizeof(float)));
  }

  void clear() override { SDL_ClearQueuedAudio(device_); }

 private:
  SdlSubsystem audio_{SDL_INIT_AUDIO, "open an audio device"};
  SDL_AudioDeviceID device_ = 0;
};

}  // namespace

std::unique_ptr<Speaker> openSpeaker() {
  silenceAlsa();
  return std::make_unique<SdlSpeaker>();
}

}  // namespace rdv::player
