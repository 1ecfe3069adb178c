#include "pipeline/edit/plan_edit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error_handling.h"
#include "pipeline/edit/idle_finder.h"
#include "pipeline/read/rdv_file.h"
#include "stream/observer.h"

namespace rdv {
namespace {

// Tools show lengths in milliseconds, so a time that is this close to the end means the end.
constexpr Nanoseconds kEndSlack = kOneMillisecond;

std::string secondsText(Nanoseconds time) { return fmt::format("{:.3f} s", toSeconds(time, kNanosecondTimeBase)); }

class EditPlanner {
 public:
  EditPlanner(const std::string& path, InputOptions options, const Context& context, Report& report)
      : path_(path),
        request_(std::exchange(options.request, {})),
        options_(std::move(options)),
        context_(context),
        report_(report) {
    if (isRereadable(path) && !options_.raw && isRdvFile(path)) {
      const RdvFile file(path, options_.salvage ? Tolerance::kSalvage : Tolerance::kStrict);
      if (file.summary() != nullptr && !file.summary()->index.keys.empty()) index_ = file.summary()->index;
    }
    if (index_) length_ = index_->end() - index_->start();
  }

  InputOptions run() {
    Selection& selection = options_.selection;
    if (request_.fromEnd) selection.from = std::max<Nanoseconds>(measureLength() - *request_.fromEnd, 0);
    if (request_.toEnd) selection.to = std::max<Nanoseconds>(measureLength() - *request_.toEnd, 0);
    for (const TimeSpan& range : request_.keep) checkRange(range);
    for (const TimeSpan& range : request_.cut) checkRange(range);
    for (const Mask& mask : options_.picture.masks) checkRange(mask.span);
    remove(request_.cut);
    if (!request_.keep.empty()) remove(Gaps(request_.keep).keptParts({0, TimeSpan::kLatest}));
    selection.erases = !request_.keep.empty() || !request_.cut.empty();
    if (index_) options_.picture.check(selectedFormats());
    if (request_.maxIdle) shortenIdleTime(*request_.maxIdle);
    return std::move(options_);
  }

 private:
  void requireFile(const char* purpose) const {
    if (!isRereadable(path_))
      throw Error(ErrorKind::kUsage, fmt::format("is a pipe, and {} needs a file that can be read twice", purpose));
  }

  [[nodiscard]] InputOptions wholeInput() const {
    InputOptions whole = options_;
    whole.selection = {};
    whole.changedOnly = false;
    return whole;
  }

  // Only decoding tells the true length of the video in another container.
  Nanoseconds measureLength() {
    if (length_) return *length_;
    requireFile("counting from the end");
    Nanoseconds end = 0;
    Observer observer(nullptr, [&](const Frame& frame) {
      end = std::max(end, frame.end());
      context_.progress(report_, Step::kScanning, frame.number);
    });
    InputOptions options = videoOnly(wholeInput());
    options.picture = {};
    ignoringBadData([&] { openInput(path_, options, context_)->read(observer); });
    return *(length_ = end);
  }

  // A pipe's length is not known in time. Another container is measured only if the length that it states is too short.
  void checkRange(TimeSpan range) {
    if (!isRereadable(path_) || (range.begin <= 0 && range.end == TimeSpan::kLatest)) return;
    const auto fits = [&](Nanoseconds length) {
      return range.begin < length && (range.end == TimeSpan::kLatest || range.end <= length + kEndSlack);
    };
    if (!length_ && !statedLength_) {
      const std::optional<double> seconds = openInput(path_, videoOnly(wholeInput()), context_)->expectedSeconds();
      statedLength_ = std::llround(seconds.value_or(0) * kOneSecond);
    }
    if ((!length_ && fits(*statedLength_)) || fits(measureLength())) return;
    throw Error(ErrorKind::kUsage, fmt::format("lasts {}, so the range from {} to {} does not fit",
                                               secondsText(*length_), secondsText(range.begin),
                                               range.end == TimeSpan::kLatest ? "its end" : secondsText(range.end)));
  }

