#pragma once

#include <gtest/gtest.h>
#include <knell.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace knell::testing {

struct Outcome {
  knell_status status;
  std::string message;
};

template <class Function, class... Arguments>
Outcome attempt(Function function, Arguments... arguments) {
  knell_error error;
  const knell_status status = function(arguments..., &error);
  return {status, error.message};
}

/// Throws, and so fails the test, unless the call succeeds.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  const Outcome outcome = attempt(function, arguments...);
  if (outcome.status != KNELL_OK) throw std::runtime_error(outcome.message);
}

/// Returns the call's last output.
template <class T, class Function, class... Arguments>
T get(Function function, Arguments... arguments) {
  T output{};
  call(function, arguments..., &output);
  return output;
}

template <class Handle, class Function, class... Arguments>
std::shared_ptr<Handle> make(void (*release)(Handle*), Function function, Arguments... arguments) {
  return {get<Handle*>(function, arguments...), release};
}

template <class Options>
Options defaults(knell_status (*init)(Options*, int64_t, knell_error*)) {
  Options options;
  call(init, &options, sizeof(options));
  return options;
}

inline ::testing::AssertionResult fails(const Outcome& outcome, const std::string& words,
                                        knell_status status = KNELL_INVALID_INPUT) {
  if (outcome.status == status && outcome.message.find(words) != std::string::npos) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.message;
}

using Pool = std::shared_ptr<knell_pool>;
using Sampler = std::shared_ptr<knell_sampler>;

inline Pool make_pool(int64_t threads) { return make(knell_pool_free, knell_pool_create, threads); }

inline bool finished(const Sampler& sampler) {
  return get<knell_progress>(knell_sampler_get_progress, sampler.get()).phase ==
         KNELL_PHASE_FINISHED;
}

/// The draws, followed by the evidence.
inline std::vector<double> result_of(const Sampler& sampler) {
  const auto summary = get<knell_summary>(knell_sampler_get_summary, sampler.get());
  std::vector<double> values(summary.draw_count * summary.column_count);
  call(knell_sampler_get_draws, sampler.get(), values.data(), values.size());
  values.push_back(summary.log_evidence);
  return values;
}

inline std::string save(const Sampler& sampler) {
  std::string bytes(get<int64_t>(knell_sampler_save, sampler.get(), nullptr, 0), '\0');
  get<int64_t>(knell_sampler_save, sampler.get(), bytes.data(), bytes.size());
  return bytes;
}

inline Outcome load(const Sampler& sampler, const std::string& bytes) {
  return attempt(knell_sampler_load, sampler.get(), bytes.data(), bytes.size());
}

}  // namespace knell::testing
