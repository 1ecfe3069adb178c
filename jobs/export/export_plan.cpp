#include "jobs/export/export_plan.h"

#include <algorithm>
#include <utility>

#include "core/error_handling.h"
#include "stream/observer.h"

namespace rdv {
namespace {

class ExportAnalyser final : public Consumer {
 public:
  explicit ExportAnalyser(const Metadata& metadata) : tracks(metadata.tracks) {}

  void take(const Frame& frame) override { (ticks ? *ticks : ticks.emplace()).add(*frame.video, frame.time); }
  void take(const TrackPacket& packet) override { tracks.add(packet); }

  TrackAnalyser tracks;
  std::optional<TickChooser> ticks;
};

// Returns the selection without its frames before `first` and from `end` on.
Selection narrowed(Selection selection, std::optional<int64_t> first, std::optional<int64_t> end) {
  if (selection.frames.empty()) selection.frames.emplace_back();
  if (first) {
    selection.frames.front().first = *first;
    selection.from = 0;
  }
  if (end) {
    selection.frames.front().end = *end;
    selection.to.reset();
  }
  return selection;
}

}  // namespace

std::vector<VideoDescription> findDescriptions(const std::string& path, const RdvInput& input,
                                               const InputOptions& options, const Context& context) {
  if (input.summary()->index.spans.size() < 2) return {input.firstVideo()};
  std::vector<VideoDescription> videos;
  std::shared_ptr<const VideoDescription> last;
  Observer collector(nullptr, [&](const Frame& frame) {
    if (std::exchange(last, frame.video) != frame.video && std::ranges::find(videos, *last) == videos.end())
      videos.push_back(*last);
  });
  ignoringBadData([&] { RdvInput(path, videoOnly(options), PixelMode::kListed, context).read(collector); });
  return videos.empty() ? std::vector{input.firstVideo()} : videos;
}

std::vector<ExportPart> findParts(const std::string& path, const RdvInput& input, const ExportOptions& options,
                                  const Context& context) {
  const ConversionOptions& conversions = options.conversions;
  if (input.summary()->index.spans.size() < 2 || isForSharing(conversions.kind)) {
    return {{options.input, conversions.converted(input.firstVideo())}};
  }
  std::vector<ExportPart> parts;
  std::shared_ptr<const VideoDescription> last;
  Observer splitter(nullptr, [&](const Frame& frame) {
    if (std::exchange(last, frame.video) == frame.video) return;
    const VideoDescription video = conversions.converted(*frame.video);
    if (!parts.empty() && !needsNewFile(conversions.kind, parts.back().video, video)) return;
    ExportPart part{options.input, video};
    if (!parts.empty() && options.input.selection.contiguous()) {
      part.input.selection = narrowed(options.input.selection, frame.number, std::nullopt);
      Selection& before = parts.back().input.selection;
      before = narrowed(before, std::nullopt, frame.number);
    }
    parts.push_back(std::move(part));
  });
  ignoringBadData([&] { RdvInput(path, videoOnly(options.input), PixelMode::kListed, context).read(splitter); });
  return parts;
}

bool needsPassPerPart(const RdvInput& input) { return input.hasPackets() || !input.metadata().chapters.empty(); }

ExportAnalysis analyseExport(const std::string& path, const RdvInput& input, const InputOptions& options, SinkKind kind,
                             const Context& context) {
  const FileSummary* summary = input.summary();
  const bool hasTracks = holdsTracks(kind) && input.hasPackets();
  if (!summary || (!hasTracks && !TickChooser::needsAllFrames(kind) && summary->index.spans.size() == 1)) return {};
  RdvInput listed(path, hasTracks ? options : videoOnly(options), PixelMode::kListed, context);
  ExportAnalyser analyser(listed.metadata());
  ignoringBadData([&] { listed.read(analyser); });
  return {analyser.tracks.finish(), analyser.ticks};
}

}  // namespace rdv
