#pragma once

#include <vector>

#include "capi/kiss_fourier.hpp"
#include "lib/postmerger/reconstruction.hpp"
#include "tests/support/workspace.hpp"

namespace knell::testing {

/// A reconstruction with its storage.
struct Reconstructed {
  static constexpr size_t kLevels = postmerger::kReconstructionLevels.size();

  Reconstructed(const detector::Band& band, Rows<const double> draws, size_t worker_count)
      : strain(kLevels * band.sample_count / 2),
        amplitude(kLevels * band.bin_count()),
        rows{{strain.data(), kLevels, band.sample_count / 2},
             {amplitude.data(), kLevels, band.bin_count()}} {
    KissFourier fourier;
    ShuffledExecutor executor(worker_count);
    Workspace workspace(postmerger::reconstruction_scratch_size(band, worker_count));
    status = postmerger::reconstruct(band, draws, fourier, executor, workspace.arena(), rows);
  }

  std::vector<Complex> strain;
  std::vector<double> amplitude;
  postmerger::Reconstruction rows;
  Status status = Ok{};
};

}  // namespace knell::testing
