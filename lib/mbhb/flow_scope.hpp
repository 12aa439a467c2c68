#pragma once

#include <optional>

#include "lib/detector/tdi_noise.hpp"
#include "lib/math/prior.hpp"
#include "lib/mbhb/likelihood.hpp"

namespace knell::mbhb {

/// The sources, detector, noise and grid that a flow is trained for.
struct FlowScope {
  /// Examples are simulated on *nodes* this far apart in ln f. Near a fit they hold the same
  /// information as the bins, at a thirtieth of the cost.
  static constexpr double kNodeStep = 0.03;

  /// Half of the examples end lower, down to this share of the band, as a time series does.
  static constexpr double kLeastBandShare = 0.79;

  /// The functions below need a band that is this wide, and no wider than any detector's.
  [[nodiscard]] bool has_band() const {
    return minimum_hz >= 1e-9 && maximum_hz >= 3 * minimum_hz && maximum_hz <= 1e3;
  }
  [[nodiscard]] size_t node_count() const;
  /// The middle of a node's stretch. The last stretch ends at `maximum_hz`.
  [[nodiscard]] double node_hz(size_t index) const;

  /// The time before its peak for which every source is in the segment. A time series has
  /// less of it, since its window takes a while to rise.
  [[nodiscard]] double usable_lead_s(bool is_windowed) const;

  /// The priors that examples are drawn from, with the distance's ends moved out by the margin. An
  /// end cuts sharp holes in the sky's posterior, which a network blurs, and that biases the
  /// distance. Dropping draws at the true ends cuts them exactly.
  [[nodiscard]] std::array<Prior, kParameterCount> training_priors() const;

  /// The first parameter whose prior the network cannot learn, if any: a fixed one, or an angle
  /// that is not isotropic, since it relies on the triangle's symmetries.
  [[nodiscard]] std::optional<Parameter> unlearnable_parameter() const;

  /// Where in the band the noise is outside that of the training, and by what factor.
  struct Misfit {
    double frequency_hz, psd_ratio;
  };
  /// Of a PSD without the TDI generation's factor.
  [[nodiscard]] std::optional<Misfit> noise_misfit(double frequency_hz, double psd) const;
  /// These two give the first such bin.
  [[nodiscard]] std::optional<Misfit> noise_misfit(const Likelihood& likelihood) const;
  [[nodiscard]] std::optional<Misfit> noise_misfit(const detector::TdiNoise& noise) const;

  std::array<Prior, kParameterCount> priors;
  double distance_margin = 1.4;  ///< A factor.
  double arm_s = 0;
  double duration_s = 0;
  double lead_s = 0;  ///< From the segment's start to the reference time.
  double minimum_hz = 0, maximum_hz = 0;
  /// A row for each level of noise, which examples take in turn: the PSD of A or E on the nodes,
  /// without the TDI generation's factor.
  Rows<const double> psd_per_hz;
};

/// The levels of noise to train on. If the mission has a fit to the Galaxy's confusion noise and
/// `noise` has no table, a third of them are the instrument's, and the rest span the fit's years.
size_t noise_level_count(const detector::TdiNoise& noise);

/// Writes those levels. kOutOfRange if the noise does not cover the scope's band.
Status tabulate_noise(detector::TdiNoise noise, const FlowScope& scope, Rows<double> psd_per_hz);

}  // namespace knell::mbhb
