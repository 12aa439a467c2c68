#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <string_view>

#include "lib/base/span.hpp"
#include "lib/detector/gps_time.hpp"

namespace knell::io {

/// Two times, each right to a microsecond, may be this far from their true interval.
inline constexpr double kTimeSlackSeconds = 2e-6;

struct SampleGrid {
  detector::GpsTime start;
  double sample_rate_hz = 0;
};

/// Makes the error for a fault in a row, naming its place in the file.
using ErrorAt = absl::FunctionRef<absl::Status(size_t row, std::string_view message)>;

/// The median step between two or more times.
double usual_step_s(Span<const detector::GpsTime> times);

/// The start and the rate of one or more times, which must be even to within a microsecond.
absl::StatusOr<SampleGrid> fit_grid(Span<const detector::GpsTime> times, ErrorAt error_at);

}  // namespace knell::io
