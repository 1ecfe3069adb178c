#include "core/error.h"

#include <system_error>
#include <utility>

namespace rdv {

Error::Error(ErrorKind kind, std::string cause) : kind_(kind), cause_(std::move(cause)) { compose(); }

Error& Error::inFile(const std::string& file) {
  if (file_.empty()) file_ = file;
  compose();
  return *this;
}

Error& Error::atFrame(int64_t frame) {
  if (!frame_) frame_ = frame;
  compose();
  return *this;
}

void Error::compose() {
  line_.clear();
  if (!file_.empty()) line_ += file_ + ": ";
  if (frame_) line_ += "frame " + std::to_string(*frame_) + ": ";
  line_ += cause_;
}

Error badValue(std::string_view text, std::string_view expected) {
  return {ErrorKind::kUsage, '"' + std::string(text) + "\" is not " + std::string(expected)};
}

Error systemError(const std::string& action, int number) {
  return {ErrorKind::kFailed, "cannot " + action + ": " + std::generic_category().message(number)};
}

}  // namespace rdv
