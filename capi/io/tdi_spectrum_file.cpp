#include "capi/io/tdi_spectrum_file.hpp"

#include <absl/strings/str_format.h>

#include <charconv>
#include <cmath>

#include "capi/io/tdi_columns.hpp"
#include "lib/mbhb/observation.hpp"

namespace knell::io {
namespace {

/// However few its digits, a frequency must be this near its bin, in bins.
constexpr double kLargestMiss = 0.3;
constexpr double kHighestBin = 1e12;

/// Exact up to 1e22, so that a round duration comes out round.
double power_of_ten(int exponent) {
  double power = 1;
  for (int i = 0; i < std::abs(exponent); ++i) power *= 10;
  return exponent < 0 ? 1 / power : power;
}

/// How far printing may have moved each value, be it to so many digits or so many decimals.
std::vector<double> rounding_errors(Span<const double> values) {
  std::vector<int> exponents;
  int digits = 0;
  int last_decimal = std::numeric_limits<int>::max();
  for (const double value : values) {
    std::array<char, 32> text{};
    std::to_chars(text.data(), &text.back(), value, std::chars_format::scientific);
    const auto mark = static_cast<int>(std::string_view(text.data()).find('e'));
    const int decimals = std::max(mark - 2, 0);
    exponents.push_back(std::stoi(text.data() + mark + 1));
    digits = std::max(digits, decimals);
    last_decimal = std::min(last_decimal, exponents.back() - decimals);
  }
  std::vector<double> errors(values.size());
  std::ranges::transform(exponents, errors.begin(), [&](int exponent) {
    return power_of_ten(std::max(exponent - digits, last_decimal)) / 2;
  });
  return errors;
}

/// The durations that put the frequencies on consecutive bins.
struct Durations {
  Durations(Span<const double> frequency_hz, Span<const double> errors_hz, double first_bin,
            double step_hz, double precision) {
    for (; fitted < frequency_hz.size(); ++fitted) {
      const double f = frequency_hz[fitted];
      const double error_hz = std::min(errors_hz[fitted] + precision * f, kLargestMiss * step_hz);
      const double bin = first_bin + static_cast<double>(fitted);
      shortest_s = std::max(shortest_s, bin / (f + error_hz));
      longest_s = std::min(longest_s, bin / (f - error_hz));
      if (!(shortest_s <= longest_s)) break;
    }
  }

  [[nodiscard]] double roundest_s() const {
    const double middle_s = (shortest_s + longest_s) / 2;
    for (int exponent = 12; exponent >= -6; --exponent) {
      const double scale = power_of_ten(std::abs(exponent));
      const double round_s = exponent < 0 ? std::round(middle_s * scale) / scale
                                          : std::round(middle_s / scale) * scale;
      if (round_s >= shortest_s && round_s <= longest_s) return round_s;
    }
    return middle_s;
  }

  double shortest_s = 0;
  double longest_s = math::kInfinity;
  size_t fitted = 0;  ///< How many frequencies agree on one.
};

/// The duration and the first bin. The frequencies begin in `first_row`.
absl::StatusOr<TdiSpectrumFile> fit_bins(const TextTable& table, size_t first_row,
                                         Span<const double> frequency_hz) {
  const size_t count = frequency_hz.size();
  if (count < 2 || count > mbhb::Observation::kMaxBinCount) {
    return table.error_at(0, absl::StrFormat("found %d frequencies above 0, expected 2 to %d",
                                             count, mbhb::Observation::kMaxBinCount));
  }
  const auto refuse = [&](size_t index, const char* fault) {
    return table.error_at(
        first_row + index,
        absl::StrFormat("the frequency %.12g %s; expected consecutive positive multiples of "
                        "1 / duration in Hz, with digits enough to tell them apart",
                        frequency_hz[index], fault));
  };
  if (frequency_hz[0] <= 0) return refuse(0, "is not positive");
  for (size_t i = 1; i < count; ++i) {
    if (frequency_hz[i] <= frequency_hz[i - 1]) return refuse(i, "is not above the one before");
  }
  const double step_hz = (frequency_hz.back() - frequency_hz[0]) / static_cast<double>(count - 1);
  for (size_t i = 1; i < count; ++i) {
    if (frequency_hz[i] - frequency_hz[i - 1] > (1 + 2 * kLargestMiss) * step_hz) {
      return refuse(i, "follows a gap");
    }
  }
  const double first_bin = std::round(frequency_hz[0] / step_hz);
  if (first_bin < 1 || first_bin > kHighestBin) return refuse(0, "is off the grid");

  const std::vector<double> errors_hz = rounding_errors(frequency_hz);
  size_t fitted = 0;
  // Worked out in double precision, or summed step by step, or kept in single precision.
  for (const double precision : {1e-15, 1e-10, 2e-7}) {
    const Durations durations(frequency_hz, errors_hz, first_bin, step_hz, precision);
    fitted = durations.fitted;
    if (fitted == count) {
      return TdiSpectrumFile{durations.roundest_s(), static_cast<size_t>(first_bin), {}, {}};
    }
  }
  return refuse(fitted, "is off the grid of the rows before it");
}

}  // namespace

absl::StatusOr<TdiSpectrumFile> read_tdi_spectrum_file(const std::string& path) {
  const absl::StatusOr<TextTable> table = TextTable::read(path);
  if (!table.ok()) return table.status();
  const absl::StatusOr<TdiColumns> layout = find_tdi_columns(*table, TdiDomain::kFrequency);
  if (!layout.ok()) return layout.status();
  const absl::StatusOr<std::vector<double>> values =
      table->numbers(layout->columns, TextTable::Accept::kAny);
  if (!values.ok()) return values.status();

  // The row of zero frequency is dropped whatever it holds, which is often NaN.
  const Rows<const double> rows(values->data(), table->row_count(), layout->columns.size());
  const size_t first_row = rows[0][0] == 0 ? 1 : 0;
  std::vector<double> frequency_hz;
  for (size_t row = first_row; row < rows.count(); ++row) {
    for (size_t i = 0; i < rows.width(); ++i) {
      if (std::isfinite(rows[row][i])) continue;
      return table->error_at(row, absl::StrFormat("found %g in column %d, expected a finite number",
                                                  rows[row][i], layout->columns[i] + 1));
    }
    frequency_hz.push_back(rows[row][0]);
  }
  absl::StatusOr<TdiSpectrumFile> file = fit_bins(*table, first_row, frequency_hz);
  if (!file.ok()) return file;

  for (size_t row = first_row; row < rows.count(); ++row) {
    const auto at = [&](size_t i) { return Complex(rows[row][1 + 2 * i], rows[row][2 + 2 * i]); };
    const bool michelson = layout->is_michelson;
    file->a_per_hz.push_back(michelson ? detector::channel_a(at(0), at(1), at(2)) : at(0));
    file->e_per_hz.push_back(michelson ? detector::channel_e(at(0), at(1), at(2)) : at(1));
  }
  return file;
}

}  // namespace knell::io
