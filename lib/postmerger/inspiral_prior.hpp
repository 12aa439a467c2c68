#pragma once

// The frequencies' prior for an uncertain inspiral. Each draw k of its posterior gives a spectral
// type and priors, as exact values would, redshifted. Together they give the mixture
//
//   p(f) = sum_k w_k prod_j p_j(f_j | k).

#include "lib/base/arena.hpp"
#include "lib/detector/observation.hpp"
#include "lib/postmerger/inspiral_draw.hpp"
#include "lib/postmerger/priors.hpp"

namespace knell::postmerger {

struct InspiralSettings {
  Preset preset = Preset::kDefault;
  std::optional<double> truncate_sigma = std::nullopt;
  /// These two hold for every draw, if they are set.
  std::optional<double> radius_km = std::nullopt;
  std::optional<SpectralType> spectral_type = std::nullopt;
  detector::Band band;
};

/// Means and shares by weight. All but the first are of the draws that are kept.
struct InspiralSummary {
  double share_left_out = 0;
  double chirp_mass_msun = 0;
  double lambda_tilde = 0;
  double redshift = 0;
  Frequencies redshifted;
  std::array<double, kSpectralTypeNames.size()> type_shares{};
  double share_outside_calibration = 0;
  double share_likely_to_collapse = 0;
};

/// Immutable. Draws of one type whose predictions are within some Hz are merged into a component at
/// their mean, which changes the density in the second order only.
class InspiralPrior {
 public:
  static constexpr size_t kMaxDraws = size_t{1} << 20;
  static constexpr size_t kMaxComponents = 512;

  /// A draw that is kept.
  struct Member {
    InspiralDraw draw;
    Frequencies predicted;  ///< In the source's frame.
    SpectralType type = SpectralType::kII;
  };

  struct Component {
    double weight = 0;
    std::array<Prior, kMaxOscillators> priors;  ///< Indexed by Oscillator.
    size_t first = 0;                           ///< Of its members, in their sorted order.
    size_t count = 0;
  };

  static size_t workspace_size(size_t draw_count);

  /// Leaves out the draws that predict no remnant in the band: with no tides, a peak above the
  /// band, or no room for one of the oscillators. kOutOfRange if that leaves no weight.
  static Result<InspiralPrior> create(const InspiralSettings& settings,
                                      Span<const Oscillator> oscillators,
                                      Span<const InspiralDraw> draws, Arena& arena);

  [[nodiscard]] Preset preset() const { return settings_.preset; }
  [[nodiscard]] const InspiralSummary& summary() const { return summary_; }
  [[nodiscard]] Span<const Component> components() const { return components_; }

  /// The components' prior if they all have the same, and otherwise a simple one that covers them.
  [[nodiscard]] Prior envelope(Oscillator oscillator) const;
  [[nodiscard]] bool varies(Oscillator oscillator) const;

  /// One of a component's members, by weight.
  [[nodiscard]] const Member& pick(const Component& component, double uniform) const;

 private:
  struct Place {
    std::array<std::int32_t, 5> cell;
    std::uint32_t member;
    double weight_so_far;  ///< In its component, with its own.
  };

  InspiralPrior(Arena& arena, size_t draw_count);

  [[nodiscard]] std::optional<Member> admit(const InspiralDraw& draw,
                                            Span<const Oscillator> oscillators) const;
  [[nodiscard]] std::array<Prior, kMaxOscillators> priors_of(const Member& member) const;
  void summarise();
  void make_components();
  /// Returns the number of cells that are occupied.
  size_t sort_into_cells(double cell_hz);
  Component merge(size_t first, size_t count);

  InspiralSettings settings_;
  InspiralSummary summary_;
  Span<Member> members_;
  Span<Place> places_;
  Span<Component> components_;
};

}  // namespace knell::postmerger
