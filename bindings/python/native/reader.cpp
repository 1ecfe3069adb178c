#include "reader.h"

#include <deque>
#include <limits>

#include "buffer.h"
#include "embed/read_frames.h"
#include "embed/require.h"
#include "platform/files/file_io.h"
#include "platform/parse_values.h"
#include "signal_check.h"
#include "stream/rgb_converter.h"

namespace rdv::python {
namespace {

using embed::Destination;
using embed::FrameReader;
using embed::require;

// Reads through a function that takes an offset and a size, and returns bytes. Its exceptions reach the user unchanged.
class FunctionSource final : public ByteSource {
 public:
  FunctionSource(nb::handle function, uint64_t size) : function_(function), size_(size) {}

  size_t read(uint64_t offset, std::span<uint8_t> into) override {
    if (offset >= size_) return 0;
    const GilHeld gil;
    const nb::tuple arguments = nb::make_tuple(offset, into.size());
    PyObject* result = callOrSleepAtExit([&] { return PyObject_CallObject(function_.ptr(), arguments.ptr()); });
    if (result == nullptr) nb::raise_python_error();
    const auto bytes = nb::cast<nb::bytes>(nb::steal(result));
    require(bytes.size() <= into.size(), "the file object has returned more bytes than were asked for");
    std::copy_n(bytes.c_str(), bytes.size(), into.begin());
    return bytes.size();
  }
  [[nodiscard]] std::optional<uint64_t> size() const override { return size_; }

 private:
  nb::handle function_;
  uint64_t size_;
};

embed::Source openSource(const std::string& name, nb::handle source, uint64_t size) {
  if (nb::isinstance<nb::int_>(source)) return {name, std::make_unique<FileSource>(nb::cast<int>(source)), true};
  if (!nb::isinstance<nb::bytes>(source)) return {name, std::make_unique<FunctionSource>(source, size)};
  const auto bytes = nb::borrow<nb::bytes>(source);
  return {name, std::make_unique<MemorySource>(std::span(static_cast<const uint8_t*>(bytes.data()), bytes.size())),
          true};
}

// Lists the channels in the order in which people name them.
std::vector<std::pair<const char*, SampleChannel>> namedChannels(const PixelLayout& layout) {
  using enum Role;
  constexpr auto kNames = std::to_array<std::pair<Role, const char*>>(
      {{kLuma, "y"}, {kCb, "u"}, {kCr, "v"}, {kRed, "r"}, {kGreen, "g"}, {kBlue, "b"}, {kAlpha, "a"}});
  const SampleChannels channels = findChannels(layout);
  std::vector<std::pair<const char*, SampleChannel>> named;
  for (const auto& [role, name] : kNames) {
    if (channels.contains(role)) named.emplace_back(name, channels.at(role));
  }
  if (named.empty() || named.size() > kMaxPlanes)
    throw Error(ErrorKind::kUsage, "the pixel format " + layout.name + " has no planes of integer samples");
  return named;
}

// Returns the name, the rows, the columns and the bytes of a sample for each channel of a frame.
std::vector<std::tuple<const char*, size_t, size_t, int>> planesOf(const Reader& reader, int64_t number) {
  return reader.with([&](const FrameReader& frames) {
    const PictureFormat& format = frames.describeFrame(number).format;
    std::vector<std::tuple<const char*, size_t, size_t, int>> planes;
    for (const auto& [name, channel] : namedChannels(format.layout)) {
      const PlaneShape shape = embed::planeShapeOf(format, channel);
      planes.emplace_back(name, shape.rows, shape.rowBytes / embed::sampleBytesOf(channel),
                          embed::sampleBytesOf(channel));
    }
    return planes;
  });
}

std::pair<int, int> sizeOf(const Reader& reader, int64_t number) {
  const PictureFormat& format =
      reader.with([&](const FrameReader& frames) { return &frames.describeFrame(number); })->format;
  return {format.height, format.width};
}

// One frame to read. Each of its planes goes into a buffer, which is filled with such planes one after another.
using Request = std::tuple<const Reader*, int64_t, std::vector<const Buffer*>, size_t>;

// Without a pixel format, each channel gets a plane.
Destination destinationFor(const Request& request, const std::optional<std::string>& pixelFormat) {
  const auto& [reader, number, buffers, slot] = request;
  const PictureFormat& format = reader->frames().describeFrame(number).format;
  Destination destination{.device = buffers.at(0)->device()};
  if (pixelFormat) {
    const RgbLayout layout = findRgbLayout(*pixelFormat).value();
    destination.form = layout;
    destination.shapes = {{static_cast<size_t>(format.width * layout.pixelBytes), static_cast<size_t>(format.height)}};
  } else {
    auto& channels = destination.form.emplace<Destination::Channels>();
    for (const auto& [name, channel] : namedChannels(format.layout)) {
      channels.push_back(channel);
      destination.shapes.push_back(embed::planeShapeOf(format, channel));
    }
  }
  for (size_t plane = 0; plane < destination.shapes.size(); ++plane) {
    const auto [rowBytes, rows] = destination.shapes[plane];
    destination.planes.data.at(plane) = buffers.at(plane)->at(slot * rows * rowBytes, rows * rowBytes);
    destination.planes.stride.at(plane) = static_cast<ptrdiff_t>(rowBytes);
  }
  return destination;
}

// Holds spare decoders for readers that are opened for one call only.
struct SharedDecoders {
  std::shared_ptr<embed::SpareDecoders> spares = std::make_shared<embed::SpareDecoders>();

