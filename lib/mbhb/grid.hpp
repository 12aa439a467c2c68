#pragma once

// The kernels, which sum over a grid of weighted frequencies with one point in each SIMD lane. A
// grid is the data's own bins, or the few nodes that stand for them in the fast likelihood. The
// kernels trust their arguments.

#include "lib/mbhb/amplitudes.hpp"
#include "lib/mbhb/signal.hpp"

namespace knell::mbhb {

/// An observatory as the kernels use it. Times count from the reference time.
struct View {
  explicit View(const Observatory& observatory);

  struct Angle {
    double start_cycles, cycles_per_s;
    bool operator==(const Angle&) const = default;
  };

  detector::Formation formation;
  Angle formation_angle;
  Angle orbit_angle;
  double arm_s;
  Geometry geometry;
  /// Frequencies whose t(f) is outside these are zero.
  double earliest_s;
  double latest_s = math::kInfinity;
  /// What a part of the signal that is the same for every source adds to the ln L ratio.
  double log_likelihood_offset = 0;

  [[nodiscard]] View at_all_times() const {
    View view = *this;
    view.earliest_s = -math::kInfinity;
    view.latest_s = math::kInfinity;
    return view;
  }
};

/// What the kernels leave out of a channel, because no source changes it.
Complex common_factor(const Observatory& observatory, double frequency_hz);

/// One term of ln L = -sum weight |d - h|^2 / 2, where d and h lack the common factor.
struct Bin {
  double frequency_hz = 0;
  double weight = 0;
  std::array<Complex, 2> data;  ///< A and E.
  /// These follow from the frequency, by `prepare_bins`.
  std::array<double, 5> powers{};
  Complex arm_phasor;
};

void prepare_bins(const View& view, Span<Bin> bins);

/// The frequencies must increase.
void integrate(const View& view, Span<const Bin> bins, Rows<const double> points,
               Span<Overlaps> overlaps);

/// ln L ratios, from `integrate`.
void evaluate_on_grid(const View& view, Span<const Bin> bins, Rows<const double> points,
                      Span<double> log_likelihood_ratio);

/// One bin of a few points' signals, as [channel][plus or cross][real or imaginary][point].
inline constexpr size_t kBundleSize = 8;
using Bundle = std::array<std::array<std::array<std::array<double, kBundleSize>, 2>, 2>, 2>;

/// There are kBundleSize points.
void make_bundles(const View& view, Span<const Bin> bins, Rows<const double> points,
                  Span<Bundle> bundles);

/// One point's wave at the constellation's centre, face-on at 1 Mpc and never cut off.
struct Wave {
  Complex strain_per_hz;
  double time_s;  ///< t(f), from the reference time.
};

void trace_wave(const View& view, Span<const double> point, Span<const Bin> bins, Span<Wave> waves);

/// One point's X, Y and Z, without the common factor.
void trace_signal(const View& view, Span<const double> point, Span<const Bin> bins,
                  Span<Michelson> signal);

/// t(f) - t_c of each point.
void times_to_coalescence(Rows<const double> points, double frequency_hz, Span<double> time_s);

/// Where a point's waveform ends.
double highest_frequency_hz(Span<const double> point);

}  // namespace knell::mbhb
