#pragma once

// The kernels: binaries' X, Y and Z at a few times. A channel is complex here, and the data are its
// real part. The kernels trust their arguments.

#include "lib/base/function_ref.hpp"
#include "lib/galaxy/binary.hpp"
#include "lib/mbhb/grid.hpp"

namespace knell::galaxy {

/// A constellation and its TDI, with times counted from the orbit's epoch.
struct Instrument {
  Instrument(const detector::Constellation& constellation, int generation)
      : view(mbhb::Observatory{constellation}), tdi_generation(generation) {}

  mbhb::View view;
  int tdi_generation;
};

/// Every count of times is a multiple of this, the most doubles in a vector.
inline constexpr size_t kTimesPerBlock = 8;

struct Times {
  double start_s;
  double step_s;
  size_t count;
};

/// The real and imaginary parts of X, of Y and of Z.
inline constexpr size_t kPartCount = 6;

/// Writes to the rows of `parts` the sum of `count` binaries' channels at each time n, times
/// exp(-2 pi i n cycles_per_step).
void sum_channels(const Instrument& instrument, FunctionRef<const Binary&(size_t)> binary_at,
                  size_t count, const Times& times, double cycles_per_step, Rows<double> parts);

/// The mean of |A|^2 + |E|^2 over the times, without the TDI factor.
double mean_power(const Instrument& instrument, const Binary& binary, const Times& times);

}  // namespace knell::galaxy
