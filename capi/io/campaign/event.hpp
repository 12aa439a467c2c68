#pragma once

#include <map>

#include "capi/io/campaign/study.hpp"

namespace knell::io {

/// A simulated case, as `knell fit` would read it from the folder that `knell simulate` writes.
struct Event {
  std::shared_ptr<const Case> analysis;
  /// What was injected, for the comparison after the fit.
  double snr = 0;
  std::map<std::string, double> truths;
  std::vector<double> signal;  ///< Empty unless the model compares signals and there is one.
};

/// `on_input` is told of each file of the user's that the case reads.
Event make_event(const Study& study, const Simulator& source, const EventRequest& request,
                 const std::function<void(const std::string&)>& on_input = {});

}  // namespace knell::io
