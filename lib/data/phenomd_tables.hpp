#pragma once

#include <array>

#include "lib/base/span.hpp"

namespace knell::data {

/// IMRPhenomD's fitted numbers (Khan et al., Phys. Rev. D 93, 044007, Table V).
enum PhenomFit : size_t {
  kRho1,
  kRho2,
  kRho3,
  kV2,
  kGamma1,
  kGamma2,
  kGamma3,
  kSigma1,
  kSigma2,
  kSigma3,
  kSigma4,
  kBeta1,
  kBeta2,
  kBeta3,
  kAlpha1,
  kAlpha2,
  kAlpha3,
  kAlpha4,
  kAlpha5,
  kPhenomFitCount,
};

/// The l_ij of sum l_ij eta^i xi^j, in the order 00 10, 01 11 21, 02 12 22, 03 13 23.
const std::array<double, 11>& phenomd_fit(PhenomFit fit);

/// The fundamental l = m = 2 Kerr mode's frequencies, times the final mass.
struct Ringdown {
  double frequency;
  double damping;
};

/// The natural cubic spline through the table. A spin beyond +-1 counts as +-1.
Ringdown kerr_ringdown(double final_spin);

}  // namespace knell::data
