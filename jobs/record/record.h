#pragma once

#include "capture/command.h"
#include "capture/screen.h"
#include "net/address.h"
#include "pipeline/context.h"
#include "stream/stream_encoder.h"

// The jobs that record into `report.output` until they are told to finish, their time is up or the command ends. They
// start the command, if there is one, and may leave it running.
namespace rdv {

struct RecordOptions {
  capture::ScreenOptions screen;
  std::optional<Rational> rate;
  std::optional<Nanoseconds> duration;
  std::vector<std::string> audio;  // sources
  EncoderOptions coding;
  std::optional<net::Address> serve;
  std::function<void(const std::string& address)> serving;  // called once viewers can connect
};

void recordScreen(const RecordOptions& options, capture::Command& command, const Context& context, Report& report);
// The command's OpenGL frames, at no more than the rate if there is one.
void recordGl(const RecordOptions& options, capture::Command& command, const Context& context, Report& report);

}  // namespace rdv
