#pragma once

#include "capi/boundary.hpp"
#include "capi/digest.hpp"
#include "lib/postmerger/joint_prior.hpp"

namespace knell::capi {

/// Shared between the handle and the fits that are made from it.
struct Inspiral {
  struct Arguments {
    postmerger::InspiralSettings settings;
    Vector<postmerger::Oscillator> oscillators;
    Vector<postmerger::InspiralDraw> draws;
  };

  explicit Inspiral(const Arguments& arguments);

  /// Adds all that a fit's steps depend on.
  void add_to(Digest& digest) const;

  Vector<postmerger::Oscillator> oscillators;
  Block block;
  postmerger::InspiralPrior prior;
};

/// An inspiral joined to one fit's priors.
struct InspiralForFit {
  struct Arguments {
    std::shared_ptr<const Inspiral> inspiral;
    Span<const Prior> priors;    ///< Of all its oscillators,
    postmerger::Subset present;  ///< though the fit has only these.
  };

  explicit InspiralForFit(const Arguments& arguments);

  std::shared_ptr<const Inspiral> inspiral;
  Block block;
  postmerger::JointPrior prior;
};

// These three check what knell_binary and the functions of priors share with an inspiral.
Vector<postmerger::Oscillator> oscillators_of(const int64_t* codes, int64_t count);
postmerger::PriorSettings prior_settings_of(int64_t preset, double truncate_sigma);
void require_radius_and_type(double radius_km, int64_t spectral_type);

}  // namespace knell::capi

struct knell_inspiral : knell::capi::Allocated {
  std::shared_ptr<const knell::capi::Inspiral> shared;
};
