#include "player/still.h"

#include <fmt/core.h>

#include <filesystem>

#include "core/error_handling.h"
#include "media/output/sink.h"
#include "net/address.h"
#include "platform/files/file_names.h"

namespace rdv::player {

void savePng(const Snapshot& snapshot, const std::string& path, const Context& context) {
  OutputFile file(path, Placement::kOnCommit, context.guard, context.interruption);
  inFile(file.name(), [&] {
    Sink sink(file.descriptor(), {SinkKind::kPng, snapshot.video});
    sink.write(snapshot.picture.view(), {0, 1});
    sink.finish();
  });
  file.commit();
}

std::string freeStillName(const std::string& input, int64_t frame) {
  const bool unnamed = isStream(input) || input == "-" || net::isAddress(input);
  const std::string stem = unnamed ? "rdvplay" : std::filesystem::path(input).stem().native();
  return firstFreeName(fmt::format("{}-{:05}.png", stem, frame));
}

}  // namespace rdv::player
