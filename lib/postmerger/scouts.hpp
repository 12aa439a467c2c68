#pragma once

#include "lib/postmerger/collapsed_model.hpp"

namespace knell::postmerger {

/// Guesses, in one oscillator's collapsed coordinates, at features that no particle has found.
///
/// What a model of a few oscillators leaves unfitted lies mostly beside its loud ones. A mode in
/// which two oscillators share a peak, or one chirps into it from the edge of its prior, fills
/// 1e-5 of the prior, and is missed without this. Scouts only shape proposals, so they cannot bias
/// the posterior. `particles` has the collapsed coordinates of all oscillators.
void place_scouts(const CollapsedModel& model, size_t oscillator, Rows<const double> particles,
                  Random& random, Rows<double> scouts);

}  // namespace knell::postmerger
