#pragma once

#include "capi/io/campaign/study.hpp"

namespace knell::io {

/// Simulates and fits one event. Returns its cells of the table as one line of JSON, without those
/// that the study alone gives. A failure that another run would repeat is a status among them.
std::string record_fit(const Study& study, size_t fit);

}  // namespace knell::io
