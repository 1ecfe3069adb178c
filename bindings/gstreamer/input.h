#pragma once

#include <gst/gst.h>

#include "bindings/gstreamer/owned.h"
#include "core/io.h"

namespace rdv::gst {

// The bytes that arrive at the element's sink pad. Several readers on several threads may share them. A read throws
// FlowStopped if it is interrupted, or if upstream fails.
class Input : public ByteSource {
 public:
  // Finds out whether upstream can seek, which decides what size() returns. It comes before any read.
  virtual void open() = 0;
  // While this is set, reads do not wait, and fail.
  virtual void setInterrupted(bool interrupted) = 0;
  // Ends all waiting for good.
  virtual void close() {}
  // Says that playback has passed this offset. An input that cannot seek then forgets the bytes before it.
  virtual void release(uint64_t /*offset*/) {}

  // These take what upstream pushes.
  virtual GstFlowReturn receive(Owned<GstBuffer> /*buffer*/) { return GST_FLOW_NOT_SUPPORTED; }
  virtual void receive(GstEvent& /*event*/) {}
};

// The input of a pad in pull mode, which it borrows.
class PulledInput final : public Input {
 public:
  explicit PulledInput(GstPad* pad) : pad_(pad) {}

  void open() override;
  void setInterrupted(bool interrupted) override;
  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override { return size_; }

 private:
  GstPad* pad_;
  std::optional<uint64_t> size_;
};

// Asks upstream for the size of the file, in bytes.
std::optional<uint64_t> queryFileSize(GstPad* sinkPad);

}  // namespace rdv::gst
