#include "lib/postmerger/gate.hpp"

#include <array>
#include <cmath>

#include "lib/detector/network.hpp"
#include "lib/math/elementary.hpp"
#include "lib/math/toeplitz.hpp"

namespace knell::postmerger {
namespace {

using detector::Band;
using math::square;

/// The merger's own sample is gated too, so the inspiral may end anywhere up to it.
constexpr size_t kFirstKeptSample = 1;

/// The band lacks the inspiral's other frequencies, and their absence rings past the merger. So C
/// has noise outside the band that is as loud: this share of the squared SNR, in units of the
/// lowest PSD, and falling above the merger's frequency as the spectrum of a cut signal does.
constexpr double kOutsideShare = 0.1;
constexpr double kMergerFrequencyHz = 1500;
constexpr double kLeastInspiralSnr = 30;

/// Bins that are this much noisier than the best count as outside, which keeps C invertible.
constexpr double kMaxPsdRatio = 1e8;

/// The *probes* are oscillators that stand for all: two phases of each frequency and damping time.
constexpr std::array kProbeDampingTimesS = {1e-4, 3e-4, 1e-3, 3e-3, 1e-2};
constexpr size_t kProbeFrequencies = 10;
constexpr size_t kProbeCount = 2 * kProbeFrequencies * kProbeDampingTimesS.size();

/// Modes are added until each probe's (h|Q h) is too high by less than this share of (h|h).
constexpr double kModeTolerance = 1e-3;

/// Modes are made this much too small, so that rounding leaves (h|Q h) positive.
constexpr double kModeMargin = 1 - 5e-5;

/// Up to the last taper, or half a segment. Periodic data may have their merger anywhere.
size_t kept_count(const Band& band, double merger_s, const detector::Conditioning& conditioning) {
  const bool is_tapered = conditioning.window != detector::Window::kNone;
  const double end_s =
      band.duration_s() - (is_tapered ? conditioning.taper_s(band.duration_s()) : 0);
  const auto whole = static_cast<double>(band.sample_count);
  const double count = std::clamp((end_s - merger_s) * band.sample_rate_hz, whole / 32, whole / 2);
  return static_cast<size_t>(count) - kFirstKeptSample;
}

/// Q, for spectra whose series has the merger at its first sample.
class Projector {
 public:
  Projector(Arena& arena, const Band& band)
      : band_(band),
        buffers_(band, arena),
        inverse_(arena, band.sample_count),
        series_(arena.take<double>(band.sample_count / 2)) {}

  Status initialise(Span<const double> psd_per_hz, size_t kept_count, double inspiral_snr,
                    Fourier& fourier) {
    psd_per_hz_ = psd_per_hz;
    least_psd_ = *std::ranges::min_element(psd_per_hz);
    series_ = series_.first(kFirstKeptSample + kept_count);
    const size_t size = band_.sample_count;
    for (size_t k = 0; k < size; ++k) {
      buffers_.bins[k] = noise_level(std::min(k, size - k), inspiral_snr);
    }
    fourier.backward(buffers_.bins, buffers_.samples);
    for (size_t lag = 0; lag < kept_count; ++lag) {
      kept()[lag] = buffers_.samples[lag].real() / static_cast<double>(size);
    }
    return inverse_.invert(kept(), fourier);
  }

  void apply(Span<Complex> spectrum, Fourier& fourier) const {
    for (size_t i = 0; i < spectrum.size(); ++i) {
      if (!is_usable(i)) spectrum[i] = 0;
    }
    buffers_.to_series(band_, spectrum, fourier, series_);
    inverse_.apply(kept(), fourier);
    fill(buffers_.samples, Complex());
    copy(kept(), buffers_.samples.subspan(kFirstKeptSample));
    buffers_.to_spectrum(band_, fourier, spectrum);
    for (size_t i = 0; i < spectrum.size(); ++i) {
      spectrum[i] *= is_usable(i) ? psd_per_hz_[i] / least_psd_ : 0;
    }
  }

  [[nodiscard]] double product(Span<const Complex> a, Span<const Complex> b) const {
    return detector::inner_product(band_, a, b, psd_per_hz_);
  }

  /// Writes the spectrum of a probe, with (h|h) = 1. Each fades before the kept samples end.
  void make_probe(size_t index, Fourier& fourier, Span<Complex> spectrum) const {
    const size_t cell = index / 2 % kProbeFrequencies;
    const size_t bin = (2 * cell + 1) * band_.bin_count() / (2 * kProbeFrequencies);
    const double lifetime =
        std::min(kProbeDampingTimesS[index / 2 / kProbeFrequencies] * band_.sample_rate_hz,
                 static_cast<double>(series_.size()) / 4);
    const Complex step =
        math::exp(-1 / lifetime) * math::phasor(band_.frequency_hz(bin) / band_.sample_rate_hz);
    Complex value = index % 2 == 0 ? Complex(1, 0) : Complex(0, 1);
    fill(buffers_.samples, Complex());
    // Thirty lifetimes are below rounding, and well above the slow subnormal numbers.
    for (size_t n = 0; n < series_.size() && static_cast<double>(n) < 30 * lifetime; ++n) {
      buffers_.samples[n] = value.real();
      value *= step;
    }
    buffers_.to_spectrum(band_, fourier, spectrum);
    const double norm = std::sqrt(product(spectrum, spectrum));
    for (Complex& part : spectrum) part /= norm;
  }

