#pragma once

#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "capi/kiss_fourier.hpp"
#include "lib/math/prior.hpp"
#include "lib/math/random.hpp"
#include "lib/postmerger/likelihood.hpp"
#include "lib/postmerger/waveform.hpp"
#include "tests/support/workspace.hpp"

namespace knell::testing {

/// Two detectors' data, with the model's equations written out plainly as an independent check.
class PostmergerEvent {
 public:
  static constexpr double kRateHz = 16384;
  static constexpr double kTwoPi = 2 * std::numbers::pi;

  /// `point` is injected, into noise unless `noise_seed` is 0.
  PostmergerEvent(size_t sample_count, const std::vector<double>& point, std::uint64_t noise_seed)
      : band_{sample_count, kRateHz, sample_count / 30 + 1, sample_count * 3 / 10} {
    Random random({noise_seed, 0}, Purpose::kTest);
    for (size_t d = 0; d < kResponses.size(); ++d) {
      data_[d] = signal(point, kResponses[d]);
      for (size_t i = 0; i < band_.bin_count(); ++i) {
        // A line every 17 bins makes the weights rough.
        const double psd = 1e-46 * (1 + std::pow(band_.frequency_hz(i) / 2000, 2));
        psd_[d].push_back(i % 17 == d ? 30 * psd : psd);
        const double sigma = noise_seed == 0 ? 0 : std::sqrt(psd_[d][i] * band_.duration_s() / 4);
        data_[d][i] += sigma * Complex{random.normal(), random.normal()};
      }
      observations_.push_back({data_[d], psd_[d], kResponses[d]});
    }
    workspace_.emplace(postmerger::Likelihood::workspace_size(band_));
    KissFourier fourier;
    likelihood_ =
        *postmerger::Likelihood::create(band_, observations_, fourier, workspace_->arena());
  }

  [[nodiscard]] const detector::Band& band() const { return band_; }
  [[nodiscard]] const std::vector<detector::Observation>& observations() const {
    return observations_;
  }
  [[nodiscard]] const postmerger::Likelihood& likelihood() const { return *likelihood_; }

  [[nodiscard]] std::vector<Complex> strain(Span<const double> point) const {
    std::vector<Complex> series(band_.sample_count / 2);
    for (size_t n = 0; n < series.size(); ++n) {
      const double t = static_cast<double>(n) / kRateHz;
      for (const double* p = point.begin(); p != postmerger::oscillator_part(point).end();
           p += postmerger::kFieldCount) {
        series[n] += std::polar(std::pow(10, p[0]) * std::exp(-t / std::pow(10, p[1])),
                                kTwoPi * p[2] * t * (1 + p[3] * t) + p[4]);
      }
    }
    return series;
  }

  /// Time step times the sum that defines the transform.
  static Complex transform(const std::vector<Complex>& series, double frequency_hz) {
    const Complex turn = std::polar(1.0, -kTwoPi * frequency_hz / kRateHz);
    Complex sum = 0;
    for (size_t n = series.size(); n-- > 0;) sum = sum * turn + series[n];
    return sum / kRateHz;
  }

  [[nodiscard]] double log_likelihood_ratio(Span<const double> point) const {
    double total = 0;
    for (size_t d = 0; d < kResponses.size(); ++d) {
      const std::vector<Complex> h = signal(point, kResponses[d]);
      for (size_t i = 0; i < h.size(); ++i) {
        total += (std::norm(data_[d][i]) - std::norm(data_[d][i] - h[i])) / psd_[d][i];
      }
    }
    return 2 * total / band_.duration_s();
  }

 private:
  static constexpr std::array<detector::Response, 2> kResponses = {
      {{0.6, -0.5, 0.0021}, {-0.2, 0.7, 0.0013}}};

  [[nodiscard]] std::vector<Complex> signal(Span<const double> point,
                                            const detector::Response& response) const {
    std::vector<Complex> seen = strain(point);
    for (Complex& h : seen) h = response.f_plus * h.real() + response.f_cross * h.imag();
    const double start_s = response.arrival_s + (point.size() % 5 == 1 ? point.back() : 0);
    std::vector<Complex> spectrum;
    for (size_t i = 0; i < band_.bin_count(); ++i) {
      const double f = band_.frequency_hz(i);
      spectrum.push_back(transform(seen, f) * std::polar(1.0, -kTwoPi * f * start_s));
    }
    return spectrum;
  }

  detector::Band band_;
  std::array<std::vector<Complex>, 2> data_;
  std::array<std::vector<double>, 2> psd_;
  std::vector<detector::Observation> observations_;
  std::optional<Workspace> workspace_;
  std::optional<postmerger::Likelihood> likelihood_;
};

/// The paper's priors, with a range of frequencies for each oscillator.
inline std::vector<Prior> oscillator_priors(const std::vector<Prior>& frequencies) {
  std::vector<Prior> priors;
  for (const Prior& frequency : frequencies) {
    priors.insert(priors.end(),
                  {Prior::uniform(-24, -19), Prior::uniform(-4, 0), frequency,
                   Prior::uniform(-6.4, 6.4), Prior::periodic(-math::kPi, math::kPi)});
  }
  return priors;
}

}  // namespace knell::testing
