#pragma once

// Small problems that are sound, for the targets to spoil. Those with files need InScratchFolder.

#include <string>
#include <vector>

#include "fuzz/support.hpp"

namespace knell::fuzz {

using Doubles = std::vector<double>;
using Priors = std::vector<knell_prior>;

/// `count` values from `first` on.
Doubles ramp(size_t count, double first, double step);
/// Uniform within `size` of 0, and always the same.
Doubles noise(size_t count, double size);
Doubles repeated(const Doubles& row, size_t count);

inline constexpr int64_t kMergerS = 1187008882;
inline constexpr double kSampleRateHz = 8192;
inline constexpr size_t kSampleCount = 256;
inline constexpr size_t kGroundBinCount = 65;

knell_network_options small_segment();
knell_binary neutron_stars();
Doubles remnant();  ///< A point of one oscillator.
Doubles remnant_waveform();
Priors remnant_priors();
/// One detector, which has the remnant in its data.
Owned<knell_network> small_network();
Doubles inspiral_draws();

inline constexpr size_t kSpaceBinCount = 60;

knell_observatory taiji();
knell_tdi_layout short_spectrum();
Doubles black_holes();  ///< A point.
Priors black_hole_priors();
Doubles black_hole_data();
Doubles galactic_binary();
knell_foreground_options short_foreground();

/// A normal likelihood, for a sampler of `host_priors`.
int32_t normal_likelihood(const double* points, int64_t count, int64_t dimension, double* values,
                          void* context);
Priors host_priors();
knell_sampler_options few_particles();

enum class Fit : std::uint8_t { kHost, kPostmerger, kSubsets, kBlackHoles, kFlowOnly };
inline constexpr int kFitCount = 5;

Owned<knell_sampler> new_sampler(Fit fit, const knell_pool* pool = nullptr);
/// At most so many, and whether they all succeeded.
bool take_steps(knell_sampler* sampler, Fit fit, int count);
/// Of the run when it enters a KNELL_PHASE_*. Each fit is run once, and only as far as is asked.
const std::string& checkpoint_at(Fit fit, int64_t phase);
Owned<knell_sampler> sampler_at(Fit fit, int64_t phase);

inline constexpr size_t kPairCount = 200;

knell_training_options tiny_training();
Owned<knell_trainer> new_trainer(const knell_pool* pool = nullptr);
/// Both are after one round.
const std::string& trainer_checkpoint();
const std::string& tiny_weights();

knell_simulation_options small_simulation();

/// Writes, once, these and the data that they name:
///   postmerger.toml, subsets.toml, mbhb.toml, faint.toml, flow-only.toml, study.toml,
///   ranks.toml;
///   H1.txt, H1.h5 (2 s), signal.txt, points.txt, waveform.txt, index.csv and inspiral.txt;
///   data.txt, tdi.h5, psd.txt, catalogue.txt and flow.safetensors.
void write_sample_files();

}  // namespace knell::fuzz
