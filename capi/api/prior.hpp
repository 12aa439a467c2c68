#pragma once

#include "capi/include/knell.h"
#include "capi/memory.hpp"
#include "lib/math/prior.hpp"

namespace knell::capi {

/// Refuses any that is impossible.
Vector<Prior> priors_from_c(const knell_prior* priors, int64_t dimension);

knell_prior to_c(const Prior& prior);

}  // namespace knell::capi
