#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/rdv.h"
#include "media/pixel/plane_format.h"
#include "pipeline/context.h"

// The arguments of librdv's calls, in our terms. Bad ones throw ErrorKind::kUsage.
namespace rdv::api {

void require(bool holds, const char* cause);

using OptionSetters = std::map<std::string, std::function<void(const std::string& value)>>;
// Adds `device` and `threads`.
void parseOptions(const char* options, RuntimeOptions& resources, OptionSetters setters);

// The CUDA device whose memory holds the frame's planes; nothing for the host.
CudaIndex holderOf(const rdv_frame& frame);

// A caller's frame with its planes checked.
class Planes {
 public:
  // Keeps what it knows for as long as the size and the pixel format stay the same.
  PlaneFormat& formatOf(const rdv_frame& frame);
  MutablePictureView viewOf(const rdv_frame& frame);
  // Host memory for such a frame, on its way from or to a device.
  MutablePictureView staging();
  // Between any two kinds of memory.
  void copy(const PictureView& from, const MutablePictureView& to) const;

 private:
  std::string name_;
  std::optional<PlaneFormat> format_;
  std::vector<uint8_t> staging_;
};

}  // namespace rdv::api
