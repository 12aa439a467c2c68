#pragma once

#include <cstdint>

#include "lib/base/executor.hpp"
#include "lib/base/result.hpp"
#include "lib/base/span.hpp"
#include "lib/math/elementary.hpp"

namespace knell {

/// The prior of one parameter.
///
/// Samplers work in *normal coordinates*, z = Phi^-1(F(x)) with F the prior's distribution
/// function. There every prior is the standard normal and has no edges.
struct Prior {
  enum class Kind : std::uint8_t {
    kUniform,
    kPeriodic,  ///< Uniform, with its two ends joined.
    kLogUniform,
    kNormal,  ///< Truncated where a bound is finite.
    kFixed,   ///< Every z gives `minimum`.
    kSine,    ///< Density sin x within [0, pi]: the polar angle of a random direction.
    kCosine,  ///< Density cos x within [-pi/2, pi/2]: its latitude.
  };

  Kind kind = Kind::kUniform;
  double minimum = 0;
  double maximum = 1;
  double mean = 0;   ///< Of a normal, before truncation.
  double sigma = 1;  ///< Of a normal, before truncation.

  static constexpr Prior uniform(double low, double high) { return {Kind::kUniform, low, high}; }
  static constexpr Prior periodic(double low, double high) { return {Kind::kPeriodic, low, high}; }
  static constexpr Prior log_uniform(double low, double high) {
    return {Kind::kLogUniform, low, high};
  }
  static constexpr Prior normal(double mean, double sigma, double low = -math::kInfinity,
                                double high = math::kInfinity) {
    return {Kind::kNormal, low, high, mean, sigma};
  }
  static constexpr Prior sine(double low = 0, double high = math::kPi) {
    return {Kind::kSine, low, high};
  }
  static constexpr Prior cosine(double low = -math::kPi / 2, double high = math::kPi / 2) {
    return {Kind::kCosine, low, high};
  }
  static constexpr Prior fixed(double value) { return {Kind::kFixed, value, value}; }

  bool operator==(const Prior&) const = default;

  /// The functions below need a prior that passes.
  Status validate() const;

  /// Normal coordinates become parameter values, in place.
  void from_normal(Span<double> values) const;

  [[nodiscard]] double value_at(double normal) const {
    from_normal({&normal, 1});
    return normal;
  }

  /// Parameter values become normal coordinates, in place. A fixed parameter gives 0.
  void to_normal(Span<double> values) const;

  /// -inf outside the bounds. A fixed parameter gives 0 at its value.
  [[nodiscard]] double log_density(double value) const;
};

/// Maps points in normal coordinates, one prior for each column, to parameter values.
void from_normal(Span<const Prior> priors, Rows<const double> normal, Rows<double> values);

double log_prior_density(Span<const Prior> priors, Span<const double> point);
void log_prior_densities(Span<const Prior> priors, Rows<const double> points,
                         Span<double> log_densities, Executor& executor);

}  // namespace knell
