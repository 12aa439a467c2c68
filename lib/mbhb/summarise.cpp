#include "lib/mbhb/summarise.hpp"

namespace knell::mbhb {
namespace {

using Residual = ChirpFit::Residual;

/// The response is a constant, a cubic in u = 2 pi f L about the signal's mean u, and a term in the
/// angle through which the orbit has yet to turn. These are the sizes that the sky gives them.
constexpr size_t kTermCount = 5;
constexpr std::array<double, kTermCount> kTermSigmas = {10, 0.25, 0.12, 0.05, 1.5};
using Terms = std::array<double, kTermCount>;

/// The unknowns of the common mode: the response's amplitude, its phase, and the Chirp's changes.
constexpr size_t kFirstChange = 2 * kTermCount;
using CommonProblem = math::LeastSquares<kFirstChange + Chirp::kCount>;

/// The coarse fit may be many standard deviations from a loud signal, too far for a linear
/// estimate.
constexpr int kRefinements = 4;
constexpr double kLinearReachSigmas = 3;

/// What the detector's motion, and the band's width, add to the error of the channels' ratio.
constexpr double kRatioSystematic = 5e-4;

/// Of u, weighted by the signal's power.
struct Moments {
  double mean = 0, spread = 0, skewness = 0;
};

Moments moments_of(Span<const Residual> residuals) {
  std::array<double, 4> sums{};
  for (const Residual& r : residuals) {
    double term = r.weight * math::square(r.amplitude);
    for (double& sum : sums) {
      sum += term;
      term *= r.arm_phase_rad;
    }
  }
  const double mean = sums[1] / sums[0];
  const double variance = sums[2] / sums[0] - mean * mean;
  const double third = sums[3] / sums[0] - mean * (3 * variance + mean * mean);
  return {mean, std::sqrt(variance), third / (variance * std::sqrt(variance))};
}

/// The Gauss rule of two points.
FaceOnSkies::Band band_of(const Moments& moments) {
  const double half_skew = moments.skewness / 2;
  const double root = std::sqrt(1 + half_skew * half_skew);
  return {{moments.mean + moments.spread * (half_skew - root),
           moments.mean + moments.spread * (half_skew + root)},
          {root + half_skew, root - half_skew}};
}

Terms response_terms(const Residual& r, const Moments& moments) {
  const double u = r.arm_phase_rad - moments.mean;
  const double turn_rad = math::kTwoPi * r.time_s / detector::kYearS;
  const double a = r.amplitude;
  return {a, a * u, a * u * u, a * u * u * u, a * turn_rad};
}

CommonProblem common_problem(const ChirpFit& fit, const Moments& moments) {
  CommonProblem problem;
  for (const Residual& r : fit.residuals()) {
    const Terms terms = response_terms(r, moments);
    const Complex excess = fit.common_mode(r) - r.amplitude;
    CommonProblem::Vector amplitude{}, phase{};
    std::ranges::copy(terms, amplitude.begin());
    std::ranges::copy(terms, phase.begin() + kTermCount);
    std::ranges::copy(r.amplitude_slope, amplitude.begin() + kFirstChange);
    std::ranges::copy(r.phase_slope, phase.begin() + kFirstChange);
    problem.add(amplitude, excess.real(), fit.amplitude_power() * r.weight);
    problem.add(phase, excess.imag(), fit.amplitude_power() * r.weight);
  }
  for (size_t k = 0; k < kFirstChange; ++k) problem.add_prior(k, 0, kTermSigmas[k % kTermCount]);
  const auto& at = fit.chirp().at;
  problem.add_prior(kFirstChange + Chirp::kSpin, -at[Chirp::kSpin], 0.6);
  problem.add_prior(kFirstChange + Chirp::kSpinSkew, -at[Chirp::kSpinSkew], 0.3);
  problem.add_prior(kFirstChange + Chirp::kEta, 0.2 - at[Chirp::kEta], 0.08);
  return problem;
}

/// The louder circular channel, and the other once the Fold has acted.
class FoldedChannels {
 public:
  explicit FoldedChannels(const std::array<Complex, 2>& amplitudes) {
    fold.is_mirrored = std::norm(amplitudes[1]) > std::norm(amplitudes[0]) ? 1 : 0;
    const Complex loud = amplitudes[fold.is_mirrored];
    inverse_loud_ = std::conj(loud) / std::norm(loud);
    const Complex unturned = amplitudes[1 - fold.is_mirrored] * inverse_loud_;
    // A third of a turn of the source turns the ratio by a third too.
    const double angle = math::atan2(unturned.imag(), unturned.real());
    fold.thirds = static_cast<std::uint32_t>(3 - std::round(3 * angle / math::kTwoPi)) % 3;
    turn_ = math::phasor(fold.thirds / 3.0);
    ratio = unturned * turn_;
  }

