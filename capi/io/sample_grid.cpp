#include "capi/io/sample_grid.hpp"

#include <absl/strings/str_format.h>

#include <cmath>
#include <vector>

namespace knell::io {
namespace {

using detector::GpsTime;

/// Names the first row that does not follow its neighbour by the usual step.
absl::Status check_steps(Span<const GpsTime> times, ErrorAt error_at) {
  const double usual_s = usual_step_s(times);
  for (size_t row = 1; row < times.size(); ++row) {
    const double step_s = times[row] - times[row - 1];
    if (step_s > 0 && std::abs(step_s - usual_s) <= std::min(kTimeSlackSeconds, usual_s / 2)) {
      continue;
    }
    const bool gap = usual_s > 0 && step_s > 1.5 * usual_s;
    return error_at(
        row, absl::StrFormat("%sthe time steps by %.6g s, against %.6g s elsewhere; expected "
                             "evenly increasing times, given to a microsecond or better",
                             gap ? "samples are missing: " : "", step_s, usual_s));
  }
  return absl::OkStatus();
}

/// How the times stand against an even grid from the first of them.
struct Residuals {
  Residuals(Span<const GpsTime> times, double rate_hz) {
    for (size_t row = 0; row < times.size(); ++row) {
      const double residual_s = (times[row] - times[0]) - static_cast<double>(row) / rate_hz;
      if (std::abs(residual_s) > std::max(highest_s, -lowest_s)) worst_row = row;
      lowest_s = std::min(lowest_s, residual_s);
      highest_s = std::max(highest_s, residual_s);
      mean_s += residual_s / static_cast<double>(times.size());
    }
  }

  double lowest_s = 0;
  double highest_s = 0;
  double mean_s = 0;
  size_t worst_row = 0;
};

/// Rounded times leave the rate uncertain, so the roundest that fits them is taken.
std::vector<double> candidate_rates_hz(double measured_hz) {
  int exponent = 0;
  const double mantissa = std::frexp(measured_hz, &exponent);
  std::vector<double> rates = {std::ldexp(mantissa < 0.75 ? 0.5 : 1, exponent)};
  for (const double unit : {1000, 100, 10, 1}) {
    if (measured_hz >= unit) rates.push_back(unit * std::round(measured_hz / unit));
  }
  rates.push_back(measured_hz);
  return rates;
}

}  // namespace

double usual_step_s(Span<const GpsTime> times) {
  std::vector<double> steps(times.size() - 1);
  for (size_t i = 0; i < steps.size(); ++i) steps[i] = times[i + 1] - times[i];
  const auto middle = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::nth_element(steps.begin(), middle, steps.end());
  return *middle;
}

absl::StatusOr<SampleGrid> fit_grid(Span<const GpsTime> times, ErrorAt error_at) {
  if (times.size() < 2) return error_at(0, "found one sample, expected a time series");
  if (absl::Status status = check_steps(times, error_at); !status.ok()) return status;
  const double measured_hz = static_cast<double>(times.size() - 1) / (times.back() - times.front());
  // Rounding may raise a rate, up to twice.
  if (!std::isfinite(2 * measured_hz)) return error_at(1, "the times are too close to give a rate");
  for (const double rate_hz : candidate_rates_hz(measured_hz)) {
    const Residuals residuals(times, rate_hz);
    if (residuals.highest_s - residuals.lowest_s <= kTimeSlackSeconds) {
      // The mean undoes the rounding of the first time.
      return SampleGrid{times.front() + residuals.mean_s, rate_hz};
    }
  }
  return error_at(Residuals(times, measured_hz).worst_row,
                  absl::StrFormat("the times drift from an even %.9g Hz by over a microsecond; "
                                  "expected one sample rate throughout",
                                  measured_hz));
}

}  // namespace knell::io
