#pragma once

#include "lib/math/prior.hpp"
#include "lib/math/random.hpp"

namespace knell::postmerger {

/// Metropolis moves that exchange two oscillators' parameters, for at most kMaxLanes points in
/// normal coordinates with a stream for each. The waveform stays, so only the priors decide.
/// Those are the oscillators' alone.
void swap_labels(Span<const Prior> priors, Rows<double> points, Span<Random> streams);

}  // namespace knell::postmerger
