#include "lib/mbhb/nulls.hpp"

#include <cmath>

#include "lib/detector/tdi_noise.hpp"

namespace knell::mbhb {
namespace {

/// Nearer than this to a null, relative to its frequency, the TDI factor has under seven digits.
constexpr double kRoundingDistance = 1e-9;

/// Gaussian noise passes this many times its mean power in one bin of a billion.
constexpr double kBlowUp = 12;

/// A bin is kept if the floor adds less than this share to its PSD.
constexpr double kToleratedFloor = 0.25;

constexpr double kCoreBins = 6;

/// A fourth difference, and the sum of its squares.
constexpr std::array<double, 5> kDifference = {1, -4, 6, -4, 1};
constexpr double kDifferenceGain = 70;

using Pair = std::array<Complex, 2>;

/// The part of the data that changes from bin to bin as noise does.
struct Roughness {
  double whitened_power = 0;
  double psd_per_hz = 0;
};

/// The bins about one null. Distances are in bins.
class Null {
 public:
  Null(const Observation& observation, double bin, double spacing)
      : observation_(observation),
        index_(bin - static_cast<double>(observation.first_bin)),
        rounding_(kRoundingDistance * bin),
        widest_(spacing / 4) {}

  /// Returns how many bins it masked that were not masked before.
  [[nodiscard]] size_t mask(Span<double> psd_per_hz) const {
    const double floor = measure_floor();
    const double reach = observation_.window ? double{Window::kReachBins} : rounding_;
    size_t count = 0;
    for_bins(-std::max(reach, widest_), std::max(reach, widest_), [&](size_t i, double distance) {
      const bool spoiled = distance <= reach || floor > kToleratedFloor * psd_per_hz[i];
      if (!spoiled || psd_per_hz[i] == math::kInfinity) return;
      psd_per_hz[i] = math::kInfinity;
      ++count;
    });
    return count;
  }

 private:
  /// Calls `visit(index, distance)` for the observation's bins between two offsets from the null.
  template <class Visit>
  void for_bins(double from, double to, Visit visit) const {
    const auto clamped = [&](double index) {
      return static_cast<size_t>(std::clamp(index, 0.0, bin_count()));
    };
    const size_t end = clamped(std::floor(index_ + to) + 1);
    for (size_t i = clamped(std::ceil(index_ + from)); i < end; ++i) {
      visit(i, std::abs(static_cast<double>(i) - index_));
    }
  }

  [[nodiscard]] double bin_count() const {
    return static_cast<double>(observation_.psd_per_hz.size());
  }

  [[nodiscard]] bool is_usable(size_t i) const {
    return i < observation_.psd_per_hz.size() && observation_.psd_per_hz[i] < math::kInfinity &&
           std::abs(static_cast<double>(i) - index_) > rounding_;
  }

  /// A and E without the TDI factor's phase, and scaled so that noise has a power of 1 in the two.
  [[nodiscard]] Pair whitened(size_t i) const {
    const Observatory& observatory = observation_.observatory;
    const Complex factor = detector::tdi_factor(
        observatory.constellation, observatory.tdi_generation, observation_.frequency_hz(i));
    const Complex scale =
        std::conj(factor) /
        std::sqrt(std::norm(factor) * observation_.psd_per_hz[i] * observation_.duration_s);
    return {scale * observation_.a_per_hz[i], scale * observation_.e_per_hz[i]};
  }

  /// The phasor by which a signal turns from bin to bin, on the flanks that end `far` away.
  [[nodiscard]] Complex signal_turn(double far) const {
    Complex sum = 0;
    for_bins(-far, far, [&](size_t i, double distance) {
      if (distance < far / 2 || !is_usable(i) || !is_usable(i + 1)) return;
      const Pair here = whitened(i);
      const Pair next = whitened(i + 1);
      sum += next[0] * std::conj(here[0]) + next[1] * std::conj(here[1]);
    });
    return std::norm(sum) > 0 ? sum / std::sqrt(std::norm(sum)) : 1;
  }

  /// The mean over the bins between two offsets whose roughness is above `least_power`.
  ///
  /// A merger is brief, so but for that turn its spectrum is smooth, and differences remove it.
  [[nodiscard]] Roughness roughness(double from, double to, Complex turn,
                                    double least_power) const {
    Roughness sum;
    double count = 0;
    for_bins(from, to, [&](size_t centre, double /*distance*/) {
      Pair difference{};
      double inverse_psd = 0;
      for (size_t k = 0; k < kDifference.size(); ++k) {
        const size_t i = centre + k - kDifference.size() / 2;
        if (!is_usable(i)) return;
        const Pair bin = whitened(i);
        for (size_t c = 0; c < 2; ++c) {
          difference[c] = difference[c] * turn + kDifference[k] * bin[c];
        }
        inverse_psd += math::square(kDifference[k]) / observation_.psd_per_hz[i];
      }
      const double power = std::norm(difference[0]) + std::norm(difference[1]);
      if (!(power >= least_power * kDifferenceGain)) return;
      sum.whitened_power += power / kDifferenceGain;
      sum.psd_per_hz += power / inverse_psd;
      ++count;
    });
    return count > 0 ? Roughness{sum.whitened_power / count, sum.psd_per_hz / count} : sum;
  }

  /// The PSD that the data have at the null, or 0 if they vanish there as the model does.
  ///
  /// Under a floor the whitened power goes as 1 / distance^2 or steeper, so however wide the floor
  /// is, the nearest bins stand far above the flanks.
  [[nodiscard]] double measure_floor() const {
    const double outside_band = std::max({-index_, index_ - (bin_count() - 1), 0.0});
    if (outside_band > widest_ / 4) return 0;
    const double core = outside_band + kCoreBins;
    const double far = std::min(8 * core, widest_);
    const Complex turn = signal_turn(far);
    const double flank = std::max({1.0, roughness(-far, -far / 2, turn, 0).whitened_power,
                                   roughness(far / 2, far, turn, 0).whitened_power});
    return roughness(-core, core, turn, kBlowUp * flank).psd_per_hz;
  }

  const Observation& observation_;
  double index_;  ///< Where the null falls in the observation's arrays.
  double rounding_;
  double widest_;  ///< No floor is followed further.
};

}  // namespace

Result<size_t> mask_nulls(const Observation& observation, Span<double> psd_per_hz) {
  const size_t bin_count = observation.psd_per_hz.size();
  if (psd_per_hz.size() != bin_count || observation.a_per_hz.size() != bin_count ||
      observation.e_per_hz.size() != bin_count) {
    return Error::kSizeMismatch;
  }
  const Observatory& observatory = observation.observatory;
  const double spacing =
      observation.duration_s *
      detector::null_spacing_hz(observatory.constellation, observatory.tdi_generation);
  // A segment shorter than the TDI combination's own delays has a null in every bin.
  if (!(spacing >= 1 && spacing < math::kInfinity)) return Error::kInvalidArgument;
  if (psd_per_hz.data() != observation.psd_per_hz.data()) copy(observation.psd_per_hz, psd_per_hz);

  const auto first = static_cast<size_t>(static_cast<double>(observation.first_bin) / spacing);
  const auto last =
      static_cast<size_t>(static_cast<double>(observation.first_bin + bin_count) / spacing) + 1;
  size_t masked = 0;
  for (size_t n = std::max<size_t>(first, 1); n <= last; ++n) {
    masked += Null(observation, static_cast<double>(n) * spacing, spacing).mask(psd_per_hz);
  }
  return masked;
}

}  // namespace knell::mbhb
