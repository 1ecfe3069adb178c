#include "pipeline/read/input.h"

#include "core/error_handling.h"
#include "pipeline/read/media_input.h"
#include "pipeline/read/rdv_input.h"
#include "platform/text.h"

namespace rdv {

std::unique_ptr<Input> openInput(const std::string& path, const InputOptions& options, const Context& context) {
  InputOptions probed = options;
  const auto stopping = [&] { return context.interruption.finishRequested(); };
  const bool isPipedInput = path == "-" && isStream(path);
  if (!options.raw && (isPipedInput ? standardInputIsRdv(stopping, probed.prefix) : isRdvFile(path))) {
    return std::make_unique<RdvInput>(path, probed, PixelMode::kDelivered, context);
  }
  return openMedia(path, probed, context);
}

Error emptySelectionError(const std::string& path, const Input& input) {
  const Error error = Error(ErrorKind::kFailed, "has no frame in the part that was asked for").inFile(inputName(path));
  const std::string end = input.endText();
  return end.empty() ? error : withRemark(error, end);
}

}  // namespace rdv
