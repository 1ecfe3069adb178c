// Copies the frames of an .rdv file from standard input to standard output, and adds marks and input events.
// usage: add_events EVENT...
//
// The events come in the order of their times, which are in milliseconds. Each is one argument:
//   "TIME mark TEXT"
//   "TIME button_down BUTTON X Y", and likewise button_up
//   "TIME key_down CODE KEY [TEXT]", and likewise key_up
//   "TIME malformed", for a packet that cannot be parsed in each of the two tracks
#include <unistd.h>

#include <cstdio>
#include <deque>
#include <sstream>
#include <string>

#include "container/reader.h"
#include "container/writer.h"
#include "platform/files/file_io.h"
#include "stream/events/event_packer.h"

namespace rdv {
namespace {

constexpr uint32_t kPointerTrack = 0;
constexpr uint32_t kKeysTrack = 1;

class EventAdder {
 public:
  explicit EventAdder(std::deque<std::string> lines) : lines_(std::move(lines)) {}

  void run() {
    writer_.describe(reader_.codec(), reader_.video());
    while (std::optional<Record> record = reader_.next()) {
      const auto& frame = std::get<StoredFrame>(*record);
      end_ = toNanoseconds(frame.time.pts + frame.time.duration, reader_.video().timeBase);
      std::vector<std::string> marks;
      for (; !lines_.empty() && std::stoll(lines_.front()) * kOneMillisecond < end_; lines_.pop_front()) {
        take(lines_.front(), marks);
      }
      writer_.writeFrame(frame.packet, frame.time, extrasWithMarks(marks));
      for (EventPacker* packer : {&pointer_, &keys_}) packer->advance(end_);
      writePackets();
    }
    for (EventPacker* packer : {&pointer_, &keys_}) packer->close(end_);
    writePackets();
    writer_.finish();
  }

 private:
  static Metadata withInputTracks(Metadata metadata) {
    metadata.tracks = {EventPacker::describe("rdv_pointer"), EventPacker::describe("rdv_keys")};
    return metadata;
  }

  void take(const std::string& line, std::vector<std::string>& marks) {
    std::istringstream words(line);
    int64_t milliseconds = 0;
    std::string type;
    words >> milliseconds >> type >> std::ws;
    Event event{.time = milliseconds * kOneMillisecond};
    if (type == "mark") {
      std::getline(words, marks.emplace_back(), '\0');
    } else if (type == "malformed") {
      for (const uint32_t track : {kPointerTrack, kKeysTrack}) {
        packets_.push_back(
            {.track = track, .pts = milliseconds, .dts = milliseconds, .duration = 1, .data = {0, 9, 0, 99}});
      }
    } else if (type.starts_with("button")) {
      event.type = type == "button_down" ? EventType::kButtonDown : EventType::kButtonUp;
      words >> event.code >> event.x >> event.y;
      pointer_.add(event);
    } else {
      event.type = type == "key_down" ? EventType::kKeyDown : EventType::kKeyUp;
      words >> event.code >> event.key >> event.text;
      keys_.add(event);
    }
  }

  void writePackets() {
    for (const TrackPacket& packet : packets_) writer_.writeTrackPacket(packet);
    packets_.clear();
  }

  std::deque<std::string> lines_;
  FileSource source_{STDIN_FILENO};
  FileSink sink_{STDOUT_FILENO};
  Reader reader_{source_};
  Writer writer_{sink_, withInputTracks(reader_.metadata())};
  std::vector<TrackPacket> packets_;  // They wait for the frame of their time.
  EventPacker pointer_{kPointerTrack, [this](const TrackPacket& packet) { packets_.push_back(packet); }};
  EventPacker keys_{kKeysTrack, [this](const TrackPacket& packet) { packets_.push_back(packet); }};
  Nanoseconds end_ = 0;  // of the last frame
};

}  // namespace
}  // namespace rdv

int main(int argc, char** argv) {
  try {
    rdv::EventAdder({argv + 1, argv + argc}).run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
