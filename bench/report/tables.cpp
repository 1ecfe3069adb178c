#include "bench/report/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/report/text_table.h"
#include "platform/text.h"

namespace rdv::bench {
namespace {

// Returns a table whose first columns name the setup, followed by `headings`.
TextTable setupTable(const Cells& headings) {
  const Cells words{"codec", "effort", "device", "frames in"};
  return {words.size(), words + Cells{"threads"} + headings};
}

Cells setupCells(const Setup& setup) {
  return {setup.codec + (setup.scalar ? " (plain)" : ""), setup.effort, setup.device, setup.memory,
          std::to_string(setup.threads)};
}

Cells speedHeadings() { return {"ratio", "enc Gpx/s", "fps", "changed Gpx/s", "dec Gpx/s", "fps", "changed Gpx/s"}; }

std::vector<Figure> speedFigures(const ClipResult& result, const ResultRow& row) {
  std::vector<Figure> figures{result.ratio(row)};
  for (const Speed* speed : {&row.encode, &row.decode}) {
    figures.insert(figures.end(),
                   {result.gigapixels(speed->fps.median), speed->fps.median,
                    speed->fpsWithoutRepeats ? Figure(result.gigapixels(*speed->fpsWithoutRepeats)) : std::nullopt});
  }
  return figures;
}

Cells spreadCells(const RepeatStats& stats) {
  return {stats.repeats > 1 ? fmt::format("{:.1f}", 100 * stats.relativeRange()) : "-", std::to_string(stats.repeats)};
}

std::string mebibytes(std::optional<uint64_t> bytes) {
  return bytes ? cell(static_cast<double>(*bytes) / (1 << 20)) : "-";
}

Cells costHeadings(const std::string& direction) {
  return {direction + " % of copy", "% of bus", "host MiB", "GPU MiB"};
}

Cells costCells(const Speed& speed) {
  return {cell(speed.copyShare, 100), cell(speed.busShare, 100), mebibytes(speed.hostBytes),
          mebibytes(speed.deviceBytes)};
}

std::string limitTable(const ClipResult& result) {
  TextTable table(2, {"limit", "device", "threads", "Gpx/s", "fps"});
  for (const Limit& limit : result.limits) {
    table.add({limit.kind, limit.device, limit.threads ? std::to_string(*limit.threads) : "-",
               cell(result.gigapixels(limit.fps)), cell(limit.fps)});
  }
  return table.text();
}

Cells latencyCells(const Speed& speed) {
  return {cell(speed.latency->median, 1e3), cell(speed.latency->p99, 1e3), cell(speed.latency->keyMedian, 1e3)};
}

// Returns the geometric means of the setup's figures over the clips, or nothing if a clip has no row for it.
std::optional<Cells> meanCells(std::span<const ClipResult* const> clips, const Setup& setup) {
  std::vector<Figure> means(speedHeadings().size(), 1.0);
  for (const ClipResult* clip : clips) {
    const auto row = std::ranges::find(clip->rows, setup, &ResultRow::setup);
    if (row == clip->rows.end()) return std::nullopt;
    const std::vector<Figure> figures = speedFigures(*clip, *row);
    for (size_t i = 0; i < means.size(); ++i) {
      if (!figures[i]) means[i].reset();
      if (means[i]) *means[i] *= std::pow(*figures[i], 1.0 / static_cast<double>(clips.size()));
    }
  }
  Cells cells;
  for (const Figure& mean : means) cells.push_back(cell(mean));
  return cells;
}

}  // namespace

std::string clipTables(const ClipResult& result) {
  if (result.rows.empty()) return "";
  TextTable speeds = setupTable(Cells{"bytes"} + speedHeadings());
  TextTable spreads = setupTable({"enc spread %", "repeats", "dec spread %", "repeats"});
  TextTable costs = setupTable(costHeadings("enc") + costHeadings("dec"));
  TextTable latencies = setupTable({"enc p50 ms", "p99 ms", "key ms", "dec p50 ms", "p99 ms", "key ms"});
  for (const ResultRow& row : result.rows) {
    const Cells setup = setupCells(row.setup);
    Cells cells{std::to_string(row.bytes)};
    for (const Figure& figure : speedFigures(result, row)) cells.push_back(cell(figure));
    speeds.add(setup + cells);
    spreads.add(setup + spreadCells(row.encode.fps) + spreadCells(row.decode.fps));
    if (row.encode.copyShare || row.encode.busShare) costs.add(setup + costCells(row.encode) + costCells(row.decode));
    if (row.encode.latency) latencies.add(setup + latencyCells(row.encode) + latencyCells(row.decode));
  }
  return fmt::format("{}: {}x{} {}, {} frames, {} changed\n", printable(result.input), result.format->width,
                     result.format->height, result.format->layout.name, result.frames, result.changedFrames) +
         speeds.text() + spreads.text() + costs.text() + limitTable(result) + latencies.text();
}

std::string meanTable(std::span<const ClipResult> results) {
  std::vector<const ClipResult*> clips;
  for (const ClipResult& result : results) {
    if (!result.rows.empty()) clips.push_back(&result);
  }
  if (clips.size() < 2) return "";
  TextTable table = setupTable(speedHeadings());
  for (const ResultRow& row : clips.front()->rows) {
    if (const std::optional<Cells> cells = meanCells(clips, row.setup)) table.add(setupCells(row.setup) + *cells);
  }
  return fmt::format("Geometric means of {} clips\n{}", clips.size(), table.text());
}

std::string transferTable(const TransferResult& result) {
  TextTable gpu(1,
                {"overlap", "slices", "ms", "spread %", "repeats", "% saved", "% of raw size", "x plain", "x tuned"});
  for (const TransferRow& row : result.rows) {
    gpu.add(Cells{row.overlap, std::to_string(row.slices), cell(row.seconds.median, 1e3)} + spreadCells(row.seconds) +
            Cells{fmt::format("{:.1f}", 100 * row.savedShare), cell(result.sizeShare(row), 100),
                  cell(result.scalarSeconds.median / row.seconds.median),
                  cell(result.simdSeconds.median / row.seconds.median)});
  }
  TextTable cpu(1, {"CPU encoder", "threads", "ms", "spread %", "repeats"});
  cpu.add(Cells{"plain", "1", cell(result.scalarSeconds.median, 1e3)} + spreadCells(result.scalarSeconds));
  cpu.add(Cells{"tuned", std::to_string(result.threads), cell(result.simdSeconds.median, 1e3)} +
          spreadCells(result.simdSeconds));
  return fmt::format("{}: {}x{} {}, {} on {}\n{}{}",
                     result.input.empty() ? "generated picture" : printable(result.input), result.format.width,
                     result.format.height, result.format.layout.name, result.codec, result.device, gpu.text(),
                     cpu.text());
}

}  // namespace rdv::bench
