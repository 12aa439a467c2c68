#include "capi/io/tdi_series_file.hpp"

#include <absl/strings/str_format.h>

#include <cmath>

#include "capi/io/input_file.hpp"
#include "capi/io/sample_grid.hpp"
#include "capi/io/tdi_columns.hpp"
#include "capi/io/tdi_source.hpp"
#include "capi/io/text_excerpt.hpp"

namespace knell::io {
namespace {

using detector::GpsTime;

class TextSource final : public TdiSource {
 public:
  TextSource(TextTable table, const TdiColumns& layout, std::vector<double> values)
      : table_(std::move(table)), width_(layout.columns.size()), values_(std::move(values)) {
    row_count = table_.row_count();
    is_michelson = layout.is_michelson;
    tdi_generation = layout.tdi_generation;
  }

  [[nodiscard]] absl::StatusOr<std::vector<double>> read(size_t column, size_t first,
                                                         size_t count) const override {
    std::vector<double> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = values_[(first + i) * width_ + column];
    return values;
  }

  [[nodiscard]] absl::Status error_at(size_t row, std::string_view message) const override {
    return table_.error_at(row, message);
  }

 private:
  TextTable table_;
  size_t width_;
  std::vector<double> values_;
};

absl::StatusOr<std::unique_ptr<TdiSource>> open_text(const std::string& path,
                                                     std::optional<Stretch> stretch) {
  absl::StatusOr<TextExcerpt> text = TextExcerpt::open(path);
  if (!text.ok()) return text.status();
  const absl::StatusOr<TdiColumns> layout = find_tdi_columns(text->opening(), TdiDomain::kTime);
  if (!layout.ok()) return layout.status();
  absl::StatusOr<TextTable> table = text->read(TextTable::kMaxBytes, [&](std::string_view part) {
    const std::optional<GpsTime> start = text->first_time(part, layout->columns[0]);
    const double share =
        start && stretch ? (start->seconds() - stretch->start_s) / stretch->duration_s : 0;
    if (share < 0) return TextExcerpt::Side::kBefore;
    return share > 1 ? TextExcerpt::Side::kAfter : TextExcerpt::Side::kAmong;
  });
  if (!table.ok()) return table.status();
  absl::StatusOr<std::vector<double>> values =
      table->numbers(layout->columns, TextTable::Accept::kAny);
  if (!values.ok()) return values.status();
  auto source = std::make_unique<TextSource>(*std::move(table), *layout, *std::move(values));
  source->has_last_row = text->has_last_row();
  return source;
}

struct RowRange {
  size_t first = 0;
  size_t count = 0;
};

absl::StatusOr<std::vector<GpsTime>> read_times(const TdiSource& source, RowRange rows) {
  const absl::StatusOr<std::vector<double>> seconds = source.read(0, rows.first, rows.count);
  if (!seconds.ok()) return seconds.status();
  std::vector<GpsTime> times;
  times.reserve(rows.count);
  for (const double time_s : *seconds) {
    if (!(std::abs(time_s) <= GpsTime::kLimitSeconds)) {
      return source.error_at(rows.first + times.size(),
                             absl::StrFormat("found %g, expected a time in seconds", time_s));
    }
    times.push_back(GpsTime::from_seconds(time_s));
  }
  return times;
}

/// Looks up single times, and keeps the first failure to do so.
class Clock {
 public:
  explicit Clock(const TdiSource& source) : source_(source) {}

  double time_s(size_t row) {
    const absl::StatusOr<std::vector<GpsTime>> times = read_times(source_, {row, 1});
    status.Update(times.status());
    return times.ok() ? times->front().seconds() : 0;
  }

