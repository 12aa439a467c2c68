#include "lib/sampler/modes.hpp"

#include "lib/math/linear.hpp"
#include "lib/sampler/normal.hpp"

namespace knell::sampler {
namespace {

/// Two maxima within this many standard deviations of each other are one.
constexpr double kSameModeDistance = 2;

bool lies_within(const Mode& mode, const Mode& other) {
  std::array<double, Mode::kMaxDimension> storage{};
  const Span<double> offset(storage.data(), other.mean().size());
  for (size_t i = 0; i < offset.size(); ++i) offset[i] = mode.mean()[i] - other.mean()[i];
  math::solve_lower(other.factor(), offset);
  return squared_norm(offset) < math::square(kSameModeDistance);
}

}  // namespace

Span<Mode> select_distinct(Span<Mode> modes, size_t most, double log_mass_range) {
  const auto is_lighter = [](const Mode& a, const Mode& b) { return a.log_mass < b.log_mass; };
  size_t kept = 0;
  for (; kept < std::min(most, modes.size()); ++kept) {
    std::swap(modes[kept], *std::max_element(modes.begin() + kept, modes.end(), is_lighter));
    if (!(modes[kept].log_mass > modes[0].log_mass - log_mass_range)) break;
    for (Mode& mode : modes.subspan(kept + 1)) {
      if (mode.log_mass > -math::kInfinity && lies_within(mode, modes[kept])) {
        mode.log_mass = -math::kInfinity;
      }
    }
  }
  return modes.first(kept);
}

}  // namespace knell::sampler
