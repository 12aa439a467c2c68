#include "capi/boundary.hpp"

#include <algorithm>
#include <new>
#include <system_error>

namespace knell::capi {

knell_status guard(knell_error* error, absl::FunctionRef<void()> body) noexcept {
  const auto report = [error](knell_status status, std::string_view message) {
    if (error != nullptr) copy_text(message, absl::MakeSpan(error->message));
    return status;
  };
  try {
    body();
    return report(KNELL_OK, "");
  } catch (const Failure& failure) {
    return report(failure.status(), failure.what());
  } catch (const std::bad_alloc&) {
    return report(KNELL_OUT_OF_MEMORY, "out of memory");
  } catch (const std::system_error& failure) {
    return report(KNELL_SYSTEM_ERROR, failure.what());
  } catch (const std::exception& failure) {
    return report(KNELL_INTERNAL_ERROR, failure.what());
  } catch (...) {
    return report(KNELL_INTERNAL_ERROR, "an exception of unknown type");
  }
}

void require_positive(double value, std::string_view name) {
  require(value > 0 && std::isfinite(value), name, " is ", value, "; expected a positive number");
}

void require_finite(double value, std::string_view name) {
  require(std::isfinite(value), name, " is ", value, "; expected a finite number");
}

void require_finite(Span<const double> values, std::string_view name) {
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) require_finite(values[i], concat(name, "[", i, "]"));
  }
}

void require_computed(Span<const double> results, std::string_view inputs) {
  const bool has_nan = std::ranges::any_of(results, [](double x) { return std::isnan(x); });
  require(!has_nan, "a value of ", inputs, " is too large or too small to compute with");
}

void require_between(double value, double low, double high, std::string_view name) {
  require(value >= low && value <= high, name, " is ", value, "; expected ", low, " to ", high);
}

void require_within(std::int64_t value, std::int64_t low, std::int64_t high,
                    std::string_view name) {
  require(value >= low && value <= high, name, " is ", value, "; expected ", low, " to ", high);
}

size_t index_of_name(std::string_view what, std::string_view name, Names known) {
  const std::optional<size_t> index = find_name(name, known);
  if (!index) refuse(unknown_name(what, name, known));
  return *index;
}

void fail(Error error) {
  switch (error) {
    case Error::kInvalidArgument:
      refuse("an argument has an impossible value");
    case Error::kSizeMismatch:
      refuse("the lengths of the arrays do not agree");
    case Error::kOutOfRange:
      refuse("an argument is outside the supported range");
    case Error::kInvalidLikelihood:
      throw Failure(KNELL_INVALID_LIKELIHOOD, "the log-likelihood is NaN or +inf");
    case Error::kNoFiniteLikelihood:
      throw Failure(KNELL_INVALID_LIKELIHOOD,
                    "the likelihood is zero almost everywhere in the prior; narrow the priors");
    case Error::kWrongState:
      throw Failure(KNELL_WRONG_STATE, "the sampler is not in the phase that this call needs");
    default:
      throw Failure(KNELL_INTERNAL_ERROR, concat("core error ", static_cast<int>(error)));
  }
}

Span<Complex> complex_output(double* data, std::int64_t length, std::string_view name) {
  const size_t size = array(data, length, name).size();
  require(size % 2 == 0, "the length of ", name, " is ", size, "; expected pairs of doubles");
  return {reinterpret_cast<Complex*>(data), size / 2};
}

std::optional<Span<std::byte>> room_for(size_t size, void* buffer, std::int64_t capacity,
                                        std::int64_t* length) {
  deref(length, "length") = static_cast<std::int64_t>(size);
  if (buffer == nullptr) return std::nullopt;
  require(capacity >= *length, "the capacity of buffer is ", capacity, "; expected at least ",
          size);
  return Span<std::byte>(static_cast<std::byte*>(buffer), size);
}

Span<const Complex> complex_input(const double* data, std::int64_t length, std::string_view name) {
  require_finite(array(data, length, name), name);
  return complex_output(const_cast<double*>(data), length, name);
}

}  // namespace knell::capi
