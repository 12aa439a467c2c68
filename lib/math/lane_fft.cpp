#include "lib/math/lane_fft.hpp"

#include "lib/math/elementary.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/math/lane_fft.cpp"
#include <hwy/foreach_target.h>

#include "lib/math/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

static_assert(kFloatLanes <= math::kMaxLanes);
size_t float_lanes() { return kFloatLanes; }

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(float_lanes);

size_t math::lane_count() { return HWY_DYNAMIC_DISPATCH(float_lanes)(); }

bool math::LaneFftPlan::is_smooth(size_t size) {
  for (const size_t factor : {2, 3, 5}) {
    while (size % factor == 0) size /= factor;
  }
  return size == 1;
}

void math::LaneFftPlan::initialise() {
  for (size_t k = 0; k < size(); ++k) {
    twiddles[k] = phasor(-static_cast<double>(k) / static_cast<double>(size()));

    // Each pass sorts the bins by their lowest remaining digit.
    size_t digits = k;
    size_t position = 0;
    size_t radix = 2;
    for (size_t block = size(); block > 1; radix = 2 * block == size() ? 4 : next_radix(block)) {
      block /= radix;
      position += digits % radix * block;
      digits /= radix;
    }
    positions[k] = static_cast<std::uint32_t>(position);
  }
}

}  // namespace knell
#endif
