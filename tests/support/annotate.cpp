// Copies a recording that has no tracks, and adds marks and input events to it at exact times:
//
//   annotate INPUT OUTPUT <SCRIPT
//
// Each line of the script is one of these. Times are in milliseconds, and must not fall.
//
//   mark FRAME TEXT
//   move|button_down|button_up|wheel TIME X Y
//   key_down|key_up|key_repeat TIME CODE KEY [TEXT]

#include <fcntl.h>

#include <iostream>
#include <map>
#include <sstream>

#include "container/reader.h"
#include "container/writer.h"
#include "platform/files/descriptor.h"
#include "platform/files/file_io.h"
#include "stream/events/event_packer.h"

namespace rdv {
namespace {

struct Script {
  std::map<int64_t, std::vector<std::string>> marks;  // by frame
  std::vector<Event> events;
};

EventType typeNamed(const std::string& name) {
  for (uint8_t type = 0; type <= static_cast<uint8_t>(EventType::kMark); ++type) {
    if (eventTypeName(EventType{type}) == name) return EventType{type};
  }
  throw Error(ErrorKind::kUsage, "no event is called " + name);
}

Script readScript() {
  Script script;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string name;
    int64_t number = 0;
    words >> name >> number;
    Event event{.type = typeNamed(name), .time = number * kOneMillisecond};
    if (event.isPointer()) words >> event.x >> event.y;
    if (event.isPointer() && (event.isPress() || event.isRelease())) event.code = 1;
    if (event.type == EventType::kWheel) event.wheelY = 1;
    if (event.isKey()) words >> event.code >> event.key;
    std::getline(words >> std::ws, event.text);
    if (event.type == EventType::kMark) {
      script.marks[number].push_back(event.text);
    } else {
      script.events.push_back(event);
    }
  }
  return script;
}

void annotate(Reader& reader, ByteSink& sink, Script script) {
  Metadata metadata = reader.metadata();
  if (!script.events.empty())
    metadata.tracks = {EventPacker::describe(kPointerCodec), EventPacker::describe(kKeysCodec)};
  Writer writer(sink, metadata);
  writer.describe(reader.codec(), reader.video());
  const auto write = [&](const TrackPacket& packet) { writer.writeTrackPacket(packet); };
  EventPacker pointer(0, write);
  EventPacker keys(1, write);
  auto event = script.events.begin();
  Nanoseconds end = 0;
  while (const std::optional<Record> record = reader.next()) {
    const auto& frame = std::get<StoredFrame>(*record);
    writer.writeFrame(frame.packet, frame.time, extrasWithMarks(script.marks[frame.number]));
    end = toNanoseconds(frame.time.pts + frame.time.duration, reader.video().timeBase);
    for (; event != script.events.end() && event->time < end; ++event) (event->isKey() ? keys : pointer).add(*event);
    pointer.advance(end);
    keys.advance(end);
  }
  pointer.close(end);
  keys.close(end);
  writer.finish();
}

}  // namespace
}  // namespace rdv

int main(int argc, char** argv) try {
  if (argc != 3) throw rdv::Error(rdv::ErrorKind::kUsage, "usage: annotate INPUT OUTPUT <SCRIPT");
  const rdv::Descriptor input(open(argv[1], O_RDONLY), "open the input");
  const rdv::Descriptor output(creat(argv[2], 0600), "make the output");
  rdv::FileSource source(input.get());
  rdv::FileSink sink(output.get());
  rdv::Reader reader(source);
  rdv::annotate(reader, sink, rdv::readScript());
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
