#pragma once

// A program that uses knell.h carelessly. A call is written once, with sound arguments, and `pass`
// turns each into what the function gets, which the Spoiler may have spoilt.

#include <array>
#include <cstring>
#include <functional>
#include <tuple>

#include "fuzz/samples.hpp"
#include "fuzz/spoiler.hpp"

namespace knell::fuzz {

/// An array and its length.
template <class T>
struct In {
  std::vector<T> values;
};
template <class T>
In(std::vector<T>) -> In<T>;

/// Two arrays, and the length that they share.
struct InPair {
  Doubles first, second;
};

/// Room for results, and its length. None may be NaN after a success.
struct Out {
  size_t size;
};
struct OutPair {
  size_t size;
};
struct OutText {
  size_t size;
};

/// The address for one result.
template <class T>
struct Result {};

/// The address of a struct of 8-byte fields, any of which may be spoilt.
template <class T>
struct Struct {
  T value;
};
template <class T>
Struct(T) -> Struct<T>;

/// The host's latest handle of a kind. If it has none, it makes a sound one.
template <class Handle>
struct Use {};

/// Likewise. The sampler that it would make is this one.
struct UseSampler {
  Fit fit;
  int64_t phase = KNELL_PHASE_PRIOR;
};

/// The address for a handle, which becomes the host's latest.
template <class Handle>
struct New {};

/// A path to write to.
struct OutPath {
  const char* path;
};

/// What is passed as it is.
template <class T>
struct Exactly {
  T value;
};
template <class T>
Exactly(T) -> Exactly<T>;

class Host;

struct ApiCall {
  std::string_view name;
  void (*run)(Host& host);
};

class Host {
 public:
  Host() { write_sample_files(); }
  Host(const Host&) = delete;
  ~Host();

  /// `choices` are those of a Spoiler.
  void run(const ApiCall& api_call, std::map<size_t, size_t> choices);

  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) {
    // Braces fix the order, and so the slots' numbers.
    const std::tuple passed{std::tuple<>(), pass(std::move(arguments))...};
    const auto flat = std::apply([](auto... each) { return std::tuple_cat(each...); }, passed);
    knell_error error;
    knell_error* const report = spoiler.flips() ? nullptr : &error;
    finish(std::apply([&](auto... each) { return function(each..., report); }, flat), report);
  }

  template <class Handle>
  void free() {
    Free()(spoiler.flips() ? nullptr : latest<Handle>().release());
    finish(KNELL_OK, nullptr);
  }

  void begin_workspace();
  void end_workspace();

  /// For an argument that depends on a handle, such as a length. It makes no slot.
  template <class Handle>
  Handle* handle() {
    if (!latest<Handle>()) make_sound(latest<Handle>());
    return latest<Handle>().get();
  }
  knell_sampler* sampler(UseSampler sound);

  template <class Handle>
  void adopt(Owned<Handle> handle) {
    latest<Handle>() = std::move(handle);
  }

  Spoiler spoiler;  ///< Of the present call.
  knell_status status = KNELL_OK;
  std::string message;
  std::vector<std::string> faults;  ///< What knell has done wrong, short of crashing.
  bool has_workspace = false;

 private:
  template <class Handle>
  Owned<Handle>& latest() {
    return std::get<Owned<Handle>>(handles_);
  }

#define KNELL_FUZZ_MAKE(name) void make_sound(Owned<knell_##name>& handle);
  KNELL_FUZZ_HANDLES(KNELL_FUZZ_MAKE)
#undef KNELL_FUZZ_MAKE

  /// On the heap and of just its size, so that ASan sees any overrun. It lasts for the call.
  template <class T>
  T* keep(std::vector<T> values) {
    auto kept = std::shared_ptr<T[]>(new T[values.size()]);
    std::ranges::copy(values, kept.get());
    kept_.push_back(kept);
    return kept.get();
  }

  template <class T>
  T* resized(const std::vector<T>& values, Spoiler::Extent extent) {
    std::vector<T> cells(extent.size);
    for (size_t i = 0; i < cells.size() && !values.empty(); ++i) {
      cells[i] = values[i % values.size()];
    }
    return extent.is_null ? nullptr : keep(std::move(cells));
  }

