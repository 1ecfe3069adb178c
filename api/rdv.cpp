// The C functions: they check their pointers, and turn exceptions into codes.

#include "api/rdv.h"

#include "api/reader.h"
#include "api/writer.h"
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
  } catch (const std::exception& error) {
    lastError() = error.what();
    return RDV_FAILED;
  }
}

template <class Thing>
Thing& given(Thing* pointer) {
  require(pointer != nullptr, "an argument is NULL");
  return *pointer;
}

// When a structure grows, this must go on accepting its earlier sizes.
template <class Structure>
Structure& sized(Structure* pointer) {
  require(given(pointer).struct_size >= sizeof(Structure),
          "struct_size is not set; start with RDV_FRAME_INIT or RDV_INFO_INIT");
  return *pointer;
}

template <class Frame>
Frame& checked(Frame* frame) {
  require(sized(frame).flags < 2 * RDV_GL_SWAP, "the frame has a flag that this version does not know");
  return *frame;
}

}  // namespace

const char* rdv_last_error() { return lastError().c_str(); }
const char* rdv_version() { return RDV_VERSION; }

size_t rdv_frame_lay_out(rdv_frame* frame, void* block) {
  size_t bytes = 0;
  guarded([&] {
    const rdv::PictureFormat format = rdv::api::Planes().formatOf(checked(frame)).format();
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
    given(writer) = nullptr;
    *writer = new rdv_writer(&given(path), options);
  });
}

rdv_status rdv_writer_open_fd(rdv_writer** writer, int fd, const char* options) {
  return guarded([&] {
    given(writer) = nullptr;
    *writer = new rdv_writer(fd, options);
  });
}

rdv_status rdv_writer_write(rdv_writer* writer, const rdv_frame* frame) {
  return guarded([&] { given(writer).write(checked(frame)); });
}

rdv_status rdv_writer_repeat(rdv_writer* writer, const rdv_frame* frame) {
  return guarded([&] { given(writer).repeat(frame == nullptr ? rdv_frame{} : checked(frame)); });
}

rdv_status rdv_writer_write_gl(rdv_writer* writer, const rdv_frame* frame) {
  return guarded([&] { given(writer).gl().write(checked(frame)); });
}

rdv_status rdv_writer_collect_gl(rdv_writer* writer, int64_t patience) {
  return guarded([&] {
    given(writer).gl().collect(patience < 0 ? std::nullopt : std::optional(std::chrono::nanoseconds(patience)));
  });
}

rdv_status rdv_writer_release_gl(rdv_writer* writer) {
  return guarded([&] { given(writer).gl().release(); });
}

const char* rdv_writer_device(const rdv_writer* writer) { return writer == nullptr ? "" : writer->device().c_str(); }

rdv_status rdv_writer_close(rdv_writer* writer) {
  return writer == nullptr ? RDV_OK : guarded([&] { std::unique_ptr<rdv_writer>(writer)->finish(); });
}

rdv_status rdv_reader_open(rdv_reader** reader, const char* path, const char* options) {
  return guarded([&] {
    given(reader) = nullptr;
    *reader = new rdv_reader(&given(path), options);
  });
}

rdv_status rdv_reader_info(const rdv_reader* reader, rdv_info* info) {
  return guarded([&] {
    const rdv::FileSummary& survey = given(reader).file().survey();
    sized(info).frames = survey.index.frames;
    info->seconds = survey.index.duration();
    info->finished = survey.damage ? 0 : 1;
  });
}

rdv_status rdv_reader_describe(const rdv_reader* reader, int64_t number, rdv_frame* frame, double* tick) {
  return guarded([&] {
    const rdv::VideoDescription& video = given(reader).file().formatSpanOf(number).video;
    checked(frame).width = video.format.width;
    frame->height = video.format.height;
    frame->pix_fmt = video.format.layout.name.c_str();
    if (tick != nullptr) *tick = rdv::toSeconds(1, video.timeBase);
  });
}

rdv_status rdv_reader_read(rdv_reader* reader, int64_t number, rdv_frame* frame) {
  return guarded([&] { given(reader).read(number, checked(frame)); });
}

void rdv_reader_close(rdv_reader* reader) {
  guarded([&] { delete reader; });
}
