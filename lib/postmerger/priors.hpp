#pragma once

#include <cstdint>
#include <optional>

#include "lib/base/result.hpp"
#include "lib/math/prior.hpp"
#include "lib/postmerger/oscillator.hpp"
#include "lib/postmerger/relations.hpp"

namespace knell::postmerger {

enum class Preset : std::uint8_t {
  /// Wide enough for full general relativity, and cut so that each label keeps its meaning.
  kDefault,
  /// Section II.5 of Vretinaris et al., arXiv:2501.11518.
  kPaper,
};

struct PriorSettings {
  Binary binary;
  SpectralType spectral_type = SpectralType::kII;
  Preset preset = Preset::kDefault;
  /// Where the Gaussians are cut; infinity for nowhere. Unset: 3, or for the paper, nowhere.
  std::optional<double> truncate_sigma = std::nullopt;
};

/// Where the presets' uniform priors end.
inline constexpr double kHighestHz = 5000;

/// Indexed by Oscillator, and about these predictions in place of the binary's. Any may be invalid.
std::array<Prior, kMaxOscillators> frequency_priors(const PriorSettings& settings,
                                                    const Frequencies& predicted);

/// The presets' priors of one oscillator, in Field order.
std::array<Prior, kFieldCount> oscillator_priors(const Prior& frequency);

/// Writes kFieldCount priors, in Field order, for each of 1 to 4 different oscillators.
///
/// kInvalidArgument for a repeated oscillator, an invalid binary, or a cut that is not positive.
/// kOutOfRange if the relations predict a frequency that is not positive, or so high that no room
/// is left for `high` below 5 kHz.
Status make_priors(const PriorSettings& settings, Span<const Oscillator> oscillators,
                   Span<Prior> priors);

}  // namespace knell::postmerger
