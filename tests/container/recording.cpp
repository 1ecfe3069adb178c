#include "recording.h"

#include <algorithm>
#include <random>
#include <stdexcept>

#include "container/writer.h"
#include "tests/support/layouts.h"
#include "tests/support/memory_sink.h"

namespace rdv::test {
namespace {

Metadata richMetadata() {
  const Track audio{TrackKind::kAudio, "aac", {1, 48000}, {0x11, 0x90}, {{"rate", "48000"}}, {{"title", "Mic"}}};
  const Track words{TrackKind::kSubtitle, "subrip", {1, 1000}, {}, {}, {{"language", "el"}}};
  return {.tags = {{"title", "δοκιμή"}, {"", std::string("a\0b", 3)}},
          .videoTags = {{"encoder", "x"}},
          .tracks = {audio, words},
          .chapters = {{{1, 10}, -1, 7, {{"title", "One"}}}},
          .wallClock = 1'700'000'000'000'000};
}

}  // namespace

VideoDescription smallVideo() { return {.format = {33, 17, layoutNamed("bgr0")}, .frameRate = {30, 1}}; }

Frame& Recording::add(FrameKind kind, FrameTime time, size_t bytes) {
  const auto last = std::find_if(items.rbegin(), items.rend(), [](const Item& item) { return item.index() == 0; });
  Frame frame = last == items.rend() ? Frame{.number = -1, .video = smallVideo()} : std::get<Frame>(*last);
  std::mt19937_64 random(++frame.number);
  frame.time = time;
  frame.kind = kind;
  frame.data.resize(kind == FrameKind::kRepeat ? 0 : bytes);
  for (uint8_t& byte : frame.data) byte = static_cast<uint8_t>(random());
  if (kind != FrameKind::kRepeat) frame.digest = random();
  return std::get<Frame>(items.emplace_back(std::move(frame)));
}

std::vector<Frame> Recording::frames() const {
  std::vector<Frame> found;
  for (const Item& item : items) {
    if (const auto* frame = std::get_if<Frame>(&item)) found.push_back(*frame);
  }
  return found;
}

File Recording::write() const {
  MemorySink sink;
  Writer writer(sink, metadata);
  for (const Item& item : items) {
    if (const auto* frame = std::get_if<Frame>(&item)) {
      writer.describe(frame->codec, frame->video);
      writer.writeFrame({frame->kind, frame->digest, frame->data}, frame->time);
    } else {
      writer.writeTrackPacket(std::get<TrackPacket>(item));
    }
  }
  writer.finish(origin);
  return sink.bytes();
}

Recording richRecording() {
  using enum FrameKind;
  Recording recording{.metadata = richMetadata(), .origin = {SourceStamp{123456, -5}, true}};
  for (int64_t group = 0; group < 3; ++group) {
    const int64_t tick = group == 2 ? 1000 : 100;  // a tenth of a second
    const auto at = [&](int64_t frame) { return FrameTime{(10 + 6 * group + frame) * tick, tick}; };
    Frame& key = recording.add(kKey, at(0), 70);
    if (group == 2) {
      key.codec = CodecId::kRle;
      key.video = {{5, 3, layoutNamed("pal8")},
                   {1, 10000},
                   {10, 1},
                   {4, 3},
                   {1, 13, 0, ColourRange::kFull, 2},
                   FieldOrder::kTopFirst,
                   {{0, -65536, 0, 65536, 0, 0, 0, 0, 1 << 30}}};
    }
    recording.items.emplace_back(TrackPacket{0, 30000 * group, 30000 * group - 7, 1024, true, group == 0, {1, 2, 3}});
    recording.add(kRepeat, at(1));
    recording.add(kDelta, at(2));
    recording.add(kDelta, at(3));
    recording.items.emplace_back(TrackPacket{1, std::nullopt, group, -1, false, false, {}, {{"skip", {9, 9}}}});
    recording.add(kRepeat, at(4));
    recording.add(kRepeat, at(5));
  }
  return recording;
}

Reading readRest(Reader& reader) {
  Reading reading{.recording = {.metadata = reader.metadata()}};
  try {
    while (std::optional<Record> record = reader.next()) {
      if (const auto* frame = std::get_if<StoredFrame>(&*record)) {
        const Packet& packet = frame->packet;
        reading.recording.items.emplace_back(Frame{frame->number, frame->time, packet.kind, packet.digest,
                                                   File(packet.data.begin(), packet.data.end()), reader.codec(),
                                                   reader.video()});
      } else {
        reading.recording.items.emplace_back(std::get<TrackPacket>(*record));
      }
    }
  } catch (const Error& error) {
    reading.error = error;
  }
  reading.losses = reader.losses();
  return reading;
}

Reading readFile(const File& file, Tolerance tolerance) {
  try {
    MemorySource source(file);
    Reader reader(source, tolerance);
    return readRest(reader);
  } catch (const Error& error) {
    return {.error = error};
  }
}

FileSummary summariseFile(const File& file) {
  MemorySource source(file);
  return Reader(source).summarise();
}

std::optional<ErrorKind> errorKindThrownBy(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.kind();
  }
  return std::nullopt;
}

std::vector<File> split(const File& file) {
  std::vector<File> pieces;
  for (container::Bytes rest = file; !rest.empty(); rest = rest.subspan(pieces.back().size())) {
    const auto piece = rest.first(pieces.empty() ? 8 : container::parseHeader(rest).value().chunkBytes());
    pieces.emplace_back(piece.begin(), piece.end());
  }
  return pieces;
}

File join(const std::vector<File>& pieces) {
  File file;
  for (const File& piece : pieces) file.insert(file.end(), piece.begin(), piece.end());
  return file;
}

File makeChunk(container::ChunkType type, container::Bytes body) {
  container::FieldWriter out;
  appendChunk(out, type, body, {}, 0);
  return {out.bytes().begin(), out.bytes().end()};
}

size_t TricklingSource::read(uint64_t offset, std::span<uint8_t> into) {
  if (offset != at_) throw std::logic_error("a pipe is read out of order");
  const size_t count = std::min({into.size(), available - at_, 1 + at_ % 5});
  std::copy_n(file_.data() + at_, count, into.data());
  at_ += count;
  if (count == 0) ++emptyReads;
  return count;
}

}  // namespace rdv::test
