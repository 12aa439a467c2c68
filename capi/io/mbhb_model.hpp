#pragma once

#include "capi/io/case.hpp"

namespace knell::io {

/// The columns that knell_mbhb_create_sampler derives.
std::vector<Derived> mbhb_derived_columns();

/// `likelihood` was made with `observatory`, which need not outlive this call.
std::unique_ptr<const Model> make_mbhb_model(const knell_observatory& observatory,
                                             Owned<knell_mbhb> likelihood);

}  // namespace knell::io
