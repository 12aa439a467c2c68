#pragma once

#include "capi/io/case.hpp"
#include "capi/io/case_network.hpp"

namespace knell::io {

struct PostmergerParts {
  Network network;                 ///< Its detectors all have their data.
  Owned<knell_inspiral> inspiral;  ///< Null for exact values.
  Owned<knell_postmerger> likelihood;
};

std::unique_ptr<const Model> make_postmerger_model(PostmergerParts parts);

}  // namespace knell::io