  /// Writes the weights that give (u|h) from the samples of h. `u` is overwritten.
  void to_weights(Span<Complex> u, Fourier& fourier, Span<double> weights) const {
    for (size_t i = 0; i < u.size(); ++i) u[i] *= 2 / (band_.sample_rate_hz * psd_per_hz_[i]);
    buffers_.to_series(band_, u, fourier, weights);
  }

 private:
  [[nodiscard]] Span<double> kept() const { return series_.subspan(kFirstKeptSample); }

  [[nodiscard]] bool is_usable(size_t index) const {
    return psd_per_hz_[index] < kMaxPsdRatio * least_psd_;
  }

  /// The spectrum of C at any bin up to the Nyquist frequency, over the lowest PSD.
  [[nodiscard]] double noise_level(size_t bin, double inspiral_snr) const {
    if (bin >= band_.first_bin && bin < band_.end_bin) {
      return std::min(psd_per_hz_[bin - band_.first_bin] / least_psd_, kMaxPsdRatio);
    }
    const double frequency_hz = static_cast<double>(bin) / band_.duration_s();
    const double level = kOutsideShare * square(std::max(inspiral_snr, kLeastInspiralSnr));
    return std::min(level, kMaxPsdRatio) / (1 + square(frequency_hz / kMergerFrequencyHz));
  }

  Band band_;
  detector::TransformBuffers buffers_;
  math::ToeplitzInverse inverse_;
  Span<double> series_;
  Span<const double> psd_per_hz_;
  double least_psd_ = 0;
};

struct Scratch {
  Scratch(const Band& band, Arena& arena)
      : projector(arena, band),
        hidden(arena.take_rows<Complex>(kProbeCount, band.bin_count())),
        probe(arena.take<Complex>(band.bin_count())),
        mode(arena.take<Complex>(band.bin_count())) {}

  Projector projector;
  Rows<Complex> hidden;  ///< (1 - Q) h of each probe, less what the modes so far account for.
  Span<Complex> probe;
  Span<Complex> mode;
};

/// Cholesky's factorisation of 1 - Q on the probes, with the worst probe as each pivot. Returns the
/// number of modes.
size_t find_modes(const Scratch& scratch, Fourier& fourier, Rows<double> modes) {
  const auto& [projector, hidden, probe, mode] = scratch;
  std::array<double, kProbeCount> errors{};
  for (size_t j = 0; j < kProbeCount; ++j) {
    projector.make_probe(j, fourier, probe);
    copy(probe, hidden[j]);
    projector.apply(hidden[j], fourier);
    for (size_t i = 0; i < probe.size(); ++i) hidden[j][i] = probe[i] - hidden[j][i];
    errors[j] = projector.product(probe, hidden[j]);
  }
  for (size_t count = 0; count < modes.count(); ++count) {
    const auto worst = static_cast<size_t>(std::ranges::max_element(errors) - errors.begin());
    if (!(errors[worst] > kModeTolerance)) return count;
    const double pivot = std::sqrt(errors[worst]);
    projector.make_probe(worst, fourier, probe);
    for (size_t i = 0; i < mode.size(); ++i) mode[i] = hidden[worst][i] / pivot;
    for (size_t j = 0; j < kProbeCount; ++j) {
      const double share = projector.product(hidden[j], probe) / pivot;
      for (size_t i = 0; i < mode.size(); ++i) hidden[j][i] -= share * mode[i];
      errors[j] -= square(share);
    }
    projector.to_weights(mode, fourier, modes[count]);
    for (double& weight : modes[count]) weight *= kModeMargin;
  }
  return modes.count();
}

void delay(const Band& band, double time_s, Span<Complex> spectrum) {
  for (size_t i = 0; i < spectrum.size(); ++i) {
    spectrum[i] *= math::phasor(-band.frequency_hz(i) * time_s);
  }
}

}  // namespace

size_t gate_scratch_size(const Band& band) {
  return Arena::measure([&](Arena& arena) { return Scratch(band, arena); });
}

Result<Gate> make_gate(const Band& band, const detector::Observation& observation,
                       const GateSettings& settings, Fourier& fourier, Arena scratch,
                       Span<Complex> gated_per_hz, Rows<double> hidden_modes) {
  if (gated_per_hz.size() != band.bin_count() || hidden_modes.width() != band.sample_count / 2) {
    return Error::kSizeMismatch;
  }
  Scratch arrays(band, scratch);
  if (scratch.exhausted()) return Error::kWorkspaceTooSmall;
  const double merger_s = observation.response.arrival_s + settings.time_s;
  const size_t kept = kept_count(band, merger_s, settings.conditioning);
  Projector& projector = arrays.projector;
  KNELL_TRY(projector.initialise(observation.psd_per_hz, kept, settings.inspiral_snr, fourier));

  copy(observation.strain_per_hz, gated_per_hz);
  delay(band, -merger_s, gated_per_hz);
  projector.apply(gated_per_hz, fourier);
  delay(band, merger_s, gated_per_hz);
  const double kept_share = static_cast<double>(kept) / static_cast<double>(band.sample_count);
  return Gate{.hidden_modes = hidden_modes.slice(0, find_modes(arrays, fourier, hidden_modes)),
              .data_power = projector.product(observation.strain_per_hz, gated_per_hz),
              .degrees_of_freedom = kept_share * static_cast<double>(2 * band.bin_count())};
}

}  // namespace knell::postmerger
