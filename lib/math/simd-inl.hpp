// Vector mathematics for kernels that Highway compiles once for each target. Include it after
// <hwy/foreach_target.h>. Every operation works lane by lane, so bits do not depend on the width.

#if defined(KNELL_MATH_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_MATH_SIMD_INL
#undef KNELL_MATH_SIMD_INL
#else
#define KNELL_MATH_SIMD_INL
#endif

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include <array>
#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using DoubleTag = hn::ScalableTag<double>;
using Floats = hn::Vec<FloatTag>;
using Doubles = hn::Vec<DoubleTag>;
inline constexpr size_t kFloatLanes = hn::MaxLanes(FloatTag());
inline constexpr size_t kDoubleLanes = hn::MaxLanes(DoubleTag());

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Doubles splat(double value) { return hn::Set(DoubleTag(), value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(FloatTag(), from); }
HWY_INLINE Doubles load(const double* from) { return hn::LoadU(DoubleTag(), from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, FloatTag(), to); }
HWY_INLINE void store(Doubles value, double* to) { hn::StoreU(value, DoubleTag(), to); }

/// `value` in every lane of a vector like `V`.
template <class V>
HWY_INLINE V constant(double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

/// e^x for all x: 0 below the normal numbers, +inf from just below overflow on, NaN for NaN.
template <class V>
HWY_INLINE V exp_lanes(V x) {
  const V limit = constant<V>(sizeof(hn::TFromV<V>) == 4 ? 87.0 : 706.0);
  const V inside = hn::Exp(hn::DFromV<V>(), hn::Min(hn::Max(x, hn::Neg(limit)), limit));
  const V outside = hn::IfThenZeroElse(x < hn::Neg(limit), x + hn::Inf(hn::DFromV<V>()));
  return hn::IfThenElse(hn::Abs(x) <= limit, inside, outside);
}

/// ln x for all x: -inf at 0, NaN below it.
template <class V>
HWY_INLINE V log_lanes(V x) {
  const hn::DFromV<V> tag;
  const V zero = hn::Zero(tag);
  V result = hn::IfThenElse(x > zero, hn::Log(tag, x), hn::NaN(tag));
  result = hn::IfThenElse(x == zero, hn::Neg(hn::Inf(tag)), result);
  return hn::IfThenElse(x == hn::Inf(tag), x, result);
}

template <class V>
struct ComplexLanes {
  V re, im;
};

template <class V>
HWY_INLINE ComplexLanes<V> operator+(ComplexLanes<V> a, ComplexLanes<V> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class V>
HWY_INLINE ComplexLanes<V> operator-(ComplexLanes<V> a, ComplexLanes<V> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class V>
HWY_INLINE ComplexLanes<V> operator*(ComplexLanes<V> a, ComplexLanes<V> b) {
  return {hn::NegMulAdd(a.im, b.im, a.re * b.re), hn::MulAdd(a.im, b.re, a.re * b.im)};
}

template <class V>
HWY_INLINE ComplexLanes<V> operator*(V scale, ComplexLanes<V> a) {
  return {scale * a.re, scale * a.im};
}

/// a b + c.
template <class V>
HWY_INLINE ComplexLanes<V> multiply_add(ComplexLanes<V> a, ComplexLanes<V> b, ComplexLanes<V> c) {
  return {hn::NegMulAdd(a.im, b.im, hn::MulAdd(a.re, b.re, c.re)),
          hn::MulAdd(a.im, b.re, hn::MulAdd(a.re, b.im, c.im))};
}

/// a conj(b) + c.
template <class V>
HWY_INLINE ComplexLanes<V> multiply_conjugate_add(ComplexLanes<V> a, ComplexLanes<V> b,
                                                  ComplexLanes<V> c) {
  return {hn::MulAdd(a.im, b.im, hn::MulAdd(a.re, b.re, c.re)),
          hn::MulAdd(a.im, b.re, hn::NegMulAdd(a.re, b.im, c.im))};
}

/// |a|^2.
template <class V>
HWY_INLINE V norm(ComplexLanes<V> a) {
  return hn::MulAdd(a.im, a.im, a.re * a.re);
}

/// Re(a b).
template <class V>
HWY_INLINE V real_product(ComplexLanes<V> a, ComplexLanes<V> b) {
  return hn::NegMulAdd(a.im, b.im, a.re * b.re);
}

/// exp(2 pi i cycles). Whole cycles are dropped exactly, so a large phase loses nothing more.
HWY_INLINE ComplexLanes<Floats> phasor_lanes(Floats cycles) {
  const Floats angle = (cycles - hn::Round(cycles)) * constant<Floats>(2 * std::numbers::pi);
  return {hn::Cos(FloatTag(), angle), hn::Sin(FloatTag(), angle)};
}

inline constexpr std::array<double, 17> kInverseFactorials = [] {
  std::array<double, 17> values = {1};
  for (size_t n = 1; n < values.size(); ++n) values[n] = values[n - 1] / static_cast<double>(n);
  return values;
}();

/// The same in double precision, to 1e-15 in half the operations: the Taylor series of a quarter of
/// the angle need no further reduction, and two squarings restore it.
HWY_INLINE ComplexLanes<Doubles> phasor_lanes(Doubles cycles) {
  const Doubles x = (cycles - hn::Round(cycles)) * splat(std::numbers::pi / 2);
  const Doubles x2 = x * x;
  Doubles cosine = hn::NegMulAdd(splat(kInverseFactorials[16]), x2, splat(kInverseFactorials[14]));
  Doubles sine = splat(kInverseFactorials[15]);
  HWY_UNROLL(7)
  for (size_t k = 7; k-- > 0;) {
    cosine = hn::NegMulAdd(cosine, x2, splat(kInverseFactorials[2 * k]));
    sine = hn::NegMulAdd(sine, x2, splat(kInverseFactorials[2 * k + 1]));
  }
  sine = sine * x;
  for (int doubling = 0; doubling < 2; ++doubling) {
    const Doubles twice_sine = sine + sine;
    const Doubles next_cosine = hn::NegMulAdd(twice_sine, sine, splat(1.0));
    sine = twice_sine * cosine;
    cosine = next_cosine;
  }
  return {cosine, sine};
}

}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
