#include "pipeline/splice.h"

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

  void append(const RdvFile& file) {
    Reader& reader = file.reader();
    if (!std::ranges::equal(reader.metadata().tracks, metadata_.tracks, sameCoding)) {
      throw Error(Fault::kFailed, "its audio or subtitle tracks differ from those of the first part")
          .inFile(file.name());
    }
    if (!reader.metadata().chapters.empty() && reader.metadata().chapters != metadata_.chapters) {
      report_.warnings.push_back("the chapters of " + file.name() + " are not kept");
    }
    atStart_ = true;
    while (std::optional<Record> record = inFile(file.name(), [&] { return reader.next(); })) {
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
  void copy(const StoredFrame& stored, const Reader& reader) {
    const Rational timeBase = reader.video().timeBase;
    if (std::exchange(atStart_, false) && frame_.video) {
      const Nanoseconds start = toNanoseconds(stored.time.pts, timeBase);
      shift_ = TimeShift(start > frame_.start ? 0 : frame_.end() - start);
      writer_.startPart(stored.wallClock);
    }
    if (stored.newDescription) {
      if (!frame_.video) report_.codec = codecName(reader.codec());
      frame_.video = std::make_shared<VideoDescription>(reader.video());
      writer_.describe(reader.codec(), reader.video());
    }
    frame_.time = {shift_.apply(stored.time.pts, timeBase), stored.time.duration};
    frame_.start = toNanoseconds(frame_.time.pts, timeBase);
    writer_.writeFrame(stored.packet, frame_.time);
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
  bool atStart_ = true;  // of a part
};

}  // namespace

void joinFiles(const std::vector<std::string>& inputs, const Context& context, Report& report) {
  context.guard.check(report.output);
  std::optional<Splicer> splicer;
  Origin origin;
  for (const std::string& path : inputs) {
    const RdvFile file(path, Tolerance::kStrict);
    if (!splicer) splicer.emplace(file.reader().metadata(), context, report);
    splicer->append(file);
    origin.damaged = origin.damaged || (file.survey() && file.survey()->index.origin.damaged);
  }
  if (splicer) splicer->finish(origin);
}

void salvageFile(const Context& context, Report& report) {
  context.guard.check(report.output);
  const RdvFile file(report.input, Tolerance::kSalvage);
  Splicer splicer(file.reader().metadata(), context, report);
  splicer.append(file);
  const std::vector<Loss>& losses = file.reader().losses();
  splicer.finish({.damaged = !losses.empty()});
  try {
    reportSalvage(losses, report.warnings);
  } catch (const Error& error) {
    throw withRemark(error, keptIn(report.frames, report.output));
  }
}

}  // namespace rdv
