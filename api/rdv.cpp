// Defines the C functions of rdv.h. They check their pointers, call Reader or Writer, and turn exceptions into status
// codes.

#include "api/rdv.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <deque>
#include <new>

#include "api/arguments.h"
#include "api/reader.h"
#include "api/sources.h"
#include "api/writer.h"
#include "core/error_handling.h"
#include "embed/read_frames.h"
#include "gpu/runtime/context_guard.h"
#include "platform/text.h"

// NOLINTBEGIN(readability-identifier-naming): the names are those of C
struct rdv_writer : rdv::api::Writer {
  using Writer::Writer;
};

struct rdv_reader : rdv::api::Reader {
  using Reader::Reader;
};
// NOLINTEND(readability-identifier-naming)

namespace {

using rdv::api::require;

std::string& lastError() {
  thread_local std::string text;
  return text;
}

// Runs the body of a C function. It restores the caller's CUDA context, and turns an exception into a status.
template <class Action>
rdv_status guarded(const Action& action) noexcept {
  const rdv::gpu::ContextGuard callersContext;
  try {
    action();
    return RDV_OK;
  } catch (const rdv::Error& error) {
    lastError() = rdv::printable(error.what());
    return error.kind() == rdv::ErrorKind::kFailed  ? RDV_FAILED
           : error.kind() == rdv::ErrorKind::kUsage ? RDV_INVALID
                                                    : RDV_DAMAGED;
  } catch (const std::bad_alloc&) {
    lastError() = "out of memory";  // It is short enough to need no allocation.
    return RDV_FAILED;
  } catch (const std::exception& error) {
    lastError() = error.what();
    return RDV_FAILED;
  }
}

template <class Value>
Value& deref(Value* pointer) {
  require(pointer != nullptr, "an argument is NULL");
  return *pointer;
}

constexpr const char* kSizeNotSet = "struct_size is not set; start with RDV_FRAME_INIT or the like";

// Fills a caller's structure up to its struct_size, which is smaller if the caller was compiled with an older header.
// `firstSize` is the size that the structure had in the first release.
template <class Structure>
void fill(Structure* to, const Structure& from, size_t firstSize = sizeof(Structure)) {
  const size_t size = deref(to).struct_size;
  require(size >= firstSize, kSizeNotSet);
  std::memcpy(to, &from, std::min(size, sizeof from));
  to->struct_size = size;
}

template <class Frame>
Frame& checkedFrame(Frame* frame) {
  require(deref(frame).struct_size >= sizeof(Frame), kSizeNotSet);
  // RDV_CONVERT is the highest flag.
  require(frame->flags < 2 * RDV_CONVERT, "the frame has a flag that this version does not know");
  return *frame;
}

// A writer's threads do not exist in a forked child, and its file is the parent's to finish.
template <class Action>
rdv_status withWriter(rdv_writer* writer, const Action& action) noexcept {
  return guarded([&] {
    require(deref(writer).isInThisProcess(), "the writer belongs to the process that opened it, before fork()");
    const rdv::RuntimeScope scope(writer->runtime());
    action(*writer);
  });
}

template <class Reader, class Action>
rdv_status withReader(Reader* reader, const Action& action) noexcept {
  return guarded([&] { rdv::inFile(deref(reader).name(), [&] { action(*reader); }); });
}

template <class OpenSource>
rdv_status openReader(rdv_reader** reader, const std::string& name, const char* options, const OpenSource& open) {
  return guarded([&] {
    deref(reader) = nullptr;
    const rdv::RuntimeOptions parsed = rdv_reader::parseOptions(options);
    *reader = rdv::inFile(name, [&] { return new rdv_reader({name, open(), !name.empty()}, parsed); });
  });
}

// `readerAt` returns the reader for each index.
template <class ReaderAt>
void readBatch(const ReaderAt& readerAt, const int64_t* numbers, rdv_frame* frames, size_t count) {
  // The array's stride is the size of rdv_frame in the header that the caller was compiled with.
  const auto frameAt = [&](size_t i) -> rdv_frame& {
    return checkedFrame(
        reinterpret_cast<rdv_frame*>(reinterpret_cast<char*>(frames) + i * checkedFrame(frames).struct_size));
  };
  std::deque<rdv::embed::Destination> destinations;
  std::vector<rdv::embed::FrameRequest> requests;
  for (size_t i = 0; i < count; ++i) {
    rdv_reader& reader = deref(readerAt(i));
    const int64_t number = (&deref(numbers))[i];
    const rdv_frame& frame = frameAt(i);
    destinations.push_back(rdv::inFile(reader.name(), [&] { return reader.destinationFor(number, frame); }));
    requests.push_back({&reader.frames(), number, &destinations.back()});
  }
  rdv::embed::readFrames(std::move(requests));
  for (size_t i = 0; i < count; ++i) rdv::api::describeFilled(destinations[i], frameAt(i));
}

[[gnu::constructor]] void setWording() { rdv::setFrontEndWording(rdv::api::optionWording()); }

}  // namespace

const char* rdv_last_error() { return lastError().c_str(); }
const char* rdv_version() { return RDV_VERSION; }

size_t rdv_frame_lay_out(rdv_frame* frame, void* block) {
  size_t bytes = 0;
  guarded([&] {
    const rdv::PictureFormat format = rdv::api::CallerPlanes().formatOf(checkedFrame(frame)).format();
    bytes = rdv::rawFrameBytes(format);
    if (block == nullptr) return;
    const rdv::MutablePictureView planes = rdv::rawPlanes(format, static_cast<uint8_t*>(block));
    std::ranges::copy(planes.data, frame->planes);
    std::ranges::copy(planes.stride, frame->strides);
  });
  return bytes;
}

