#pragma once

#include "lib/mbhb/observation.hpp"

namespace knell::mbhb {

/// Copies the observation's PSD to `psd_per_hz`, which may be the same array, with infinity on the
/// bins that a null of the TDI factor spoils. Returns how many those are.
///
/// They are the bins where the factor vanishes to rounding; those within a window's reach of a
/// null; and those where the data have a floor that the PSD lacks. So a spectrum that was made with
/// this model keeps its bins.
Result<size_t> mask_nulls(const Observation& observation, Span<double> psd_per_hz);

}  // namespace knell::mbhb