  /// A residual's data across the amplitudes, on the scale of its `amplitude`.
  [[nodiscard]] Complex cross_mode(const Residual& r) const {
    const Complex across = turn_ * r.data[1 - fold.is_mirrored] - ratio * r.data[fold.is_mirrored];
    return across * inverse_loud_ * (1 / (1 + std::norm(ratio)));
  }

  Fold fold;
  Complex ratio;  ///< Of the quieter channel to the louder, within 60 degrees of the real axis.

 private:
  Complex inverse_loud_, turn_;
};

/// How the channels' ratio changes along the band. Most of what is known of the sky is in this.
Result<std::array<Complex, kTermCount>> fit_cross_mode(const ChirpFit& fit, const Moments& moments,
                                                       const FoldedChannels& channels) {
  std::array<math::LeastSquares<kTermCount>, 2> parts;
  for (const Residual& r : fit.residuals()) {
    const Terms terms = response_terms(r, moments);
    const Complex across = channels.cross_mode(r);
    parts[0].add(terms, across.real(), fit.amplitude_power() * r.weight);
    parts[1].add(terms, across.imag(), fit.amplitude_power() * r.weight);
  }
  for (auto& part : parts) {
    for (size_t k = 0; k < kTermCount; ++k) part.add_prior(k, 0, kTermSigmas[k]);
    KNELL_TRY(part.factorise());
  }
  std::array<Complex, kTermCount> terms;
  const Terms real = parts[0].solve();
  const Terms imaginary = parts[1].solve();
  for (size_t k = 0; k < kTermCount; ++k) terms[k] = Complex(real[k], imaginary[k]);
  return terms;
}

class FeatureWriter {
 public:
  explicit FeatureWriter(Span<double> features) : rest_(features) {}

  void plain(double value) {
    rest_.front() = value;
    rest_.remove_prefix(1);
  }
  void logarithm(double value) { plain(math::log(value)); }
  /// asinh, for a value of either sign that now and then is large.
  void squashed(double value) {
    plain(std::copysign(math::log(std::abs(value) + std::sqrt(value * value + 1)), value));
  }
  /// Its size and direction, both of which fade below `noise`.
  void polar(Complex value, double noise) {
    const double size = std::sqrt(std::norm(value) + noise * noise);
    logarithm(size);
    plain(value.real() / size);
    plain(value.imag() / size);
  }

