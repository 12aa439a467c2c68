#pragma once

#include "capi/io/case.hpp"

namespace knell::io {

/// Indexed by KNELL_GEOMETRY_* less one.
inline constexpr std::array<std::string_view, 2> kGeometryNames = {"barycentre", "arrival"};

/// Reads all of a `model = "mbhb"` case but its label and [sampler].
Case read_mbhb_case(const CaseTable& top);

/// The names and the paper's priors.
std::vector<Parameter> mbhb_parameters();

/// Makes `noise`, which must outlive its use, the observatory's.
void use_noise(const NoiseFile& noise, knell_observatory& observatory);

}  // namespace knell::io
