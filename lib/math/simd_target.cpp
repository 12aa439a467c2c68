#include "lib/math/simd_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/math/simd_target.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knell::HWY_NAMESPACE {
namespace {

math::SimdTarget describe_target() { return {hwy::TargetName(HWY_TARGET), HWY_NATIVE_FMA != 0}; }

}  // namespace
}  // namespace knell::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell {

HWY_EXPORT(describe_target);

math::SimdTarget math::simd_target() { return HWY_DYNAMIC_DISPATCH(describe_target)(); }

}  // namespace knell
#endif
