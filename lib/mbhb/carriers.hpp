#pragma once

#include "lib/mbhb/grid.hpp"

namespace knell::mbhb {

/// One bin of kBundleSize binaries' waveforms (see Carrier), at 1 Mpc and never cut off.
struct Carriers {
  std::array<double, kBundleSize> amplitude_per_hz, phase_rad, time_s;
};

/// Only the masses and spins of the points are read, and there are at most kBundleSize of them.
void trace_carriers(Rows<const double> points, Span<const Bin> bins, Span<Carriers> carriers);

}  // namespace knell::mbhb