rdv_status rdv_writer_open(rdv_writer** writer, const char* path, const char* options) {
  return guarded([&] {
    deref(writer) = nullptr;
    *writer = new rdv_writer(&deref(path), options);
  });
}

rdv_status rdv_writer_open_fd(rdv_writer** writer, int fd, const char* options) {
  return guarded([&] {
    deref(writer) = nullptr;
    *writer = new rdv_writer(fd, options);
  });
}

rdv_status rdv_writer_write(rdv_writer* writer, const rdv_frame* frame) {
  return withWriter(writer, [&](rdv_writer& self) { self.write(checkedFrame(frame)); });
}

rdv_status rdv_writer_repeat(rdv_writer* writer, const rdv_frame* frame) {
  return withWriter(writer,
                    [&](rdv_writer& self) { self.repeat(frame == nullptr ? rdv_frame{} : checkedFrame(frame)); });
}

rdv_status rdv_writer_write_gl(rdv_writer* writer, const rdv_frame* frame) {
  return withWriter(writer, [&](rdv_writer& self) { self.gl().write(checkedFrame(frame)); });
}

rdv_status rdv_writer_collect_gl(rdv_writer* writer, int64_t timeout) {
  return withWriter(writer, [&](rdv_writer& self) {
    self.gl().collect(timeout < 0 ? std::nullopt : std::optional(std::chrono::nanoseconds(timeout)));
  });
}

rdv_status rdv_writer_release_gl(rdv_writer* writer) {
  return withWriter(writer, [](rdv_writer& self) { self.gl().release(); });
}

const char* rdv_writer_device(const rdv_writer* writer) { return writer == nullptr ? "" : writer->device().c_str(); }

const char* rdv_writer_gpu_fallback(const rdv_writer* writer) {
  return writer == nullptr ? "" : writer->gpuFallbackCause().c_str();
}

rdv_status rdv_writer_close(rdv_writer* writer) {
  if (writer == nullptr) return RDV_OK;
  return withWriter(writer, [](rdv_writer& self) { std::unique_ptr<rdv_writer>(&self)->finish(); });
}

rdv_status rdv_reader_open(rdv_reader** reader, const char* path, const char* options) {
  return openReader(reader, path == nullptr ? "" : rdv::inputName(path), options,
                    [&] { return rdv::api::openFileSource(&deref(path)); });
}

rdv_status rdv_reader_open_memory(rdv_reader** reader, const void* bytes, size_t size, const char* options) {
  return openReader(reader, "", options, [&] { return rdv::api::openMemorySource(bytes, size); });
}

rdv_status rdv_reader_open_callback(rdv_reader** reader, rdv_read_callback read, void* user, int64_t size,
                                    const char* options) {
  return openReader(reader, "", options, [&] { return rdv::api::openCallbackSource(read, user, size); });
}

rdv_status rdv_reader_info(const rdv_reader* reader, rdv_info* info) {
  return withReader(reader, [&](const rdv_reader& self) { fill(info, self.info(), offsetof(rdv_info, tags)); });
}

rdv_status rdv_reader_describe(const rdv_reader* reader, int64_t number, rdv_frame* frame, double* tick) {
  return withReader(reader, [&](const rdv_reader& self) {
    const rdv::VideoDescription& video = self.frames().describeFrame(number);
    checkedFrame(frame).width = video.format.width;
    frame->height = video.format.height;
    frame->pix_fmt = video.format.layout.name.c_str();
    if (tick != nullptr) *tick = rdv::toSeconds(1, video.timeBase);
  });
}

rdv_status rdv_reader_read(rdv_reader* reader, int64_t number, rdv_frame* frame) {
  return rdv_reader_read_frames(reader, &number, frame, 1);
}

rdv_status rdv_reader_read_frames(rdv_reader* reader, const int64_t* numbers, rdv_frame* frames, size_t count) {
  return withReader(reader,
                    [&](rdv_reader& self) { readBatch([&](size_t /*i*/) { return &self; }, numbers, frames, count); });
}

rdv_status rdv_read_frames(rdv_reader* const* readers, const int64_t* numbers, rdv_frame* frames, size_t count) {
  return guarded([&] { readBatch([&](size_t i) { return (&deref(readers))[i]; }, numbers, frames, count); });
}

rdv_status rdv_reader_frame_at(rdv_reader* reader, double seconds, int64_t* number) {
  return withReader(reader, [&](rdv_reader& self) { deref(number) = self.frames().frameAt(seconds); });
}

rdv_status rdv_reader_track(const rdv_reader* reader, int32_t number, rdv_track* track) {
  return withReader(reader, [&](const rdv_reader& self) { fill(track, self.track(number)); });
}

rdv_status rdv_reader_read_packet(rdv_reader* reader, rdv_packet* packet) {
  std::optional<rdv_packet> next;
  const rdv_status status = withReader(reader, [&](rdv_reader& self) {
    fill(packet, rdv_packet{});  // This checks the argument first, so that a bad one loses no packet.
    next = self.nextPacket();
    if (next) fill(packet, *next);
  });
  return status == RDV_OK && !next ? RDV_END : status;
}

rdv_status rdv_reader_seek_packets(rdv_reader* reader, int64_t frame) {
  return withReader(reader, [&](rdv_reader& self) { self.seekPackets(frame); });
}

void rdv_reader_close(rdv_reader* reader) {
  guarded([&] { delete reader; });
}
