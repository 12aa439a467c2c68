#pragma once

#include "lib/base/arena.hpp"
#include "lib/math/least_squares.hpp"
#include "lib/math/random.hpp"
#include "lib/mbhb/carriers.hpp"
#include "lib/mbhb/chirp.hpp"

namespace knell::mbhb {

/// A coarse fit that knows nothing of the sky: a binary with equal spins, times a complex amplitude
/// in each channel. It is tempered and regularised so that it has one answer, whatever its start.
/// Training can then start it near the truth, and inference from the template search.
class ChirpFit {
 public:
  /// One bin, seen from the fit.
  struct Residual {
    double weight;
    double arm_phase_rad;  ///< u = 2 pi f L.
    double time_s;         ///< t(f) - t_c.
    double amplitude;      ///< Of the wave times the typical response.
    /// The data of the circular channels W+ and W-, with the wave's phase taken out.
    std::array<Complex, 2> data;
    /// How `amplitude`, and `amplitude` times the wave's phase, change with each coordinate.
    std::array<double, Chirp::kCount> amplitude_slope, phase_slope;
  };

  ChirpFit(Arena& arena, size_t max_bin_count);

  /// Uses the bins that `start` has in its last `lead_s`. `start` has its time of arrival. With
  /// `dither`, the first step is thrown off by far more than the posterior's width, so that no
  /// trace of the start is left. Fails if the bins cannot tell the coordinates apart.
  Status run(double arm_s, Span<const Bin> bins, const Point& start, double lead_s, Random* dither);

  /// Steps towards the solution of a factorised problem whose last unknowns are the changes of the
  /// coordinates, as far as the slopes can be trusted. Returns the length in standard deviations.
  template <size_t kCount>
  Result<double> advance(const math::LeastSquares<kCount>& problem, Random* dither = nullptr) {
    constexpr size_t kFirst = kCount - Chirp::kCount;
    auto change = problem.solve();
    double length_squared = 0;
    for (size_t i = kCount; i-- > kFirst;) {
      const double noise = dither != nullptr ? kDitherSigmas * dither->normal() : 0;
      // The well-measured coordinates make up for limits on the others.
      if (i - kFirst < Chirp::kSpinSkew) change[i] = problem.solve_one(i, change);
      change[i] = shift(i - kFirst, change[i] + noise / problem.lower(i, i));
      double whitened = 0;
      for (size_t j = i; j < kCount; ++j) whitened += problem.lower(j, i) * change[j];
      length_squared += math::square(whitened);
    }
    KNELL_TRY(heterodyne());
    return std::sqrt(length_squared);
  }

  [[nodiscard]] const Chirp& chirp() const { return chirp_; }
  [[nodiscard]] Span<const Residual> residuals() const { return residuals_.first(bins_.size()); }
  /// Of W+ and W-, in 1 / Mpc.
  [[nodiscard]] const std::array<Complex, 2>& amplitudes() const { return amplitudes_; }
  [[nodiscard]] double snr() const { return snr_; }

  /// A residual's data along the amplitudes, so that they would equal its `amplitude`.
  [[nodiscard]] Complex common_mode(const Residual& residual) const;
  [[nodiscard]] double amplitude_power() const {
    return std::norm(amplitudes_[0]) + std::norm(amplitudes_[1]);
  }

 private:
  static constexpr double kDitherSigmas = 2;

  void choose_bins(Span<const Bin> bins, const Point& start, double lead_s);
  /// Changes a coordinate by at most `step`, and returns the change.
  double shift(size_t coordinate, double step);
  Status trace_slopes();
  Status heterodyne();
  Result<double> tempered_step(Random* dither);

  double arm_s_ = 0;
  Span<const Bin> bins_;
  Span<Carriers> carriers_;
  Span<Residual> residuals_;
  Span<double> cosines_, sines_;
  Chirp chirp_{};
  std::array<Complex, 2> amplitudes_;
  double snr_ = 0;
};

}  // namespace knell::mbhb
