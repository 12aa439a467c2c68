#include "lib/math/elementary.hpp"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/math/elementary.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

/// Phi(-x) exp(x^2 / 2) for 0 <= x <= 40. (x + 5) times this is smooth in t = (x - 5) / (x + 5);
/// the coefficients, highest power first, are its Chebyshev interpolant (error 6e-18).
HWY_INLINE Doubles scaled_normal_tail(Doubles x) {
  static constexpr std::array kCoefficients = {
      -1.8073212078146044e-10, 1.6891057665153782e-09,  7.667236107202653e-09,
      -9.144502081289173e-09,  -6.58488684007974e-08,   4.209183333886914e-08,
      4.329837037415609e-07,   -3.3651220434990697e-07, -2.7691457822822777e-06,
      3.980871285666973e-06,   1.6681160364586646e-05,  -4.9762810377903036e-05,
      -5.937571381647131e-05,  0.000544899065037323,    -0.0007978694007392487,
      -0.002993376770649268,   0.02079506680009146,     -0.06911863870629469,
      0.16502036617037502,     -0.31353315667130516,    0.4953056159699766,
      -0.6653825028900567,     0.769193049750063};
  const Doubles reciprocal = splat(1.0) / (x + splat(5.0));
  const Doubles t = (x - splat(5.0)) * reciprocal;
  Doubles sum = splat(0.0);
  for (const double coefficient : kCoefficients) sum = hn::MulAdd(sum, t, splat(coefficient));
  return sum * reciprocal;
}

HWY_INLINE Doubles normal_cdf_lanes(Doubles z) {
  const Doubles x = hn::IfThenElse(hn::Abs(z) > splat(40.0), splat(40.0), hn::Abs(z));
  const Doubles tail = scaled_normal_tail(x) * exp_lanes(splat(-0.5) * x * x);
  return hn::IfThenElse(z < splat(0.0), tail, splat(1.0) - tail);
}

HWY_INLINE Doubles normal_quantile_lanes(Doubles probability) {
  const Doubles one = splat(1.0);
  const Doubles tail = hn::Max(hn::Min(probability, one - probability), splat(1e-300));
  // Abramowitz and Stegun 26.2.23 is good to 5e-4, and each Halley step cubes the error.
  const Doubles t = hn::Sqrt(splat(-2.0) * log_lanes(tail));
  const Doubles above = splat(2.515517) + t * (splat(0.802853) + t * splat(0.010328));
  const Doubles below = one + t * (splat(1.432788) + t * (splat(0.189269) + t * splat(0.001308)));
  Doubles x = t - above / below;
  for (int step = 0; step < 2; ++step) {
    const Doubles excess = scaled_normal_tail(x) - tail * exp_lanes(splat(0.5) * x * x);
    const Doubles newton = excess * splat(std::sqrt(math::kTwoPi));
    x = x + newton / (one - splat(0.5) * x * newton);
  }
  return hn::IfThenElse(probability < splat(0.5), hn::Neg(x), x);
}

/// Loads a vector from `first` on. Lanes past the end repeat the last element.
HWY_INLINE Doubles load_padded(Span<const double> from, size_t first) {
  if (first + kDoubleLanes <= from.size()) return load(&from[first]);
  if (first + 1 == from.size()) return splat(from[first]);
  std::array<double, kDoubleLanes> lanes{};
  for (size_t i = 0; i < kDoubleLanes; ++i) lanes[i] = from[std::min(first + i, from.size() - 1)];
  return load(lanes.data());
}

HWY_INLINE void store_clipped(Doubles value, Span<double> to, size_t first) {
  if (first + kDoubleLanes <= to.size()) return store(value, &to[first]);
  std::array<double, kDoubleLanes> lanes{};
  store(value, lanes.data());
  for (size_t i = 0; i < kDoubleLanes && first + i < to.size(); ++i) to[first + i] = lanes[i];
}

