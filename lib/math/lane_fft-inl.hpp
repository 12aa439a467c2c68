// A decimation-in-frequency FFT of one series in each SIMD lane. Lanes never meet, so it needs no
// shuffles and its bits do not depend on the vector width.

#if defined(KNELL_MATH_LANE_FFT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_MATH_LANE_FFT_INL
#undef KNELL_MATH_LANE_FFT_INL
#else
#define KNELL_MATH_LANE_FFT_INL
#endif

#include "lib/math/lane_fft.hpp"
#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {

using ComplexFloats = ComplexLanes<Floats>;

HWY_INLINE ComplexFloats splat(const std::complex<float>& value) {
  return {splat(value.real()), splat(value.imag())};
}

/// A view of a complex series in each lane: for each sample, a vector of real parts and then one
/// of imaginary parts.
class LaneSeries {
 public:
  explicit LaneSeries(float* data) : data_(data) {}

  HWY_INLINE ComplexFloats operator[](size_t n) const {
    return {load(data_ + 2 * n * kFloatLanes), load(data_ + (2 * n + 1) * kFloatLanes)};
  }
  HWY_INLINE void set(size_t n, ComplexFloats value) const {
    store(value.re, data_ + 2 * n * kFloatLanes);
    store(value.im, data_ + (2 * n + 1) * kFloatLanes);
  }
  /// Rounds doubles to the floats of sample `n`, in the lanes from `first_lane` on.
  HWY_INLINE void set_lanes(size_t n, size_t first_lane, ComplexLanes<Doubles> value) const {
    const hn::Rebind<float, DoubleTag> tag;
    hn::StoreU(hn::DemoteTo(tag, value.re), tag, data_ + 2 * n * kFloatLanes + first_lane);
    hn::StoreU(hn::DemoteTo(tag, value.im), tag, data_ + (2 * n + 1) * kFloatLanes + first_lane);
  }
  [[nodiscard]] HWY_INLINE LaneSeries from(size_t first) const {
    return LaneSeries(data_ + 2 * first * kFloatLanes);
  }

 private:
  float* data_;
};

