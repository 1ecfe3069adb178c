#include "bench/gpu/slice_encoder.h"

#include <cstring>
#include <vector>

#include "gpu/batch/step_encoder.h"
#include "gpu/tiled/kernel_factories.h"

namespace rdv::gpu {
namespace {

bool isComplete(const Event& event) {
  const cudaError_t status = cudaEventQuery(event.get());
  if (status == cudaErrorNotReady) {
    cudaGetLastError();  // clears the status, or the next launch might report it
    return false;
  }
  check(status, "finish the GPU's work");
  return true;
}

// Uploads, kernels and downloads each have a CUDA stream of their own, and events order them. With overlap, a slice
// waits only for its own previous step. Without it, every slice waits for the last slice's. A download can start only
// once the host has the packet's record, which gives its size.
class CudaSliceEncoder final : public SliceEncoder {
 public:
  CudaSliceEncoder(const PictureFormat& format, std::span<const Picture> pictures)
      : kernels_(dpcm_gr::makeEncodeKernels(Geometry::of(format), 1, {})),
        sliceBytes_(format.bytes()),
        maxPacketBytes_(kernels_->maxPacketBytes()),
        slices_(pictures.size()),
        source_(pictures.size() * sliceBytes_),
        records_(pictures.size()),
        coded_(pictures.size() * maxPacketBytes_) {
    for (size_t i = 0; i < slices_.size(); ++i) {
      std::memcpy(&source_[i * sliceBytes_], pictures[i].view().data[0], sliceBytes_);
      slices_[i].input.reserve(sliceBytes_);
      slices_[i].output.reserve(maxPacketBytes_);
    }
    packets_.reserve(slices_.size());
  }

  std::span<const Packet> encode(Overlap overlap) override {
    const TraceRange trace("encode slices");
    packets_.clear();
    for (size_t i = 0; i < slices_.size(); ++i) {
      uploadStream_.copy(slices_[i].input.get(), &source_[i * sliceBytes_], sliceBytes_);
      slices_[i].uploaded.record(uploadStream_.get());
    }
    for (size_t i = 0; i < slices_.size(); ++i) {
      computeStream_.waitFor((overlap.upload ? slices_[i] : slices_.back()).uploaded);
      launch(i);
      // Launching the kernels of all slices takes about as long as uploading them, so the downloads of finished slices
      // start between the launches.
      while (overlap.download && packets_.size() <= i && isComplete(slices_[packets_.size()].sizeKnown)) downloadNext();
    }
    while (packets_.size() < slices_.size()) {
      (overlap.download ? slices_[packets_.size()] : slices_.back()).sizeKnown.wait();
      downloadNext();
    }
    downloadStream_.wait();
    return packets_;
  }

  void clearBuffers() override {
    for (const Slice& slice : slices_) {
      computeStream_.zero(slice.input.get(), sliceBytes_);
      computeStream_.zero(slice.output.get(), maxPacketBytes_);
      computeStream_.zero(slice.record.get(), sizeof(PacketRecord));
    }
    std::fill_n(records_.get(), slices_.size(), PacketRecord{});
    std::memset(coded_.get(), 0, slices_.size() * maxPacketBytes_);
    computeStream_.wait();
  }

 private:
  struct Slice {
    DeviceArray<uint8_t> input;
    DeviceArray<uint8_t> output;
    DeviceArray<PacketRecord> record{1};
    Event uploaded;
    Event coded;
    Event sizeKnown;  // the record has reached the host, which now knows how much to download
  };

  void launch(size_t index) {
    Slice& slice = slices_[index];
    EncodeStep step{{}, slice.record.get(), slice.output.get()};
    step.pictures.count = 1;
    step.pictures.pictures[1] = slice.input.get();
    step.mustBeKey[0] = true;
    kernels_->launch(step, computeStream_);
    slice.coded.record(computeStream_.get());
    recordStream_.waitFor(slice.coded);
    recordStream_.copy(&records_[index], slice.record.get(), sizeof(PacketRecord));
    slice.sizeKnown.record(recordStream_.get());
  }

  void downloadNext() {
    const size_t index = packets_.size();
    const PacketRecord& record = records_[index];
    uint8_t* to = &coded_[index * maxPacketBytes_];
    downloadStream_.copy(to, slices_[index].output.get() + record.at, record.bytes);
    packets_.push_back({record.kind, record.digest, {to, record.bytes}});
  }

  std::unique_ptr<EncodeKernels> kernels_;
  size_t sliceBytes_;
  size_t maxPacketBytes_;
  std::vector<Slice> slices_;
  PinnedArray<uint8_t> source_;
  PinnedArray<PacketRecord> records_;
  PinnedArray<uint8_t> coded_;
  std::vector<Packet> packets_;
  Stream uploadStream_;
  Stream computeStream_;
  Stream recordStream_;  // on the kernels' stream, a record's copy could hold them up behind a download
  Stream downloadStream_;
};

}  // namespace

std::unique_ptr<SliceEncoder> makeSliceEncoder(const PictureFormat& format, std::span<const Picture> slices) {
  return std::make_unique<CudaSliceEncoder>(format, slices);
}

}  // namespace rdv::gpu
