#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <cmath>
#include <limits>

#include "capi/io/sample_grid.hpp"
#include "capi/io/strain_formats.hpp"
#include "capi/io/text_cells.hpp"
#include "capi/io/text_excerpt.hpp"

namespace knell::io {
namespace {

using detector::GpsTime;

constexpr size_t kMaxKeptBytes = size_t{1} << 30;

/// The word after `phrase`, which is in lower case, in the first line that has it.
std::string word_after(const TextTable& table, std::string_view phrase) {
  for (const std::string_view line : table.preamble()) {
    const size_t at = absl::AsciiStrToLower(std::string(line)).rfind(phrase);
    if (at == std::string::npos) continue;
    const std::string_view rest = trimmed(line.substr(at + phrase.size()));
    return std::string(rest.substr(0, rest.find_first_of(" \t,;\"")));
  }
  return "";
}

/// Where a table has its strain, and how it tells the time.
struct Layout {
  size_t strain_column = 0;
  size_t time_column = 0;
  /// GWOSC's text has no column of times, but a header:
  ///   # Gravitational wave strain for GW150914_R1 for H1 (see http://losc.ligo.org)
  ///   # This file has 16384 samples per second
  ///   # starting GPS 1126259447 duration 32
  std::optional<SampleGrid> stated_grid;
  std::string detector;

  [[nodiscard]] GpsTime stated_time(size_t row) const {
    return stated_grid->start + static_cast<double>(row) / stated_grid->sample_rate_hz;
  }
};

absl::StatusOr<Layout> layout_of(const TextTable& table) {
  const std::optional<double> rate_hz = parse_number(word_after(table, "this file has "));
  const std::optional<double> start_s = parse_number(word_after(table, "starting gps "));
  if (table.column_count() == 1 && rate_hz > 0 && std::isfinite(*rate_hz) && start_s &&
      std::abs(*start_s) <= GpsTime::kLimitSeconds) {
    return Layout{.stated_grid = SampleGrid{GpsTime::from_seconds(*start_s), *rate_hz},
                  .detector = word_after(table, " for ")};
  }
  const absl::StatusOr<std::vector<size_t>> columns =
      table.columns_of({{"time", "gps_time", "gpstime", "gps", "times", "t"}, {"strain", "h"}});
  if (!columns.ok()) return columns.status();
  return Layout{columns->back(), columns->front(), std::nullopt, ""};
}

size_t count_rows(std::string_view text) {
  Lines lines(text);
  size_t count = 0;
  while (lines.next_uncommented()) ++count;
  return count;
}

/// Under a stated grid, it counts the rows after the first that are left out.
absl::StatusOr<TextTable> read_around_merger(TextExcerpt& text, const Layout& layout,
                                             const StrainRequest& request, size_t& rows_left_out) {
  size_t rows_seen = text.opening().row_count();
  return text.read(kMaxKeptBytes, [&](std::string_view part) {
    const size_t rows_before = rows_seen;
    if (layout.stated_grid) rows_seen += count_rows(part);
    const std::optional<GpsTime> start = layout.stated_grid
                                             ? layout.stated_time(rows_before)
                                             : text.first_time(part, layout.time_column);
    const double offset_s = start ? *start - request.merger : 0;
    if (offset_s > request.reach_s) return TextExcerpt::Side::kAfter;
    if (offset_s >= -request.reach_s) return TextExcerpt::Side::kAmong;
    rows_left_out = rows_before - 1;
    return TextExcerpt::Side::kBefore;
  });
}

/// Rows that each have a time, and may skip some.
class TimedRows {
 public:
  TimedRows(const TextTable& table, Span<const GpsTime> times, const StrainRequest& request)
      : table_(table), times_(times), request_(request), end_(times.size()) {
    while (first_ < end_ && times[first_] - request.merger < -request.reach_s) ++first_;
    while (end_ > first_ && times[end_ - 1] - request.merger > request.reach_s) --end_;
  }

