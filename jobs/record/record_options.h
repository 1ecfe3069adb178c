#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "capture/input/input_recorder.h"
#include "capture/screen.h"
#include "net/address.h"
#include "stream/stream_encoder.h"

// Defines the settings that rdvrec gives to either record job.
namespace rdv {

struct RecordOptions {
  capture::ScreenOptions screen;
  std::optional<Rational> rate;  // in frames a second
  std::optional<Nanoseconds> duration;
  std::optional<Nanoseconds> keptLength;  // Only this much is kept, the latest. The output must be a regular file.
  std::optional<capture::InputKinds> input;
  bool servesKeys = false;         // The viewers get the recorded keys too.
  std::vector<std::string> audio;  // the names of the audio sources to record
  EncoderOptions encoder;
  std::optional<net::Address> serve;                          // where to listen for live viewers
  std::function<void(const std::string& address)> onServing;  // called once viewers can connect
};

}  // namespace rdv
