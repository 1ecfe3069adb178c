// Fetches the frames of one output through wlroots' screen-copy protocol, one at a time.
#pragma once

#include <optional>

#include "capture/wayland/canvas.h"
#include "capture/wayland/compositor.h"

namespace rdv::capture {

class OutputCopier {
 public:
  // Borrows the compositor.
  OutputCopier(Compositor& compositor, Output output, bool cursor);
  OutputCopier(const OutputCopier&) = delete;
  OutputCopier& operator=(const OutputCopier&) = delete;
  ~OutputCopier() = default;

  // Asks for a frame, which with `onChange` comes only once something has changed. The compositor first describes the
  // frame, so the request is complete only after a round trip and `supplyBuffer`.
  void request(bool onChange);
  // Gives the compositor the memory for a frame that it has described. Throws if its pixel format is unknown.
  void supplyBuffer();

  [[nodiscard]] const Output& output() const { return output_; }
  [[nodiscard]] bool isWaiting() const { return state_ == State::kRequested || state_ == State::kCopying; }
  [[nodiscard]] bool isReady() const { return state_ == State::kReady; }
  // Returns whether a frame is on its way that does not wait for a change.
  [[nodiscard]] bool isCopyingAtOnce() const { return isWaiting() && !onChange_; }
  // Returns whether the frames no longer have the size or the format of the first one.
  [[nodiscard]] bool hasNewShape() const { return reshaped_; }
  // These two describe the frame that is ready, until the next request.
  [[nodiscard]] Buffer buffer() const;
  [[nodiscard]] Changes damage() const;

 private:
  enum class State : uint8_t { kIdle, kRequested, kCopying, kReady, kFailed };

  struct Shape {
    uint32_t format = 0;
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t stride = 0;

    bool operator==(const Shape&) const = default;
  };

  void allocate();

  Compositor& compositor_;
  Output output_;
  bool cursor_;
  State state_ = State::kIdle;
  bool onChange_ = false;
  bool reshaped_ = false;
  bool bottomUp_ = false;
  std::vector<Region> damage_;
  std::optional<Shape> described_;
  Shape allocated_;
  BufferFormat format_;
  Block memory_{nullptr, nullptr};
  Handle<wl_buffer> buffer_;
  Handle<zwlr_screencopy_frame_v1> frame_;
};

}  // namespace rdv::capture