  absl::StatusOr<StrainFile> place(const std::string& path, Span<const double> strain) const {
    if (end_ < first_ + 2) {
      return table_.error_at(std::min(first_, times_.size() - 1),
                             "samples are missing: the times pass over the merger");
    }
    const absl::StatusOr<SampleGrid> grid = find_grid();
    if (!grid.ok()) return grid.status();
    const double rate_hz = grid->sample_rate_hz;
    const double origin = std::round((times_[first_] - grid->start) * rate_hz);
    StrainFile file = {grid->start + origin / rate_hz, rate_hz, {}, ""};
    file.strain.reserve(end_ - first_);
    for (size_t row = first_; row < end_; ++row) {
      const double offset_s = times_[row] - file.start;
      const double index = std::round(offset_s * rate_hz);
      if (index < static_cast<double>(file.strain.size()) ||
          std::abs(offset_s - index / rate_hz) > kTimeSlackSeconds) {
        return table_.error_at(row, absl::StrFormat("the time is not the next at an even %.9g Hz; "
                                                    "expected one grid of times, gaps apart",
                                                    rate_hz));
      }
      if (index >= StrainFile::kMaxSamples) return too_many_samples(path, rate_hz);
      file.strain.resize(static_cast<size_t>(index), std::numeric_limits<double>::quiet_NaN());
      file.strain.push_back(strain[row]);
      if (!std::isfinite(strain[row]) && request_.touches_segment(times_[row], times_[row])) {
        return table_.error_at(
            row, absl::StrFormat("found '%g', a gap inside the merger's segment; expected a finite "
                                 "number",
                                 strain[row]));
      }
    }
    return file;
  }

 private:
  /// Of the longest run of rows with no gap.
  [[nodiscard]] absl::StatusOr<SampleGrid> find_grid() const {
    const double usual_s = usual_step_s(times_.subspan(first_, end_ - first_));
    Span<const GpsTime> longest;
    size_t run = first_;
    for (size_t row = first_ + 1; row <= end_; ++row) {
      const double step_s = row < times_.size() ? times_[row] - times_[row - 1] : 0;
      const bool follows_gap = usual_s > 0 && step_s > 1.5 * usual_s;
      if (follows_gap && request_.touches_segment(times_[row - 1] + usual_s, times_[row])) {
        return table_.error_at(
            row, absl::StrFormat("samples are missing: the time steps by %.6g s, against %.6g s "
                                 "elsewhere; expected no gap inside the merger's segment",
                                 step_s, usual_s));
      }
      if (!follows_gap && row < end_) continue;
      if (row - run > longest.size()) longest = times_.subspan(run, row - run);
      run = row;
    }
    return fit_grid(longest, [&](size_t row, std::string_view why) {
      return table_.error_at(longest.data() - times_.data() + row, why);
    });
  }

  const TextTable& table_;
  Span<const GpsTime> times_;
  const StrainRequest& request_;
  size_t first_ = 0;  ///< These bound the rows that are wanted.
  size_t end_;
};

StrainExcerpt on_stated_grid(std::vector<double> strain, const Layout& layout,
                             size_t rows_left_out) {
  const GpsTime end = layout.stated_time(rows_left_out + strain.size());
  // The file's first row does not join the others, if any were left out between them.
  if (rows_left_out > 0) strain.erase(strain.begin());
  const GpsTime start = layout.stated_time(rows_left_out > 0 ? rows_left_out + 1 : 0);
  return {{start, layout.stated_grid->sample_rate_hz, std::move(strain), layout.detector},
          layout.stated_time(0),
          end};
}

absl::StatusOr<StrainExcerpt> at_own_times(const std::string& path, const TextTable& table,
                                           Span<const double> strain, const Layout& layout,
                                           const StrainRequest& request) {
  const absl::StatusOr<std::vector<GpsTime>> times = table.times(layout.time_column);
  if (!times.ok()) return times.status();
  if (times->size() < 2) return table.error_at(0, "found one sample, expected a time series");
  const GpsTime last = times->back();
  StrainExcerpt found = {{}, times->front(), last + (last - (*times)[times->size() - 2])};
  const bool misses_merger = found.file_start - request.merger > 0 || last - request.merger < 0;
  if (misses_merger && last - found.file_start > 0) return found;
  absl::StatusOr<StrainFile> file = TimedRows(table, *times, request).place(path, strain);
  if (!file.ok()) return file.status();
  found.file = *std::move(file);
  return found;
}

}  // namespace

absl::StatusOr<StrainExcerpt> read_strain_text(const std::string& path,
                                               const StrainRequest& request) {
  absl::StatusOr<TextExcerpt> text = TextExcerpt::open(path);
  if (!text.ok()) return text.status();
  const absl::StatusOr<Layout> layout = layout_of(text->opening());
  if (!layout.ok()) return layout.status();

  size_t rows_left_out = 0;
  const absl::StatusOr<TextTable> table =
      read_around_merger(*text, *layout, request, rows_left_out);
  if (!table.ok()) return table.status();
  absl::StatusOr<std::vector<double>> strain =
      table->numbers({layout->strain_column}, TextTable::Accept::kAny);
  if (!strain.ok()) return strain.status();

  absl::StatusOr<StrainExcerpt> found =
      layout->stated_grid ? on_stated_grid(*std::move(strain), *layout, rows_left_out)
                          : at_own_times(path, *table, *strain, *layout, request);
  if (found.ok() && !text->has_last_row()) found->file_end.reset();
  return found;
}

}  // namespace knell::io
