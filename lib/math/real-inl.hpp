// A vector of doubles that mixes with plain numbers, so that a kernel can read like its equations.

#if defined(KNELL_MATH_REAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_MATH_REAL_INL
#undef KNELL_MATH_REAL_INL
#else
#define KNELL_MATH_REAL_INL
#endif

#include <array>

#include "lib/base/span.hpp"
#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {

struct Real {
  Real() = default;
  HWY_INLINE Real(double value) : lanes(splat(value)) {}
  HWY_INLINE Real(Doubles value) : lanes(value) {}

  /// Lane i is `value(i)`.
  template <class Value>
  HWY_INLINE static Real from_lanes(Value value) {
    std::array<double, kDoubleLanes> values;
    for (size_t lane = 0; lane < kDoubleLanes; ++lane) values[lane] = value(lane);
    return load(values.data());
  }

  [[nodiscard]] HWY_INLINE std::array<double, kDoubleLanes> to_array() const {
    std::array<double, kDoubleLanes> values;
    store(lanes, values.data());
    return values;
  }

  Doubles lanes;
};

HWY_INLINE Real operator+(Real a, Real b) { return a.lanes + b.lanes; }
HWY_INLINE Real operator-(Real a, Real b) { return a.lanes - b.lanes; }
HWY_INLINE Real operator*(Real a, Real b) { return a.lanes * b.lanes; }
HWY_INLINE Real operator/(Real a, Real b) { return a.lanes / b.lanes; }
HWY_INLINE Real operator-(Real a) { return hn::Neg(a.lanes); }

/// a b + c, rounded once.
HWY_INLINE Real fused(Real a, Real b, Real c) { return hn::MulAdd(a.lanes, b.lanes, c.lanes); }
HWY_INLINE Real sqrt(Real a) { return hn::Sqrt(a.lanes); }
HWY_INLINE Real square(Real a) { return a * a; }
HWY_INLINE Real cube(Real a) { return a * a * a; }

/// The coefficients are in ascending order.
template <size_t kCount>
HWY_INLINE Real polynomial(const std::array<Real, kCount>& coefficients, Real x) {
  Real sum = coefficients.back();
  for (size_t k = kCount - 1; k-- > 0;) sum = fused(sum, x, coefficients[k]);
  return sum;
}

/// A truth value for each lane.
using Choice = hn::Mask<DoubleTag>;

HWY_INLINE Choice operator<(Real a, Real b) { return a.lanes < b.lanes; }
HWY_INLINE Choice operator<=(Real a, Real b) { return a.lanes <= b.lanes; }
HWY_INLINE Choice operator>=(Real a, Real b) { return a.lanes >= b.lanes; }
HWY_INLINE bool any(Choice choice) { return !hn::AllFalse(DoubleTag(), choice); }
HWY_INLINE Real choose(Choice choice, Real yes, Real no) {
  return hn::IfThenElse(choice, yes.lanes, no.lanes);
}

using ComplexDoubles = ComplexLanes<Doubles>;

HWY_INLINE ComplexDoubles splat(const Complex& value) {
  return {splat(value.real()), splat(value.imag())};
}

}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
