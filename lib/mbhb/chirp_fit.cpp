#include "lib/mbhb/chirp_fit.hpp"

#include "lib/math/statistics.hpp"
#include "lib/mbhb/template_match.hpp"

namespace knell::mbhb {
namespace {

constexpr int kMaxStepCount = 12;
constexpr double kLastStepSigmas = 0.1;
/// A louder signal is fitted as if it had this SNR.
constexpr double kTemperedSnr = 200;
constexpr double kDifferenceStep = 1e-6;

/// The fit stays where the slopes exist, and a step where they hold.
constexpr Range kEtaRange = {0.03, 0.2475};
constexpr double kMaxSpin = 0.99;
constexpr std::array<double, Chirp::kCount> kMaxSteps = {1e3, 0.1, 0.2, 1, 0.025};

/// Where a coordinate may go, with the others as they are.
Range allowed_range(size_t coordinate, const Chirp& chirp) {
  if (coordinate == Chirp::kEta) return kEtaRange;
  if (coordinate == Chirp::kSpin) return {-kMaxSpin, kMaxSpin};
  if (coordinate != Chirp::kSpinSkew) return {-math::kInfinity, math::kInfinity};
  // One spin may pass 1, since the waveform depends smoothly on their sums.
  const double delta = std::sqrt(1 - 4 * chirp.at[Chirp::kEta]);
  const double widest = delta * (1.2 - std::abs(chirp.at[Chirp::kSpin]) / 2);
  return {-widest, widest};
}

}  // namespace

ChirpFit::ChirpFit(Arena& arena, size_t max_bin_count)
    : carriers_(arena.take<Carriers>(max_bin_count)),
      residuals_(arena.take<Residual>(max_bin_count)),
      cosines_(arena.take<double>(max_bin_count)),
      sines_(arena.take<double>(max_bin_count)) {}

void ChirpFit::choose_bins(Span<const Bin> bins, const Point& start, double lead_s) {
  trace_carriers({start.data(), 1, start.size()}, bins, carriers_);
  const double highest_hz = highest_frequency_hz(start);
  size_t first = 0;
  while (first < bins.size() && carriers_[first].time_s[0] < -lead_s) ++first;
  size_t end = first;
  while (end < bins.size() && bins[end].frequency_hz < highest_hz) ++end;
  bins_ = bins.subspan(first, end - first);
}

double ChirpFit::shift(size_t coordinate, double step) {
  const double before = chirp_.at[coordinate];
  const double wanted = before + std::clamp(step, -kMaxSteps[coordinate], kMaxSteps[coordinate]);
  const Range range = allowed_range(coordinate, chirp_);
  chirp_.at[coordinate] = std::min(std::max(wanted, range.minimum), range.maximum);
  return chirp_.at[coordinate] - before;
}

// The arrival time has a known slope, so its lane holds the fit itself.
Status ChirpFit::trace_slopes() {
  std::array<Point, Chirp::kCount> points{};
  for (size_t k = 0; k < points.size(); ++k) {
    Chirp moved = chirp_;
    moved.at[k] += kDifferenceStep;
    moved.write(moved.at[Chirp::kSpinSkew] / std::sqrt(1 - 4 * moved.at[Chirp::kEta]), points[k]);
    if (!std::isfinite(math::sum(moved.at)) || first_outside_domain(points[k]) == kChirpMass) {
      return Error::kOutOfRange;
    }
  }
  trace_carriers({points[0].data(), points.size(), kParameterCount}, bins_, carriers_);
  return Ok{};
}

Status ChirpFit::heterodyne() {
  KNELL_TRY(trace_slopes());
  for (size_t i = 0; i < bins_.size(); ++i) {
    cosines_[i] = carriers_[i].phase_rad[0] / math::kTwoPi +
                  bins_[i].frequency_hz * chirp_.at[Chirp::kArrival];
  }
  math::phasor(cosines_.first(bins_.size()), cosines_, sines_);
  amplitudes_ = {};
  double norm = 0;
  for (size_t i = 0; i < bins_.size(); ++i) {
    const auto& [amplitude, phase, time_s] = carriers_[i];
    const double frequency_hz = bins_[i].frequency_hz;
    const double response = typical_response(arm_s_, frequency_hz);
    Residual& r = residuals_[i];
    r.weight = bins_[i].weight;
    r.arm_phase_rad = math::kTwoPi * frequency_hz * arm_s_;
    r.time_s = time_s[0];
    r.amplitude = response * amplitude[0];
    r.data = circular_channels(bins_[i].data);
    for (size_t k = 0; k < Chirp::kCount; ++k) {
      r.amplitude_slope[k] = response * (amplitude[k] - amplitude[0]) * (1 / kDifferenceStep);
      r.phase_slope[k] = r.amplitude * (phase[0] - phase[k]) * (1 / kDifferenceStep);
    }
    r.phase_slope[Chirp::kArrival] = -r.amplitude * math::kTwoPi * frequency_hz;
    for (size_t c = 0; c < 2; ++c) {
      r.data[c] *= Complex(cosines_[i], sines_[i]);
      amplitudes_[c] += r.weight * r.amplitude * r.data[c];
    }
    norm += r.weight * math::square(r.amplitude);
  }
  for (Complex& amplitude : amplitudes_) amplitude /= norm;
  snr_ = std::sqrt(norm * amplitude_power());
  return Ok{};
}

Complex ChirpFit::common_mode(const Residual& residual) const {
  return (std::conj(amplitudes_[0]) * residual.data[0] +
          std::conj(amplitudes_[1]) * residual.data[1]) *
         (1 / amplitude_power());
}

// Gauss-Newton on the phase alone, since the sky bends the amplitude far more. The unknowns are a
// constant phase, and then the changes of the coordinates.
Result<double> ChirpFit::tempered_step(Random* dither) {
  using Problem = math::LeastSquares<1 + Chirp::kCount>;
  Problem problem;
  const double scale = amplitude_power() * std::min(1.0, math::square(kTemperedSnr / snr_));
  for (const Residual& residual : residuals()) {
    Problem::Vector basis = {residual.amplitude};
    std::ranges::copy(residual.phase_slope, basis.begin() + 1);
    problem.add(basis, common_mode(residual).imag(), scale * residual.weight);
  }
  problem.add_prior(1 + Chirp::kEta, 0.2 - chirp_.at[Chirp::kEta], 0.03);
  problem.add_prior(1 + Chirp::kSpinSkew, -chirp_.at[Chirp::kSpinSkew], 1e-5);
  problem.add_prior(1 + Chirp::kSpin, -chirp_.at[Chirp::kSpin], 0.4);
  KNELL_TRY(problem.factorise());
  return advance(problem, dither);
}

Status ChirpFit::run(double arm_s, Span<const Bin> bins, const Point& start, double lead_s,
                     Random* dither) {
  arm_s_ = arm_s;
  choose_bins(bins, start, lead_s);
  chirp_ = Chirp::of(start);
  for (size_t k = Chirp::kCount; k-- > 0;) shift(k, 0);
  KNELL_TRY(heterodyne());
  for (int count = 0; count < kMaxStepCount; ++count) {
    const Result<double> length = tempered_step(count == 0 ? dither : nullptr);
    KNELL_TRY(length);
    if (count > 0 && *length < kLastStepSigmas) break;
  }
  return Ok{};
}

}  // namespace knell::mbhb
