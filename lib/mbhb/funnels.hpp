#pragma once

// Where a source could be face-on, its weaker circular amplitude passes through zero, and the
// posterior on the sky has a cusp of density |offset|^(-3/2). With that amplitude's scale it is a
// funnel: a tenth of its mass lies within a hundredth of its width. A mixture learns such a tip
// only from chains that are there already, so they get a move that zooms in and out about it.

#include "lib/mbhb/amplitude_prior.hpp"
#include "lib/mbhb/chart.hpp"
#include "lib/sampler/modes.hpp"

namespace knell::mbhb {

class Funnels {
 public:
  Funnels() = default;

  /// Finds the tips that are near the modes and fit the data nearly as well.
  Funnels(const View& view, Span<const Bin> nodes, const Chart& chart,
          const AmplitudePrior& amplitude_prior, Span<const sampler::Mode> modes);

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] bool has_sound_state() const;

  /// Multiplies a point's offset from the nearest tip, and its weaker amplitude's scale, by one
  /// random factor. Returns ln of the Jacobian, or -infinity if the step cannot be reversed.
  double zoom(Random& random, Span<double> coordinates) const;

  using Shape = std::array<double, kShapeCount>;
  using SkyOffset = std::array<double, 2>;

  struct Funnel {
    Shape tip;
    /// How each coordinate follows the latitude and the longitude, within the mode.
    std::array<SkyOffset, kShapeCount> slopes;
    std::uint64_t weak_amplitude;

    void shift(const SkyOffset& offset, Span<double> coordinates) const;
    [[nodiscard]] SkyOffset offset_of(Span<const double> coordinates) const;
  };

 private:
  [[nodiscard]] const Funnel& nearest(Span<const double> coordinates) const;

  std::array<Funnel, 16> funnels_{};
  std::uint64_t count_ = 0;
};

}  // namespace knell::mbhb