namespace fft {

struct Four {
  ComplexFloats a, b, c, d;
};

HWY_INLINE Four load_four(LaneSeries x, size_t spacing) {
  return {x[0], x[spacing], x[2 * spacing], x[3 * spacing]};
}

HWY_INLINE void store_four(const Four& values, LaneSeries x, size_t spacing) {
  x.set(0, values.a);
  x.set(spacing, values.b);
  x.set(2 * spacing, values.c);
  x.set(3 * spacing, values.d);
}

/// The transform of four points.
HWY_INLINE Four butterfly(const Four& x) {
  const ComplexFloats even_sum = x.a + x.c;
  const ComplexFloats even_difference = x.a - x.c;
  const ComplexFloats odd_sum = x.b + x.d;
  const ComplexFloats odd_difference_over_i = {x.b.im - x.d.im, x.d.re - x.b.re};
  return {even_sum + odd_sum, even_difference + odd_difference_over_i, even_sum - odd_sum,
          even_difference - odd_difference_over_i};
}

/// Multiplies the m-th value by twiddles[m k].
HWY_INLINE Four twiddled(const Four& x, const std::complex<float>* twiddles, size_t k) {
  return {x.a, x.b * splat(twiddles[k]), x.c * splat(twiddles[2 * k]),
          x.d * splat(twiddles[3 * k])};
}

/// The last two passes, in registers.
inline void transform_sixteen(LaneSeries x, const std::complex<float>* twiddles, size_t stride) {
  const Four p = butterfly(load_four(x, 4));
  const Four q = twiddled(butterfly(load_four(x.from(1), 4)), twiddles, stride);
  const Four r = twiddled(butterfly(load_four(x.from(2), 4)), twiddles, 2 * stride);
  const Four s = twiddled(butterfly(load_four(x.from(3), 4)), twiddles, 3 * stride);
  store_four(butterfly({p.a, q.a, r.a, s.a}), x, 1);
  store_four(butterfly({p.b, q.b, r.b, s.b}), x.from(4), 1);
  store_four(butterfly({p.c, q.c, r.c, s.c}), x.from(8), 1);
  store_four(butterfly({p.d, q.d, r.d, s.d}), x.from(12), 1);
}

/// Transforms `size` points in place, depth first so that the work stays in the nearest cache.
/// Every `stride`-th twiddle is a power of this size's root of unity.
inline void transform(LaneSeries x, size_t size, const std::complex<float>* twiddles,
                      size_t stride) {
  const size_t quarter = size / 4;
  store_four(butterfly(load_four(x, quarter)), x, quarter);
  for (size_t n = 1; n < quarter; ++n) {
    const Four values = butterfly(load_four(x.from(n), quarter));
    store_four(twiddled(values, twiddles, n * stride), x.from(n), quarter);
  }
  for (size_t first = 0; first < size; first += quarter) {
    const LaneSeries part = x.from(first);
    if (quarter == 16) {
      transform_sixteen(part, twiddles, 4 * stride);
    } else if (quarter > 4) {
      transform(part, quarter, twiddles, 4 * stride);
    } else if (quarter == 4) {
      store_four(butterfly(load_four(part, 1)), part, 1);
    } else if (quarter == 2) {
      const ComplexFloats sum = part[0] + part[1];
      part.set(1, part[0] - part[1]);
      part.set(0, sum);
    }
  }
}

/// One pass of an odd radix. Points j and kRadix - j enter bin k by their sum and their difference,
/// and bin kRadix - k with the difference's other sign.
template <size_t kRadix>
void odd_pass(LaneSeries x, size_t size, const std::complex<float>* twiddles, size_t stride) {
  constexpr size_t kPairs = kRadix / 2;
  const size_t spacing = size / kRadix;
  ComplexFloats roots[kRadix];
  for (size_t m = 0; m < kRadix; ++m) roots[m] = splat(twiddles[m * spacing * stride]);
  for (size_t n = 0; n < spacing; ++n) {
    const LaneSeries points = x.from(n);
    const ComplexFloats first = points[0];
    ComplexFloats sums[kPairs], differences[kPairs];
    ComplexFloats total = first;
    for (size_t j = 1; j <= kPairs; ++j) {
      sums[j - 1] = points[j * spacing] + points[size - j * spacing];
      differences[j - 1] = points[j * spacing] - points[size - j * spacing];
      total = total + sums[j - 1];
    }
    points.set(0, total);
    for (size_t k = 1; k <= kPairs; ++k) {
      ComplexFloats even = first;
      ComplexFloats odd = {splat(0.0F), splat(0.0F)};
      for (size_t j = 1; j <= kPairs; ++j) {
        even = even + roots[j * k % kRadix].re * sums[j - 1];
        odd = odd + roots[j * k % kRadix].im * differences[j - 1];
      }
      const ComplexFloats i_odd = {hn::Neg(odd.im), odd.re};
      points.set(k * spacing, (even + i_odd) * splat(twiddles[k * n * stride]));
      points.set(size - k * spacing, (even - i_odd) * splat(twiddles[(kRadix - k) * n * stride]));
    }
  }
}

/// As `transform`, for a size that may also have the factors 3 and 5.
inline void transform_smooth(LaneSeries x, size_t size, const std::complex<float>* twiddles,
                             size_t stride) {
  const size_t radix = math::LaneFftPlan::next_radix(size);
  if (radix % 2 == 0) return transform(x, size, twiddles, stride);
  radix == 3 ? odd_pass<3>(x, size, twiddles, stride) : odd_pass<5>(x, size, twiddles, stride);
  for (size_t first = 0; first < size; first += size / radix) {
    transform_smooth(x.from(first), size / radix, twiddles, radix * stride);
  }
}

}  // namespace fft

/// Transforms a series whose second half counts as zero, whatever it holds. Bin k ends up at
/// `plan.positions[k]`.
inline void transform_zero_padded(const math::LaneFftPlan& plan, LaneSeries x) {
  const std::complex<float>* twiddles = plan.twiddles.data();
  const size_t half = plan.size() / 2;
  const size_t eighth = plan.size() / 8;
  // The even bins are the transform of x[n], and the odd bins that of x[n] twiddles[n]. The first
  // pass of both is made in one sweep.
  for (size_t n = 0; n < eighth; ++n) {
    const fft::Four even = fft::load_four(x.from(n), eighth);
    fft::store_four(fft::twiddled(fft::butterfly(even), twiddles, 2 * n), x.from(n), eighth);
    const fft::Four odd = {even.a * splat(twiddles[n]), even.b * splat(twiddles[n + eighth]),
                           even.c * splat(twiddles[n + 2 * eighth]),
                           even.d * splat(twiddles[n + 3 * eighth])};
    fft::store_four(fft::twiddled(fft::butterfly(odd), twiddles, 2 * n), x.from(half + n), eighth);
  }
  for (size_t first = 0; first < plan.size(); first += eighth) {
    fft::transform_smooth(x.from(first), eighth, twiddles, 8);
  }
}

}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
