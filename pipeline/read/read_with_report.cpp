#include "pipeline/read/read_with_report.h"

#include "pipeline/read/read_ahead.h"
#include "stream/observer.h"

namespace rdv {

void readWithReport(RdvInput& input, Consumer* next, Step step, const Context& context, Report& report,
                    const std::function<void(Input&, Consumer&)>& pass) {
  input.fillReport(report);
  ReportCounter counter(report);
  Observer observer(next, [&](const Frame& frame) {
    counter.add(frame);
    context.progress(report, step, report.frames);
  });
  try {
    pass(input, observer);
  } catch (const Error&) {
    input.fillReport(report);
    throw;
  }
  input.fillReport(report);
  if (report.frames == 0) throw emptySelectionError(report.input, input);
}

void readInTurn(Input& input, Consumer& consumer) { input.read(consumer); }

void readOverlapped(Input& input, Consumer& consumer) {
  ReadAhead readAhead(input, {});
  for (StreamItem item; readAhead.next(item);) {
    if (item.track) {
      consumer.take(*item.track);
    } else {
      consumer.take(item.frame);
    }
  }
}

}  // namespace rdv
