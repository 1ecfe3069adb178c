#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>

#include "bindings/gstreamer/input.h"

namespace rdv::gst {

// The input of a pad in push mode. It keeps the latest buffers, so that readers at nearby offsets share them, and holds
// upstream back until a reader gets near. A read of any other offset makes upstream seek. The rest of the element
// therefore treats an HTTP server like a file.
class PushedInput final : public Input {
 public:
  // Borrows the pad.
  explicit PushedInput(GstPad* pad) : pad_(pad) {}

  void open() override;
  void setInterrupted(bool interrupted) override;
  void close() override;
  void release(uint64_t offset) override;
  GstFlowReturn receive(Owned<GstBuffer> buffer) override;
  void receive(GstEvent& event) override;

  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override { return size_; }

 private:
  using Buffers = std::map<uint64_t, Owned<GstBuffer>>;  // by offset

  // The caller of these holds `mutex_`.
  size_t copyHeldBytes(uint64_t offset, std::span<uint8_t> into) const;
  void seekUpstream(uint64_t offset, std::unique_lock<std::mutex>& lock);
  void waitForChange(std::unique_lock<std::mutex>& lock);
  void forgetOldest();

  GstPad* pad_;
  std::mutex readMutex_;  // Two readers must not send upstream to different offsets at once.

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<uint64_t> size_;
  Buffers buffers_;
  std::deque<uint64_t> arrivals_;  // the keys of `buffers_`, from the oldest on
  uint64_t heldBytes_ = 0;
  uint64_t nextOffset_ = 0;             // of the next buffer from upstream
  uint64_t wantedOffset_ = 0;           // of the latest read that was ahead of all others
  std::optional<uint64_t> seekOffset_;  // where upstream goes on once it has flushed
  bool lacksRanges_ = false;
  bool ended_ = false;
  bool flushing_ = false;  // by upstream
  bool interrupted_ = false;
  bool closed_ = false;
};

}  // namespace rdv::gst
