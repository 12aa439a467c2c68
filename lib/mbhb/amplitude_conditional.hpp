#pragma once

#include <cmath>

#include "lib/mbhb/amplitudes.hpp"

namespace knell::mbhb {

/// The Gaussian that L^beta and the prior z+- ~ CN(0, scales^2) give for the amplitudes. Its
/// precision is P = beta G + 2 / scales^2 = L L^H, and with u = L^-1 beta b a draw is
/// L^-H (u + noise).
class AmplitudeConditional {
 public:
  AmplitudeConditional(const Overlaps& overlaps, const std::array<double, 2>& scales, double beta)
      : scale_product_(scales[0] * scales[1]), offset_(beta * overlaps.offset) {
    first_ = std::sqrt(beta * overlaps.norm[0] + 2 / math::square(scales[0]));
    below_ = beta * overlaps.cross / first_;
    second_ = std::sqrt(std::max(0.0, beta * overlaps.norm[1] - std::norm(below_)) +
                        2 / math::square(scales[1]));
    whitened_[0] = beta * overlaps.data[0] / first_;
    whitened_[1] = (beta * overlaps.data[1] - below_ * whitened_[0]) / second_;
  }

  /// The maximum of beta ln L - sum |z|^2 / scales^2.
  [[nodiscard]] double peak() const {
    return (std::norm(whitened_[0]) + std::norm(whitened_[1])) / 2 + offset_;
  }

  /// ln of the mean of L^beta over the prior.
  [[nodiscard]] double log_marginal() const {
    return peak() - 2 * math::log(first_ * second_ * scale_product_ / 2);
  }

  /// `noise` has standard normal real and imaginary parts. Zeros give the mean.
  [[nodiscard]] Amplitudes draw(const Amplitudes& noise = {}) const {
    const Complex minus = (whitened_[1] + noise[1]) / second_;
    return {(whitened_[0] + noise[0] - std::conj(below_) * minus) / first_, minus};
  }

  /// The mean of |z - its mean|^2, for z+ and z-.
  [[nodiscard]] std::array<double, 2> variances() const {
    const double minus = 2 / math::square(second_);
    return {(2 + std::norm(below_) * minus) / math::square(first_), minus};
  }

 private:
  double scale_product_;
  double offset_;
  double first_, second_;
  Complex below_;
  Amplitudes whitened_;
};

}  // namespace knell::mbhb