  /// By bisection, so that gaps elsewhere in the file do no harm.
  size_t rows_before(double at_s) {
    size_t low = 0;
    for (size_t high = source_.row_count; low < high;) {
      const size_t middle = (low + high) / 2;
      if (time_s(middle) < at_s) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// The shorter of the two steps beside a row, as the other may be a gap.
  double step_s(size_t row) {
    const size_t last = source_.row_count - 1;
    const size_t after = std::min(row + 1, last);
    const size_t before = std::clamp<size_t>(row, 1, last);
    return std::min(time_s(after) - time_s(after - 1), time_s(before) - time_s(before - 1));
  }

  absl::Status status;

 private:
  const TdiSource& source_;
};

absl::StatusOr<RowRange> find_rows(const TdiSource& source, const Stretch& stretch) {
  Clock clock(source);
  const size_t last = source.row_count - 1;
  const size_t near = std::min(clock.rows_before(stretch.start_s), last);
  const double step_s = clock.step_s(near);
  const size_t first = std::min(clock.rows_before(stretch.start_s - step_s / 2), last);
  const double start_s = clock.time_s(first);
  const size_t end =
      std::max(clock.rows_before(start_s + stretch.duration_s - step_s / 2), first + 1);
  const bool has_start = std::abs(start_s - stretch.start_s) <= step_s / 2;
  const bool has_end = clock.time_s(end - 1) + 1.5 * step_s >= start_s + stretch.duration_s;
  const double file_start_s = clock.time_s(0);
  const double file_end_s = clock.time_s(last);
  if (!clock.status.ok()) return clock.status;
  if (!(step_s > 0)) return source.error_at(near, "expected times that increase");
  if (has_start && has_end) return RowRange{first, end - first};

  const std::string wanted =
      absl::StrFormat("expected samples all through the segment, from %.12g to %.12g s",
                      stretch.start_s, stretch.start_s + stretch.duration_s);
  const bool is_inside = stretch.start_s >= file_start_s &&
                         stretch.start_s + stretch.duration_s <= file_end_s + step_s;
  std::string found = absl::StrFormat("the times run from %.12g", file_start_s);
  found += source.has_last_row ? absl::StrFormat(" to %.12g s; ", file_end_s) : " s on; ";
  if (is_inside) found = "samples are missing next to this one; ";
  return source.error_at(has_start ? end - 1 : first, found + wanted);
}

absl::StatusOr<TdiSeriesFile> read_rows(const TdiSource& source, RowRange rows) {
  if (rows.count > detector::kMaxSegmentSamples) {
    return source.error_at(
        rows.first, absl::StrFormat("the segment has %d samples, over the limit of %d", rows.count,
                                    detector::kMaxSegmentSamples));
  }
  const auto error_at = [&](size_t row, std::string_view message) {
    return source.error_at(rows.first + row, message);
  };
  const absl::StatusOr<std::vector<GpsTime>> times = read_times(source, rows);
  if (!times.ok()) return times.status();
  const absl::StatusOr<SampleGrid> grid = fit_grid(*times, error_at);
  if (!grid.ok()) return grid.status();

  TdiSeriesFile file{grid->start.seconds(), 1 / grid->sample_rate_hz, {}, source.tdi_generation};
  const std::string_view names = source.is_michelson ? "XYZ" : "AE";
  for (size_t channel = 0; channel < names.size(); ++channel) {
    absl::StatusOr<std::vector<double>> values = source.read(1 + channel, rows.first, rows.count);
    if (!values.ok()) return values.status();
    for (size_t row = 0; row < rows.count; ++row) {
      if (std::isfinite((*values)[row])) continue;
      return error_at(row,
                      absl::StrFormat("found %g in %c at %.12g s, expected finite samples all "
                                      "through the segment; choose one without gaps",
                                      (*values)[row], names[channel], (*times)[row].seconds()));
    }
    file.channels[channel] = *std::move(values);
  }
  return file;
}

}  // namespace

absl::StatusOr<TdiSeriesFile> read_tdi_series_file(const std::string& path,
                                                   std::optional<Stretch> stretch) {
  const absl::StatusOr<std::unique_ptr<TdiSource>> opened =
      is_hdf5_file(path) ? open_tdi_hdf5(path) : open_text(path, stretch);
  if (!opened.ok()) return opened.status();
  const TdiSource& source = **opened;
  if (!stretch || source.row_count < 2) return read_rows(source, {0, source.row_count});
  const absl::StatusOr<RowRange> rows = find_rows(source, *stretch);
  if (!rows.ok()) return rows.status();
  return read_rows(source, *rows);
}

}  // namespace knell::io
