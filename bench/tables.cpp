#include "bench/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace rdv::bench {
namespace {

using Cells = std::vector<std::string>;
using Figure = std::optional<double>;

class Table {
 public:
  explicit Table(const Cells& heads) { addLine({"codec", "effort", "device", "frames in", "threads"}, heads); }

  void add(const Setup& setup, const Cells& figures) {
    addLine({setup.codec + (setup.plain ? " (plain)" : ""), setup.effort, setup.device, setup.memory,
             std::to_string(setup.threads)},
            figures);
  }

  // Followed by a blank line; empty without rows.
  [[nodiscard]] std::string text() const {
    constexpr size_t kWordColumns = 4;
    if (lines_.size() == 1) return "";
    std::string text;
    for (const Cells& line : lines_) {
      for (size_t i = 0; i < line.size(); ++i) {
        text += i < kWordColumns ? fmt::format("  {:<{}}", line[i], widths_[i])
                                 : fmt::format("  {:>{}}", line[i], widths_[i]);
      }
      text += '\n';
    }
    return text + '\n';
  }

 private:
  void addLine(Cells line, const Cells& figures) {
    line.insert(line.end(), figures.begin(), figures.end());
    widths_.resize(line.size());
    for (size_t i = 0; i < line.size(); ++i) widths_[i] = std::max(widths_[i], line[i].size());
    lines_.push_back(std::move(line));
  }

  std::vector<Cells> lines_;
  std::vector<size_t> widths_;
};

// With three digits or more.
std::string cell(Figure figure, double scale = 1) {
  if (!figure) return "-";
  const double value = *figure * scale;
  return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3);
}

Cells speedHeads() { return {"ratio", "enc Gpx/s", "fps", "changed Gpx/s", "dec Gpx/s", "fps", "changed Gpx/s"}; }

std::vector<Figure> speedFigures(const ClipResult& result, const Row& row) {
  std::vector<Figure> figures{result.ratio(row)};
  for (const Speed* speed : {&row.encode, &row.decode}) {
    figures.insert(figures.end(), {result.gigapixels(speed->fps), speed->fps,
                                   speed->changedFps ? Figure(result.gigapixels(*speed->changedFps)) : std::nullopt});
  }
  return figures;
}

Cells deviceCells(const Speed& speed) {
  return {cell(static_cast<double>(*speed.deviceBytes), 1.0 / (1 << 20)), cell(speed.busShare, 100)};
}

Cells latencyCells(const Speed& speed) {
  return {cell(speed.latency->median, 1e3), cell(speed.latency->p99, 1e3), cell(speed.latency->keyMedian, 1e3)};
}

Cells operator+(Cells left, const Cells& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

// Nothing unless every clip has a row for the setup.
std::optional<Cells> meanCells(std::span<const ClipResult* const> clips, const Setup& setup) {
  std::vector<Figure> means(speedHeads().size(), 1.0);
  for (const ClipResult* clip : clips) {
    const auto row = std::ranges::find(clip->rows, setup, &Row::setup);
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
  Table speeds(Cells{"bytes"} + speedHeads());
  Table devices({"enc MiB", "% of bus", "dec MiB", "% of bus"});
  Table latencies({"enc p50 ms", "p99 ms", "key ms", "dec p50 ms", "p99 ms", "key ms"});
  for (const Row& row : result.rows) {
    Cells cells{std::to_string(row.bytes)};
    for (const Figure& figure : speedFigures(result, row)) cells.push_back(cell(figure));
    speeds.add(row.setup, cells);
    if (row.encode.deviceBytes) devices.add(row.setup, deviceCells(row.encode) + deviceCells(row.decode));
    if (row.encode.latency) latencies.add(row.setup, latencyCells(row.encode) + latencyCells(row.decode));
  }
  return fmt::format("{}: {}x{} {}, {} frames, {} changed\n{}{}{}", result.input, result.format->width,
                     result.format->height, result.format->layout.name, result.frames, result.changedFrames,
                     speeds.text(), devices.text(), latencies.text());
}

std::string meanTable(std::span<const ClipResult> results) {
  std::vector<const ClipResult*> clips;
  for (const ClipResult& result : results) {
    if (!result.rows.empty()) clips.push_back(&result);
  }
  if (clips.size() < 2) return "";
  Table table(speedHeads());
  for (const Row& row : clips.front()->rows) {
    if (const std::optional<Cells> cells = meanCells(clips, row.setup)) table.add(row.setup, *cells);
  }
  return fmt::format("Geometric means of {} clips\n{}", clips.size(), table.text());
}

}  // namespace rdv::bench