  void spoil(double& value) { value = spoiler.number(value); }
  void spoil(int64_t& value) { value = spoiler.integer(value); }
  void spoil(uint64_t& value) { value = spoiler.one_of<uint64_t>(value, {0, UINT64_MAX}); }
  void spoil(const char*& value) { value = spoiler.text(value); }
  void spoil(const double*& /*value*/) {}
  void spoil(const knell_flow*& value) { value = spoiler.flips() ? handle<knell_flow>() : value; }
  void spoil(Doubles& values) { spoiler.numbers(absl::MakeSpan(values)); }
  void spoil(std::vector<int64_t>& values) { spoil(values.front()); }
  void spoil(std::vector<char>& bytes);
  void spoil(Priors& priors);
  void spoil_noise(knell_observatory& observatory);

  /// Converts to a field of any type, which it reads from the struct and spoils.
  struct Field {
    template <class T>
    operator T() const {
      T value;
      std::memcpy(&value, bytes, sizeof(T));
      host->spoil(value);
      return value;
    }

    Host* host;
    const char* bytes;
  };

  template <class T, size_t... kIndices>
  T with_spoilt_fields(const T& sound, std::index_sequence<kIndices...> /*indices*/) {
    return {Field{this, reinterpret_cast<const char*>(&sound) + 8 * kIndices}...};
  }

  template <class T>
  std::tuple<T> pass(T value) {
    spoil(value);
    return value;
  }
  std::tuple<int64_t> pass(int value) { return pass<int64_t>(value); }

  template <class T>
  std::tuple<T*, int64_t> pass(In<T> array) {
    const Spoiler::Extent extent = spoiler.extent(array.values.size());
    spoil(array.values);
    T* const cells = resized(array.values, extent);
    if constexpr (std::is_same_v<T, double>) forbid_new_nan({cells, extent.size});
    return {cells, extent.length};
  }

  std::tuple<double*, double*, int64_t> pass(InPair arrays);
  std::tuple<double*, int64_t> pass(Out room);
  std::tuple<double*, double*, int64_t> pass(OutPair room);
  std::tuple<char*, int64_t> pass(OutText room);
  std::tuple<const char*> pass(OutPath sound);
  std::tuple<knell_sampler*> pass(UseSampler sound);

  template <class T>
  std::tuple<T*> pass(Result<T> /*kind*/) {
    if (spoiler.flips()) return nullptr;
    T* const result = keep(std::vector<T>(1));
    if constexpr (std::is_same_v<T, double>) forbid_new_nan({result, 1});
    return result;
  }

  template <class T>
  std::tuple<T*> pass(Struct<T> sound) {
    T value = with_spoilt_fields(sound.value, std::make_index_sequence<sizeof(T) / 8>());
    if constexpr (std::is_same_v<T, knell_observatory>) spoil_noise(value);
    return spoiler.flips() ? nullptr : keep<T>({value});
  }

  template <class Handle>
  std::tuple<Handle*> pass(Use<Handle> /*kind*/) {
    if constexpr (std::is_same_v<Handle, knell_pool>) {
      return spoiler.flips() ? handle<knell_pool>() : latest<knell_pool>().get();
    }
    return spoiler.flips() ? nullptr : handle<Handle>();
  }

  template <class Handle>
  std::tuple<Handle**> pass(New<Handle> /*kind*/) {
    if (spoiler.flips()) return nullptr;
    Handle** const address = keep<Handle*>({nullptr});
    afterwards_.emplace_back([this, address] {
      if ((*address != nullptr) != (status == KNELL_OK)) fault("the handle belies the status");
      if (*address != nullptr) latest<Handle>().reset(*address);
    });
    return address;
  }

  template <class T>
  std::tuple<T> pass(Exactly<T> exactly) {
    return exactly.value;
  }

  void fault(const std::string& what) { faults.push_back(what); }
  /// After the call, if it succeeds.
  void forbid_new_nan(Span<const double> values);
  double* room_for_results(Spoiler::Extent extent);
  void finish(knell_status returned, const knell_error* error);

  InScratchFolder folder_;
  std::unique_ptr<char[]> workspace_;
#define KNELL_FUZZ_OWNED(name) , Owned<knell_##name>
  std::tuple<std::nullptr_t KNELL_FUZZ_HANDLES(KNELL_FUZZ_OWNED)> handles_;
#undef KNELL_FUZZ_OWNED
  std::vector<std::shared_ptr<void>> kept_;
  std::vector<std::function<void()>> afterwards_;
};

/// One for each function of knell.h, and some have a second with a suffix to their name.
Span<const ApiCall> api_calls();

/// A sealed record of the first fit of study.toml.
const std::string& study_record();

}  // namespace knell::fuzz
