#include "lib/data/phenomd_tables.hpp"

namespace knell::data {
namespace {

constexpr std::array<double, 11> kFits[kPhenomFitCount] = {
#include "lib/data/phenomd/fits.inc"
};

/// Spin, frequency and damping.
using Row = std::array<double, 3>;
constexpr Row kRows[] = {
#include "lib/data/phenomd/ringdown.inc"
};
constexpr size_t kRowCount = std::size(kRows);

/// The second derivatives of a column's natural spline, by Thomas's algorithm while compiling.
constexpr std::array<double, kRowCount> second_derivatives(size_t column) {
  std::array<double, kRowCount> bends{};
  std::array<double, kRowCount> upper{};
  for (size_t i = 1; i + 1 < kRowCount; ++i) {
    const double before = kRows[i][0] - kRows[i - 1][0];
    const double after = kRows[i + 1][0] - kRows[i][0];
    const double turn = (kRows[i + 1][column] - kRows[i][column]) / after -
                        (kRows[i][column] - kRows[i - 1][column]) / before;
    const double pivot = 2 * (before + after) - before * upper[i - 1];
    upper[i] = after / pivot;
    bends[i] = (6 * turn - before * bends[i - 1]) / pivot;
  }
  for (size_t i = kRowCount - 1; i-- > 0;) bends[i] -= upper[i] * bends[i + 1];
  return bends;
}

constexpr std::array kBends = {second_derivatives(1), second_derivatives(2)};

}  // namespace

const std::array<double, 11>& phenomd_fit(PhenomFit fit) { return kFits[fit]; }

Ringdown kerr_ringdown(double final_spin) {
  const double spin = final_spin > -1 ? std::min(final_spin, 1.0) : -1;
  // The rows are 0.002 apart, but for one more next to each end.
  size_t i = std::min(static_cast<size_t>((spin + 1) * 500) + 2, kRowCount - 2);
  while (kRows[i][0] > spin) --i;
  const double width = kRows[i + 1][0] - kRows[i][0];
  const double t = (spin - kRows[i][0]) / width;
  const auto interpolate = [&](size_t column) {
    const auto& bends = kBends[column - 1];
    const double sag = t * (1 - t) * ((2 - t) * bends[i] + (1 + t) * bends[i + 1]);
    return (1 - t) * kRows[i][column] + t * kRows[i + 1][column] - sag * width * width / 6;
  };
  return {interpolate(1), interpolate(2)};
}

}  // namespace knell::data
