#include "pipeline/splice.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "container/writer.h"
#include "pipeline/codecs.h"
#include "pipeline/errors.h"
#include "pipeline/rdv_file.h"
#include "pipeline/time_shift.h"

namespace rdv {
namespace {

bool sameCoding(const Track& a, const Track& b) {
  return a.kind == b.kind && a.codec == b.codec && a.timeBase == b.timeBase && a.setup == b.setup &&
         a.parameters == b.parameters;
}

class Splicer {
 public:
  Splicer(const Metadata& metadata, const Context& context, Report& report)
      : metadata_(metadata),
        context_(context),
        report_(report),
        output_(report.output, Placement::kBeside, context.guard, context.interruption),
        sink_(output_.descriptor()),
        writer_(sink_, metadata) {}

  void append(const RdvFile& file, bool keepGap) {
    Reader& reader = file.reader();
    if (!std::ranges::equal(reader.metadata().tracks, metadata_.tracks, sameCoding)) {
      throw Error(Fault::kFailed, "its audio or subtitle tracks differ from those of the first part")
          .inFile(file.name());
    }
    if (!reader.metadata().chapters.empty() && reader.metadata().chapters != metadata_.chapters) {
      report_.warnings.push_back("the chapters of " + file.name() + " are not kept");
    }
    bool follows = frame_.video != nullptr;  // another part, and has had no frame yet
    while (std::optional<Record> record = inFile(file.name(), [&] { return reader.next(); })) {
      if (const auto* first = std::get_if<StoredFrame>(&*record); first != nullptr && std::exchange(follows, false)) {
        inFile(output_.name(), [&] { startPart(*first, file, keepGap); });
      }
      inFile(output_.name(), [&] { std::visit([&](auto& item) { copy(item, reader); }, *record); });
    }
  }

  void finish(const Origin& origin) {
    if (report_.frames == 0) throw Error(Fault::kDamaged, "holds no whole frame");
    inFile(output_.name(), [&] { writer_.finish(origin); });
    report_.bytes = writer_.bytes();
    output_.commit();
  }

 private:
  void startPart(const StoredFrame& first, const RdvFile& file, bool keepGap) {
    constexpr double kVisibleGap = 0.25;  // seconds
    const Nanoseconds start = toNanoseconds(first.time.pts, file.reader().video().timeBase);
    const bool stays = keepGap && start > frame_.start;
    if (const double gap = toSeconds(start - frame_.end(), kNanosecond); stays && gap > kVisibleGap) {
      report_.notes.push_back(
          fmt::format("{} starts {:.1f} s after the part before it ends; --no-gaps closes that gap", file.name(), gap));
    }
    shift_ = TimeShift(stays ? 0 : frame_.end() - start);
    writer_.startPart(first.wallClock);
  }

  void copy(const StoredFrame& stored, const Reader& reader) {
    const Rational timeBase = reader.video().timeBase;
    if (stored.newDescription) {
      if (!frame_.video) report_.codec = codecName(reader.codec());
      frame_.video = std::make_shared<VideoDescription>(reader.video());
      writer_.describe(reader.codec(), reader.video());
    }
    frame_.time = {shift_.apply(stored.time.pts, timeBase), stored.time.duration};
    frame_.start = toNanoseconds(frame_.time.pts, timeBase);
    writer_.writeFrame(stored.packet, frame_.time, stored.extras);
    tally_.add(frame_);
    report_.bytes = writer_.bytes();
    context_.progress(report_, "copying", report_.frames);
  }

  void copy(TrackPacket& packet, const Reader& /*reader*/) {
    shift_.apply(packet, metadata_.tracks.at(packet.track));
    writer_.writeTrackPacket(packet);
  }

  Metadata metadata_;
  const Context& context_;
  Report& report_;
  OutputFile output_;
  FileSink sink_;
  Writer writer_;
  Tally tally_{report_};
  Frame frame_;  // the last one written; its start counts from timestamp 0
  TimeShift shift_;
};

}  // namespace

void joinFiles(const std::vector<std::string>& inputs, bool keepGaps, const Context& context, Report& report) {
  context.guard.check(report.output);
  std::optional<Splicer> splicer;
  Origin origin;
  for (const std::string& path : inputs) {
    const RdvFile file(path, Tolerance::kStrict);
    if (!splicer) splicer.emplace(file.reader().metadata(), context, report);
    splicer->append(file, keepGaps);
    origin.damaged = origin.damaged || (file.survey() && file.survey()->index.origin.damaged);
  }
  if (splicer) splicer->finish(origin);
}

}  // namespace rdv
