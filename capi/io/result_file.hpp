#pragma once

// Results in the layout of bilby.core.result.Result; see docs/results.md.

#include "capi/io/result.hpp"

namespace knell::io {

/// Throws unless the extension is known and the file can be written.
void check_result_path(const std::string& path);

/// A fit that did not converge goes to a side file, and then throws.
void write_result(const FitResult& result, const std::string& path, const knell_pool* pool);

}  // namespace knell::io