  SharedDecoders() = default;
  SharedDecoders(const SharedDecoders&) = delete;
  SharedDecoders& operator=(const SharedDecoders&) = delete;
  ~SharedDecoders() {
    const gpu::ContextGuard callersContext;
    spares.reset();
  }
};

// Returns each frame's start, duration and wall-clock time in seconds. The last is NaN if the file does not have it.
std::vector<std::tuple<double, double, double>> readFrames(const std::vector<Request>& requests,
                                                           const std::optional<std::string>& pixelFormat,
                                                           const SharedDecoders* shared) {
  const NativeCall call;
  std::deque<Destination> destinations;
  std::vector<embed::FrameRequest> frameRequests;
  for (const Request& request : requests) {
    const Reader& reader = *std::get<0>(request);
    destinations.push_back(reader.with([&](FrameReader& /*frames*/) { return destinationFor(request, pixelFormat); }));
    frameRequests.push_back({&reader.frames(), std::get<1>(request), &destinations.back()});
    if (shared != nullptr) reader.frames().spares() = shared->spares;
  }
  SignalCheck signals;
  embed::readFrames(std::move(frameRequests),
                    {.temporaryReaders = shared != nullptr, .checkInterruption = std::ref(signals)});
  std::vector<std::tuple<double, double, double>> times;
  for (size_t i = 0; i < requests.size(); ++i) {
    const Frame& frame = destinations[i].filled;
    times.emplace_back(
        std::get<0>(requests[i])->secondsTo(frame.time.pts, frame.video->timeBase),
        toSeconds(frame.time.duration, frame.video->timeBase),
        frame.wallClock ? toSeconds(*frame.wallClock, kMicrosecondTimeBase) : std::numeric_limits<double>::quiet_NaN());
  }
  return times;
}

int64_t frameAt(const Reader& reader, double seconds) {
  const NativeCall call;
  return reader.with([&](FrameReader& frames) { return frames.frameAt(seconds); });
}

std::vector<int64_t> changedFrames(const Reader& reader) {
  const NativeCall call;
  return reader.with([](const FrameReader& frames) { return frames.changedFrames(); });
}

}  // namespace

Reader::Reader(const nb::bytes& name, nb::object source, uint64_t size, int threads, uint64_t maxMemory)
    : source_(std::move(source)) {
  const std::string fileName = fromBytes(name);
  const RuntimeOptions options{.threads = parseThreads(std::to_string(threads)), .maxMemory = maxMemory};
  embed::Source opened = openSource(fileName, source_, size);
  const NativeCall call;
  frames_ = inFile(fileName, [&] { return std::make_unique<FrameReader>(std::move(opened), options); });
}

Reader::~Reader() {
  const gpu::ContextGuard callersContext;
  frames_.reset();
}

double Reader::secondsTo(int64_t ticks, Rational timeBase) const {
  const Index& index = frames_->summary().index;
  const KeyPoint& first = index.keys.front();
  const Rational firstTimeBase = index.spans[first.span].video.timeBase;
  // Subtracting ticks is exact, however late the recording starts.
  int64_t elapsed = 0;
  if (timeBase == firstTimeBase && !__builtin_sub_overflow(ticks, first.pts, &elapsed))
    return toSeconds(elapsed, timeBase);
  return toSeconds(ticks, timeBase) - toSeconds(first.pts, firstTimeBase);
}

void bindReader(nb::module_& module) {
  nb::class_<Reader>(module, "Reader")
      .def(nb::init<const nb::bytes&, nb::object, uint64_t, int, uint64_t>())
      .def_prop_ro("frame_count", [](const Reader& self) { return self.frames().summary().index.frames; })
      .def_prop_ro("damage",
                   [](const Reader& self) {
                     const std::optional<Error>& damage = self.frames().summary().damage;
                     return damage ? toText(damage->cause()) : nb::none();
                   })
      .def("describe", describeRecording)
      .def("size_of", sizeOf)
      .def("planes_of", planesOf)
      .def("frame_at", frameAt)
      .def("changed_frames", changedFrames);
  nb::class_<SharedDecoders>(module, "SharedDecoders").def(nb::init<>());
  module.def("read_frames", readFrames, nb::arg("requests"), nb::arg("pixel_format").none(), nb::arg("shared").none());
  module.def("pixel_bytes", [](const std::string& pixelFormat) {
    const std::optional<RgbLayout> layout = findRgbLayout(pixelFormat);
    if (!layout) throw badValue(pixelFormat, "rgb24, bgr24, rgba, bgra, rgb0 or bgr0");
    return layout->pixelBytes;
  });
  module.attr("DEFAULT_MAX_MEMORY") = kDefaultMaxMemory;
}

}  // namespace rdv::python
