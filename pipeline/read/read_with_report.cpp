#include "pipeline/read/read_with_report.h"

#include "pipeline/read/read_ahead.h"
#include "stream/observer.h"

namespace rdv {

void readInto(RdvInput& input, Consumer* next, const char* step, const Context& context, Report& report,
              const std::function<void(Input&, Consumer&)>& pass) {
  input.describeIn(report);
  ReportCounter tally(report);
  Observer observer(next, [&](const Frame& frame) {
    tally.add(frame);
    context.progress(report, step, report.frames);
  });
  try {
    pass(input, observer);
  } catch (const Error&) {
    input.describeIn(report);
    throw;
  }
  input.describeIn(report);
  if (report.frames == 0) throw nothingSelected(report.input, input);
}

void inTurn(Input& input, Consumer& consumer) { input.read(consumer); }

void overlapped(Input& input, Consumer& consumer) {
  ReadAhead feed(input, {});
  for (StreamItem item; feed.next(item);) {
    if (item.track) {
      consumer.take(*item.track);
    } else {
      consumer.take(item.frame);
    }
  }
}

}  // namespace rdv
