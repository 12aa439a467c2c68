#pragma once

// Elementary functions whose bits are the same on every CPU with FMA, which libm's are not. Of
// <cmath>, results may pass only through exact operations: sqrt, floor, round, abs, fmod, ldexp.
//
// The span forms are several times faster for each element, and give the same bits as the scalar
// forms. Their output may be their input.

#include <cmath>
#include <limits>
#include <numbers>

#include "lib/base/span.hpp"

namespace knell::math {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kTwoPi = 2 * kPi;
inline constexpr double kLn10 = std::numbers::ln10;
inline constexpr double kLogSqrtTwoPi = 0.91893853320467274178;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr double square(double x) { return x * x; }

/// Gives 0 below -706 and +inf above 706.
double exp(double x);
void exp(Span<const double> x, Span<double> result);

double log(double x);
void log(Span<const double> x, Span<double> result);

/// For a positive base.
inline double pow(double base, double exponent) { return exp(exponent * log(base)); }
inline double exp10(double x) { return exp(kLn10 * x); }
inline double log10(double x) { return log(x) / kLn10; }

/// exp(2 pi i cycles).
Complex phasor(double cycles);
void phasor(Span<const double> cycles, Span<double> cosine, Span<double> sine);

inline double cos(double radians) { return phasor(radians / kTwoPi).real(); }
inline double sin(double radians) { return phasor(radians / kTwoPi).imag(); }
double atan2(double y, double x);

/// The angle, plus the whole turns that bring it nearest to `middle`.
inline double nearest_turn(double angle, double middle) {
  return angle + kTwoPi * std::round((middle - angle) / kTwoPi);
}

/// ln Gamma(x) for x > 0.
double log_gamma(double x);

/// The standard normal distribution function, with full relative accuracy in the lower tail.
double normal_cdf(double z);
void normal_cdf(Span<const double> z, Span<double> probability);

/// Its inverse. Probabilities of 0 and 1 give finite values, near -37 and 37.
double normal_quantile(double probability);
void normal_quantile(Span<const double> probability, Span<double> z);

}  // namespace knell::math