  // Takes the ranges out of the selection. One that touches an end of the selection moves that end.
  void remove(std::vector<TimeSpan> ranges) {
    if (ranges.empty()) return;
    Selection& selection = options_.selection;
    for (TimeSpan& range : ranges) {
      if (length_ && range.end >= *length_ - kEndSlack) range.end = TimeSpan::kLatest;
    }
    ranges.insert(ranges.end(), selection.gaps.begin(), selection.gaps.end());
    const std::vector<TimeSpan> kept =
        Gaps(std::move(ranges)).keptParts({selection.from, selection.to.value_or(TimeSpan::kLatest)});
    if (kept.empty()) throw Error(ErrorKind::kUsage, "nothing of it would be left");
    selection.from = kept.front().begin;
    if (kept.back().end != TimeSpan::kLatest) selection.to = kept.back().end;
    selection.gaps = Gaps(kept).keptParts({kept.front().begin, kept.back().end});
  }

  // Returns the formats of the groups that the selection reaches into.
  [[nodiscard]] std::vector<PictureFormat> selectedFormats() const {
    const Selection& selection = options_.selection;
    const Gaps gaps(selection.gaps);
    const auto startOf = [&](const KeyPoint& key) { return std::llround(index_->elapsedSeconds(key) * kOneSecond); };
    std::vector<PictureFormat> formats;
    for (auto key = index_->keys.begin(); key != index_->keys.end(); ++key) {
      const bool last = key + 1 == index_->keys.end();
      const TimeSpan shown{startOf(*key) + kTypedTimeSlack, last ? *length_ : startOf(key[1]) - kTypedTimeSlack};
      const bool reached = !selection.isPast(key->frame, shown.begin) && selection.nextTime(shown.begin) <= shown.end &&
                           (last || selection.nextNumber(key->frame) < key[1].frame) && gaps.keeps(shown);
      const PictureFormat& format = index_->spans[key->span].video.format;
      if (reached && (formats.empty() || formats.back() != format)) formats.push_back(format);
    }
    return formats;
  }

  void shortenIdleTime(Nanoseconds maxIdle) {
    requireFile("finding idle time");
    InputOptions options = wholeInput();
    options.selection = {.from = options_.selection.from, .to = options_.selection.to};
    options.storedTimes = true;
    const std::unique_ptr<Input> input = openInput(path_, options, context_);
    IdleFinder finder(input->metadata().tracks);
    int64_t frames = 0;
    report_.expectedFrames = input->expectedFrames();
    Observer observer(&finder, [&](const Frame& /*frame*/) { context_.progress(report_, Step::kScanning, ++frames); });
    ignoringBadData([&] { input->read(observer); });
    const Selection& selection = options_.selection;
    const std::vector<TimeSpan> idle = finder.excess(
        maxIdle, Gaps(selection.gaps).keptParts({selection.from, selection.to.value_or(TimeSpan::kLatest)}));
    Nanoseconds removed = 0;
    for (const TimeSpan& span : idle) removed += span.end - span.begin;
    report_.notes.push_back(idle.empty() ? "no idle stretch is that long"
                                         : fmt::format("{} of idle time are removed, in {} {}", secondsText(removed),
                                                       idle.size(), idle.size() == 1 ? "place" : "places"));
    remove(idle);
  }

  const std::string& path_;
  EditRequest request_;
  InputOptions options_;
  const Context& context_;
  Report& report_;
  std::optional<Index> index_;
  std::optional<Nanoseconds> length_;
  std::optional<Nanoseconds> statedLength_;  // by another container; 0 if it states none
};

}  // namespace

InputOptions planEdit(const std::string& path, InputOptions options, const Context& context, Report& report) {
  if (options.request.empty() && options.picture.empty()) return options;
  return EditPlanner(path, std::move(options), context, report).run();
}

}  // namespace rdv
