// Writes a recording from DLPack tensors, for rdv.video_encoder.

#include <fmt/core.h>
#include <nanobind/ndarray.h>

#include "binding.h"
#include "core/error_handling.h"
#include "embed/array_writer.h"
#include "embed/require.h"
#include "platform/parse_values.h"
#include "platform/threads/fork.h"

namespace rdv::python {
namespace {

using embed::require;
using Tensor = nb::ndarray<nb::ro>;

// A tensor with two dimensions has one channel.
embed::ArrayFrame frameOf(const Tensor& tensor, bool channelsFirst, const std::optional<std::string>& pixelFormat) {
  require(tensor.dtype() == nb::dtype<uint8_t>(), "a frame must hold uint8 values");
  require(tensor.ndim() == 2 || tensor.ndim() == 3, "a frame must have three dimensions, or two if it is grey");
  const size_t rowAxis = tensor.ndim() == 3 && channelsFirst ? 1 : 0;
  const size_t channelAxis = channelsFirst ? 0 : 2;
  const size_t channels = tensor.ndim() == 2 ? 1 : tensor.shape(channelAxis);
  if (channels != 1 && channels != 3 && channels != 4) {
    throw Error(ErrorKind::kUsage,
                fmt::format("the frame has {} channels instead of 1, 3 or 4; check dimension_order", channels));
  }
  const bool onGpu =
      tensor.device_type() == nb::device::cuda::value || tensor.device_type() == nb::device::cuda_managed::value;
  require(
      onGpu || tensor.device_type() == nb::device::cpu::value || tensor.device_type() == nb::device::cuda_host::value,
      "a frame must be on the CPU or on a CUDA device");
  const char* usualFormat = channels == 3 ? "rgb24" : "rgba";
  return {.pixels = {static_cast<const uint8_t*>(tensor.data()), tensor.stride(rowAxis), tensor.stride(rowAxis + 1),
                     tensor.ndim() == 2 ? 0 : tensor.stride(channelAxis), static_cast<int>(channels)},
          .width = static_cast<int64_t>(tensor.shape(rowAxis + 1)),
          .height = static_cast<int64_t>(tensor.shape(rowAxis)),
          .pixelFormat = pixelFormat.value_or(channels == 1 ? "gray" : usualFormat),
          .device = onGpu ? CudaIndex(tensor.device_id()) : std::nullopt};
}

class Writer {
 public:
  Writer(const nb::bytes& path, const embed::RecordingOptions& options) : path_(fromBytes(path)) {
    const NativeCall call;
    recording_ = inFile(path_, [&] { return std::make_unique<embed::Recording>(path_, options); });
  }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() {
    // A forked child has none of the recording's threads, and the file is the parent's to finish.
    if (generation_ != forkGeneration()) std::ignore = recording_.release();
    const gpu::ContextGuard callersContext;
    recording_.reset();
  }

  void write(const Tensor& tensor, bool channelsFirst, const std::optional<std::string>& pixelFormat, int64_t time,
             int64_t duration, bool key) {
    const NativeCall call;
    inFile(path_, [&] {
      const RuntimeScope scope(recording().runtime());
      embed::writeArray(recording(), frameOf(tensor, channelsFirst, pixelFormat), {time, duration, key});
    });
  }

  // Without a frame, no file is made. That is an error unless `mayBeEmpty` is set. A second call does nothing.
  void finish(bool mayBeEmpty) {
    if (!recording_) return;
    const NativeCall call;
    const bool isEmpty = recording().deviceText().empty();
    const std::unique_ptr<embed::Recording> ending = std::move(recording_);
    if (!isEmpty || !mayBeEmpty) inFile(path_, [&] { ending->finish(); });
  }

  [[nodiscard]] std::string device() { return recording().deviceText(); }

 private:
  embed::Recording& recording() {
    require(generation_ == forkGeneration(), "the encoder belongs to the process that opened it, before fork()");
    require(recording_ != nullptr, "the encoder is closed");
    return *recording_;
  }

  std::string path_;
  uint32_t generation_ = forkGeneration();
  std::unique_ptr<embed::Recording> recording_;
};

}  // namespace

void bindWriter(nb::module_& module) {
  const auto open = [](Writer* self, const nb::bytes& path, std::pair<int32_t, int32_t> tick, const std::string& codec,
                       const std::string& effort, std::optional<Nanoseconds> keyInterval,
                       std::optional<Nanoseconds> seekTime, const std::string& device, int threads, bool overwrite,
                       const Tags& tags) {
    new (self)
        Writer(path, {.encoder = {&findCodec(codec), parseEffort(effort), keyInterval, seekTime},
                      .runtime = {.device = parseDevice(device), .threads = parseThreads(std::to_string(threads))},
                      .tick = {tick.first, tick.second},
                      .overwrite = overwrite,
                      .tags = tags});
  };
  using nb::literals::operator""_a;
  nb::class_<Writer>(module, "Writer")
      .def("__init__", open, "path"_a, "tick"_a, "codec"_a, "effort"_a, "key_interval"_a.none(), "seek_time"_a.none(),
           "device"_a, "threads"_a, "overwrite"_a, "tags"_a)
      .def("write", &Writer::write, "tensor"_a.noconvert(), "channels_first"_a, "pixel_format"_a.none(), "time"_a,
           "duration"_a, "key"_a)
      .def("finish", &Writer::finish)
      .def_prop_ro("device", &Writer::device);
}

}  // namespace rdv::python