template <Doubles (*kFunction)(Doubles)>
HWY_INLINE void map(Span<const double> x, Span<double> result) {
  for (size_t i = 0; i < x.size(); i += kDoubleLanes) {
    store_clipped(kFunction(load_padded(x, i)), result.first(x.size()), i);
  }
}

void map_exp(Span<const double> x, Span<double> y) { map<exp_lanes<Doubles>>(x, y); }
void map_log(Span<const double> x, Span<double> y) { map<log_lanes<Doubles>>(x, y); }
void map_normal_cdf(Span<const double> x, Span<double> y) { map<normal_cdf_lanes>(x, y); }
void map_normal_quantile(Span<const double> x, Span<double> y) { map<normal_quantile_lanes>(x, y); }

void map_phasor(Span<const double> cycles, Span<double> cosine, Span<double> sine) {
  for (size_t i = 0; i < cycles.size(); i += kDoubleLanes) {
    const auto value = phasor_lanes(load_padded(cycles, i));
    store_clipped(value.re, cosine.first(cycles.size()), i);
    store_clipped(value.im, sine.first(cycles.size()), i);
  }
}

double arctangent(double x) { return hn::GetLane(hn::Atan(DoubleTag(), splat(x))); }

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(map_exp);
HWY_EXPORT(map_log);
HWY_EXPORT(map_normal_cdf);
HWY_EXPORT(map_normal_quantile);
HWY_EXPORT(map_phasor);
HWY_EXPORT(arctangent);

namespace math {
namespace {

double batch_of_one(void (*function)(Span<const double>, Span<double>), double x) {
  function({&x, 1}, {&x, 1});
  return x;
}

}  // namespace

void exp(Span<const double> x, Span<double> result) { HWY_DYNAMIC_DISPATCH(map_exp)(x, result); }
void log(Span<const double> x, Span<double> result) { HWY_DYNAMIC_DISPATCH(map_log)(x, result); }

void phasor(Span<const double> cycles, Span<double> cosine, Span<double> sine) {
  HWY_DYNAMIC_DISPATCH(map_phasor)(cycles, cosine, sine);
}

void normal_cdf(Span<const double> z, Span<double> probability) {
  HWY_DYNAMIC_DISPATCH(map_normal_cdf)(z, probability);
}

void normal_quantile(Span<const double> probability, Span<double> z) {
  HWY_DYNAMIC_DISPATCH(map_normal_quantile)(probability, z);
}

double exp(double x) { return batch_of_one(exp, x); }
double log(double x) { return batch_of_one(log, x); }
double normal_cdf(double z) { return batch_of_one(normal_cdf, z); }
double normal_quantile(double probability) { return batch_of_one(normal_quantile, probability); }

Complex phasor(double cycles) {
  double cosine = 0;
  double sine = 0;
  phasor({&cycles, 1}, {&cosine, 1}, {&sine, 1});
  return {cosine, sine};
}

double atan2(double y, double x) {
  if (x == 0 && y == 0) return 0;
  const auto atan = HWY_DYNAMIC_DISPATCH(arctangent);
  if (std::abs(y) > std::abs(x)) return std::copysign(kPi / 2, y) - atan(x / y);
  return x > 0 ? atan(y / x) : std::copysign(kPi, y) + atan(y / x);
}

double log_gamma(double x) {
  // Gamma(x + 1) = x Gamma(x) leads to where Stirling's series (DLMF 5.11.1) is exact in double.
  double product = 1;
  while (x < 16) {
    product *= x;
    x += 1;
  }
  const double w = 1 / (x * x);
  const double series = 1.0 / 12 - w * (1.0 / 360 - w * (1.0 / 1260 - w * (1.0 / 1680 - w / 1188)));
  return (x - 0.5) * log(x) - x + kLogSqrtTwoPi + series / x - log(product);
}

}  // namespace math
}  // namespace knell
#endif