 private:
  Span<double> rest_;
};

/// How far the fit is from the linear estimate, which says how well that holds.
double whitened_offset(const Summary& summary, const Chirp& fitted, size_t coordinate) {
  const Summary::Spread expected = summary.conditional(coordinate, fitted);
  return (fitted.at[coordinate] - expected.mean) / expected.sigma;
}

/// 32 features.
void write_binary(const Summary& summary, const Chirp& fitted, FeatureWriter& write) {
  const auto& at = summary.estimate.at;
  write.plain(fitted.at[Chirp::kLogMass]);
  write.plain(fitted.at[Chirp::kSpin]);
  write.plain(fitted.at[Chirp::kEta]);
  write.squashed(at[Chirp::kSpin]);
  write.squashed(2 * at[Chirp::kSpinSkew]);
  write.squashed(10 * (at[Chirp::kEta] - 0.2));
  write.squashed((0.25 - at[Chirp::kEta]) * summary.lower[Chirp::kEta][Chirp::kEta]);
  for (size_t j = 0; j < Chirp::kCount; ++j) {
    write.logarithm(summary.lower[j][j]);
    write.squashed(whitened_offset(summary, fitted, j));
    for (size_t i = j + 1; i < Chirp::kCount; ++i) {
      write.squashed(summary.lower[i][j] / summary.lower[i][i]);
    }
  }
  // Where the prior's walls stand, in the coordinates of the targets.
  const Summary::Spread delta = summary.delta();
  const Summary::Spread chi_a = summary.chi_a(delta.mean);
  const double chi_s = at[Chirp::kSpin] - delta.mean * chi_a.mean;
  write.squashed(delta.mean);
  write.logarithm(chi_a.sigma);
  write.squashed(chi_a.mean);
  write.squashed((1 - std::abs(chi_s + chi_a.mean)) / chi_a.sigma);
  write.squashed((1 - std::abs(chi_s - chi_a.mean)) / chi_a.sigma);
}

/// 13 features.
void write_signal(const ChirpFit& fit, const Moments& moments, Complex ratio,
                  FeatureWriter& write) {
  write.logarithm(fit.snr());
  write.logarithm(fit.amplitude_power());
  write.plain(moments.mean);
  write.logarithm(moments.mean);
  write.logarithm(moments.spread);
  write.squashed(moments.skewness);
  write.plain(ratio.real());
  write.plain(ratio.imag());
  write.polar(ratio, 1 / fit.snr());
  // The ratio is of size 1 for a source in the plane, and for one that is edge-on.
  write.plain(std::sqrt(std::norm(ratio)));
  write.logarithm(std::max(0.0, 1 - std::norm(ratio)) + 2 / fit.snr());
}

/// 16 features.
void write_cusps(const FaceOnSkies& skies, FeatureWriter& write) {
  for (const FaceOnSkies::Cusp& cusp : skies.cusps) {
    write.plain(cusp.centre.real());
    write.plain(cusp.centre.imag());
    write.plain(cusp.radius);
    write.logarithm(cusp.core);
  }
}

/// 22 features.
void write_response(const CommonProblem::Vector& common, Span<const Complex> cross, double noise,
                    FeatureWriter& write) {
  for (size_t k = 1; k < kTermCount; ++k) {
    write.squashed(common[k] / kTermSigmas[k]);
    write.squashed(common[kTermCount + k] / kTermSigmas[k]);
    write.squashed(cross[k].real() / kTermSigmas[k]);
    write.squashed(cross[k].imag() / kTermSigmas[k]);
  }
  write.polar(cross[1], noise);
  write.polar(cross[2], noise);
}

}  // namespace

Result<Summary> summarise(ChirpFit& fit) {
  for (int count = 0; count < kRefinements; ++count) {
    CommonProblem problem = common_problem(fit, moments_of(fit.residuals()));
    KNELL_TRY(problem.factorise());
    const Result<double> length = fit.advance(problem);
    KNELL_TRY(length);
    if (*length < kLinearReachSigmas) break;
  }
  const Moments moments = moments_of(fit.residuals());
  CommonProblem problem = common_problem(fit, moments);
  KNELL_TRY(problem.factorise());
  const CommonProblem::Vector common = problem.solve();
  const FoldedChannels channels(fit.amplitudes());
  const auto cross = fit_cross_mode(fit, moments, channels);
  KNELL_TRY(cross);

  Summary summary;
  summary.snr = fit.snr();
  summary.fold = channels.fold;
  const double ratio_error = (1 + std::norm(channels.ratio)) / fit.snr() + kRatioSystematic;
  summary.face_on = FaceOnSkies::find(channels.ratio, ratio_error, band_of(moments));
  for (size_t i = 0; i < Chirp::kCount; ++i) {
    summary.estimate.at[i] = fit.chirp().at[i] + common[kFirstChange + i];
    for (size_t j = 0; j <= i; ++j) {
      summary.lower[i][j] = problem.lower(kFirstChange + i, kFirstChange + j);
    }
  }
  FeatureWriter write(absl::MakeSpan(summary.features));
  write_binary(summary, fit.chirp(), write);
  write_signal(fit, moments, channels.ratio, write);
  write_response(common, *cross, 1 / fit.snr(), write);
  write_cusps(summary.face_on, write);
  const auto is_finite = [](double feature) { return std::isfinite(feature); };
  if (!std::ranges::all_of(summary.features, is_finite)) return Error::kOutOfRange;
  return summary;
}

}  // namespace knell::mbhb
