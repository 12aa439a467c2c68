#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/postmerger/simulation.hpp"

namespace knell::io {

enum class WaveformFormat : std::uint8_t {
  kDetect,
  kPolarisations,  ///< Seconds, h+, hx.
  kQuadrupole,     ///< t Ixx Ixy Ixz Iyy Iyz Izz, second derivatives, in G = c = Msun = 1.
  kCoreText,       ///< u/M, Re rh/M, Im rh/M, ... of the 2,2 mode.
  kCoreHdf5,       ///< The same, under /rh_22.
};

/// Indexed by WaveformFormat.
inline constexpr std::array<std::string_view, 5> kWaveformFormatNames = {
    "auto", "polarisations", "quadrupole", "core-text", "core-hdf5"};

struct WaveformOptions {
  WaveformFormat format = WaveformFormat::kDetect;
  /// For the CoRe formats. It overrides the file's header and metadata.txt.
  std::optional<double> total_mass_msun = std::nullopt;
};

/// What the file, or a metadata.txt beside it, says about the binary.
struct WaveformMetadata {
  std::optional<double> total_mass_msun;
  std::optional<double> mass_1_msun;
  std::optional<double> mass_2_msun;
  std::optional<double> lambda_tilde;
};

/// A simulation seen face-on. It is known to have a merger, with samples after it.
struct WaveformFile {
  WaveformFormat format = WaveformFormat::kDetect;  ///< As read.
  std::vector<double> time_s;
  std::vector<Complex> strain;  ///< h+ + i hx
  /// From where the strain is seen. Unset if the file does not fix that; it can then be scaled to
  /// an SNR alone, and `why_no_distance` says so.
  std::optional<double> distance_mpc;
  std::string why_no_distance;
  /// Whether hx changed sign, so that the binary turns the way that the model does.
  bool mirrored = false;
  WaveformMetadata metadata;

  [[nodiscard]] postmerger::Simulation simulation() const { return {time_s, strain}; }
};

/// `path` is a file, or a CoRe run's folder with a data.h5.
absl::StatusOr<WaveformFile> read_waveform_file(const std::string& path,
                                                const WaveformOptions& options);

}  // namespace knell::io
