#include "jobs/salvage/damaged_file.h"

#include <algorithm>
#include <array>

#include "container/writer.h"
#include "core/error_handling.h"
#include "gpu/codecs.h"
#include "media/pixel/pixel_formats.h"
#include "pipeline/read/rdv_file.h"
#include "platform/files/file_io.h"
#include "platform/files/temporary_file.h"
#include "platform/text.h"

namespace rdv {
namespace {

// Presents the bytes of another source from an offset on.
class TailSource final : public ByteSource {
 public:
  TailSource(ByteSource& whole, uint64_t offset) : whole_(whole), offset_(offset) {}

  size_t read(uint64_t offset, std::span<uint8_t> into) override { return whole_.read(offset_ + offset, into); }
  [[nodiscard]] std::optional<uint64_t> size() const override {
    return std::max(offset_, whole_.size().value_or(0)) - offset_;
  }

 private:
  ByteSource& whole_;
  uint64_t offset_;
};

void addToSpan(const TrackPacket& packet, const Track& track, std::optional<FrameTime>& span) {
  // This lies far beyond any recording, and is small enough that sums of a few such values cannot overflow.
  constexpr int64_t kMaxTime = int64_t{1} << 60;
  const auto microseconds = [&](int64_t ticks) {
    return std::clamp(rescaleDown(ticks, track.timeBase, kMicrosecondTimeBase), -kMaxTime, kMaxTime);
  };
  if (packet.discard || !packet.pts) return;
  const int64_t start = microseconds(*packet.pts);
  const int64_t end = start + std::max<int64_t>(1, microseconds(packet.duration));
  const int64_t first = span ? std::min(span->pts, start) : start;
  span = {first, (span ? std::max(span->pts + span->duration, end) : end) - first};
}

RecordingRemains scanRecording(Reader& reader) {
  RecordingRemains remains;
  while (const std::optional<Record> record = reader.next()) {
    if (const auto* frame = std::get_if<StoredFrame>(&*record)) {
      ++remains.frames;
      remains.descriptions += frame->newDescription ? 1 : 0;
    } else {
      const auto& packet = std::get<TrackPacket>(*record);
      addToSpan(packet, reader.metadata().tracks.at(packet.track), remains.trackSpan);
    }
  }
  remains.losses = reader.losses();
  return remains;
}

class Copier {
 public:
  Copier(Reader& reader, int descriptor, const Context& context, Report& report)
      : reader_(reader), context_(context), report_(report), sink_(descriptor), writer_(sink_, reader.metadata()) {}

  // Writes one frame that lasts for the given span, since an .rdv file needs a picture. Grey is the one pixel format
  // that every export can hold, and its zeros are black.
  void writeBlackFrame(FrameTime microseconds) {
    const PictureFormat& lost = reader_.video().format;
    const VideoDescription video{.format = {lost.width, lost.height, layoutOfPixelFormat("gray")},
                                 .timeBase = {1, 1000}};
    const int64_t start = rescaleDown(microseconds.pts, kMicrosecondTimeBase, video.timeBase);
    const int64_t end = rescaleUp(microseconds.pts + microseconds.duration, kMicrosecondTimeBase, video.timeBase);
    const Picture black(video.format);
    const std::array frames{InputFrame{.picture = black.view()}};
    describe(CodecId::kRle, video);
    makeCpuEncoder(CodecId::kRle, {video.format})->encode(frames, [&](const Packet& packet) {
      write(StoredFrame{.time = {start, end - start}, .packet = packet});
    });
  }

  void copyAll() {
    while (const std::optional<Record> record = reader_.next()) {
      if (const auto* frame = std::get_if<StoredFrame>(&*record)) {
        if (frame->newDescription) describe(reader_.codec(), reader_.video());
        write(*frame);
      } else {
        writer_.writeTrackPacket(std::get<TrackPacket>(*record));
      }
    }
    Origin origin = reader_.origin();
    origin.stamp.reset();
    origin.damaged = origin.damaged || !std::ranges::all_of(reader_.losses(), &Loss::nothingLost);
    writer_.finish(origin);
    report_.bytes = writer_.bytes();
  }

 private:
  void describe(CodecId codec, const VideoDescription& video) {
    if (!frame_.video) report_.codec = codecName(codec);
    frame_.video = std::make_shared<VideoDescription>(video);
    writer_.describe(codec, video);
  }

  void write(const StoredFrame& stored) {
    frame_.time = stored.time;
    if (writer_.frames() == 0) writer_.startPart(stored.wallClock);
    writer_.writeFrame(stored.packet, stored.time, stored.extras, stored.wallClock);
    counter_.add(frame_);
    report_.bytes = writer_.bytes();
    context_.progress(report_, Step::kCopying, report_.frames);
  }

  Reader& reader_;
  const Context& context_;
  Report& report_;
  FileSink sink_;
  Writer writer_;
  ReportCounter counter_{report_};
  Frame frame_;  // the last frame that was written
};

}  // namespace

DamagedFile::DamagedFile(const std::string& path) : name_(inputName(path)), readablePath_(path) {
  inFile(name_, [&] {
    source_ = openRdvSource(path);
    if (!source_->size()) {
      temporary_ = copyToTemporaryFile(*source_);
      readablePath_ = pathOfDescriptor(temporary_);
      source_ = openRdvSource(readablePath_);
    }
    findRecordings();
  });
}

void DamagedFile::findRecordings() {
  for (std::optional<uint64_t> offset = 0; offset;) {
    TailSource source(*source_, *offset);
    std::optional<Reader> reader;
    try {
      reader.emplace(source, Tolerance::kSalvage);
    } catch (const Error& error) {
      if (recordings_.empty()) throw;
      recordings_.push_back({.offset = *offset, .losses = {{.cause = error.cause()}}});
      return;
    }
    recordings_.emplace_back(scanRecording(*reader)).offset = *offset;
    recordings_.back().hasKeys = hasKeys(reader->metadata());
    offset = reader->nextRecording() ? std::optional(*offset + *reader->nextRecording()) : std::nullopt;
  }
}

void DamagedFile::copy(const RecordingRemains& recording, int descriptor, const Context& context,
                       Report& report) const {
  TailSource source(*source_, recording.offset);
  Reader reader(source, Tolerance::kSalvage);
  Copier copier(reader, descriptor, context, report);
  if (recording.frames == 0) copier.writeBlackFrame(*recording.trackSpan);
  copier.copyAll();
}

}  // namespace rdv
