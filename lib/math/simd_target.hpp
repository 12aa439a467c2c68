#pragma once

namespace knell::math {

struct SimdTarget {
  const char* name;  ///< Highway's, in which AVX3 is AVX-512.
  bool has_fma;
};

/// The instruction set that the kernels run on.
SimdTarget simd_target();

}  // namespace knell::math
