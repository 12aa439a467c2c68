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

#include <limits>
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
template <class V>
HWY_INLINE ComplexLanes<V> phasor_lanes(V cycles) {
  const V angle = (cycles - hn::Round(cycles)) * constant<V>(2 * std::numbers::pi);
  return {hn::Cos(hn::DFromV<V>(), angle), hn::Sin(hn::DFromV<V>(), angle)};
}

}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
