#pragma once

#include "lib/postmerger/collapsed_model.hpp"
#include "lib/sampler/model_moves.hpp"

namespace knell::postmerger {

/// Metropolis moves that exchange two oscillators' parameters, for at most kMaxLanes particles with
/// a stream for each. The waveform stays, so only the priors decide.
void swap_labels(const CollapsedModel& model, sampler::Particles particles,
                 double inverse_temperature, Span<Random> streams);

}  // namespace knell::postmerger
