#include "fuzz/api_host.hpp"

#include <algorithm>
#include <cmath>

namespace knell::fuzz {

Host::~Host() {
  handles_ = {};
  if (has_workspace) expect(attempt(knell_workspace_end, nullptr), "no memory is left in use");
}

void Host::begin_workspace() {
  const size_t size =
      spoiler.one_of<size_t>(1 << 22, {64, 256, 1 << 10, 1 << 13, 1 << 16, 1 << 19});
  const Spoiler::Extent extent = spoiler.extent(size);
  const size_t misalignment = spoiler.choose(7);
  auto buffer = std::make_unique_for_overwrite<char[]>(misalignment + extent.size);
  char* const start = extent.is_null ? nullptr : buffer.get() + misalignment;
  call(knell_workspace_begin, Exactly{start}, Exactly{extent.length});
  if (status != KNELL_OK) return;
  workspace_ = std::move(buffer);
  has_workspace = true;
}

void Host::end_workspace() {
  if (!has_workspace && !spoiler.flips()) begin_workspace();
  call(knell_workspace_end, Result<int64_t>());
  if (status != KNELL_OK) return;
  workspace_.reset();
  has_workspace = false;
}

knell_sampler* Host::sampler(UseSampler sound) {
  Owned<knell_sampler>& held = latest<knell_sampler>();
  if (!held) held = sampler_at(sound.fit, sound.phase);
  return held.get();
}

void Host::make_sound(Owned<knell_case>& handle) {
  handle = make<knell_case>(knell_case_read, "postmerger.toml");
}

void Host::make_sound(Owned<knell_flow>& handle) {
  handle = make<knell_flow>(knell_flow_read, "flow.safetensors");
}

void Host::make_sound(Owned<knell_foreground>& handle) {
  const knell_observatory observatory = taiji();
  const knell_foreground_options options = short_foreground();
  handle = make<knell_foreground>(knell_foreground_create, &observatory, &options);
}

void Host::make_sound(Owned<knell_inspiral>& handle) {
  const int64_t peak = KNELL_OSCILLATOR_PEAK;
  const Doubles draws = inspiral_draws();
  handle = make<knell_inspiral>(knell_inspiral_create, small_network().get(), nullptr, &peak, 1,
                                draws.data(), draws.size());
}

void Host::make_sound(Owned<knell_journal>& handle) {
  handle = make<knell_journal>(knell_journal_open, this->handle<knell_study>(), "out/own", 0, 1);
}

void Host::make_sound(Owned<knell_mbhb>& handle) {
  const knell_observatory observatory = taiji();
  const knell_tdi_layout layout = short_spectrum();
  static const Doubles data = black_hole_data();
  handle = make<knell_mbhb>(knell_mbhb_create, &observatory, &layout, data.data(), data.size());
}

void Host::make_sound(Owned<knell_network>& handle) { handle = small_network(); }

void Host::make_sound(Owned<knell_pool>& handle) {
  handle = make<knell_pool>(knell_pool_create, 2);
}

void Host::make_sound(Owned<knell_postmerger>& handle) {
  handle = make<knell_postmerger>(knell_postmerger_create, small_network().get());
}

void Host::make_sound(Owned<knell_result>& handle) {
  handle = make<knell_result>(
      knell_result_create, make<knell_case>(knell_case_read, "postmerger.toml").get(),
      sampler_at(Fit::kPostmerger, KNELL_PHASE_FINISHED).get(), 1.0, nullptr);
}

void Host::make_sound(Owned<knell_sampler>& handle) { handle = new_sampler(Fit::kHost); }

void Host::make_sound(Owned<knell_study>& handle) {
  handle = make<knell_study>(knell_study_read, "study.toml", nullptr);
}

void Host::make_sound(Owned<knell_table>& handle) {
  handle = make<knell_table>(knell_case_read_signal, this->handle<knell_case>(), "signal.txt");
}

void Host::make_sound(Owned<knell_trainer>& handle) {
  handle = new_trainer();
  const std::string& checkpoint = trainer_checkpoint();
  fuzz::call(knell_trainer_load, handle.get(), checkpoint.data(), checkpoint.size());
}

void Host::spoil(std::vector<char>& bytes) {
  constexpr size_t kPlaces = 16;
  if (const size_t place = spoiler.choose(kPlaces))
    bytes[(place - 1) * bytes.size() / kPlaces] ^= 1;
}

void Host::spoil(Priors& priors) {
  const Span<knell_prior> all = absl::MakeSpan(priors);
  const size_t choice = spoiler.choose(all.size());
  knell_prior& prior = all[choice == 0 ? 0 : choice - 1];
  prior.kind = spoiler.one_of<int64_t>(prior.kind, {-1, 0, 1, 2, 3, 4, 5, 6, 7, INT64_MAX});
  for (double* value : {&prior.minimum, &prior.maximum, &prior.mean, &prior.sigma}) spoil(*value);
}

void Host::spoil_noise(knell_observatory& observatory) {
  if (observatory.noise_length <= 0) return;
  std::tie(observatory.noise_frequency_hz, observatory.noise_psd_per_hz, observatory.noise_length) =
      pass(InPair{{1e-5, 1e-3, 1}, {1e-42, 1e-42, 1e-41}});
}

std::tuple<double*, double*, int64_t> Host::pass(InPair arrays) {
  const Spoiler::Extent extent = spoiler.extent(arrays.first.size());
  spoil(arrays.first);
  spoil(arrays.second);
  const size_t null_one = spoiler.choose(2);
  return {null_one == 1 ? nullptr : resized(arrays.first, extent),
          null_one == 2 ? nullptr : resized(arrays.second, extent), extent.length};
}

void Host::forbid_new_nan(Span<const double> values) {
  const auto has_nan = [values] {
    return std::ranges::any_of(values, [](double value) { return std::isnan(value); });
  };
  if (has_nan()) return;
  afterwards_.emplace_back([this, has_nan] {
    if (status == KNELL_OK && has_nan()) fault("a result is NaN");
  });
}

double* Host::room_for_results(Spoiler::Extent extent) {
  double* const room = resized(Doubles(), extent);
  forbid_new_nan({room, extent.size});
  return room;
}

std::tuple<double*, int64_t> Host::pass(Out room) {
  const Spoiler::Extent extent = spoiler.extent(room.size);
  return {room_for_results(extent), extent.length};
}

std::tuple<double*, double*, int64_t> Host::pass(OutPair room) {
  const Spoiler::Extent extent = spoiler.extent(room.size);
  const size_t null_one = spoiler.choose(2);
  return {null_one == 1 ? nullptr : room_for_results(extent),
          null_one == 2 ? nullptr : room_for_results(extent), extent.length};
}

std::tuple<char*, int64_t> Host::pass(OutText room) {
  const Spoiler::Extent extent = spoiler.extent(room.size);
  return {extent.is_null ? nullptr : keep(std::vector<char>(extent.size)), extent.length};
}

std::tuple<const char*> Host::pass(OutPath sound) {
  static const std::string kLong = "out/" + std::string(5000, 'x') + ".json";
  return spoiler.one_of<const char*>(
      sound.path,
      {nullptr, "", "out", "out/", "out/a/b.json", "out/x.json", "out/x.h5", "out/x.dat",
       "out/x.safetensors", "out/\xff.json", "out/own", "H1.txt/x.json", kLong.c_str()});
}

std::tuple<knell_sampler*> Host::pass(UseSampler sound) {
  constexpr std::array<UseSampler, 7> kOthers = {{{Fit::kHost},
                                                  {Fit::kHost, KNELL_PHASE_POSTERIOR},
                                                  {Fit::kHost, KNELL_PHASE_FINISHED},
                                                  {Fit::kPostmerger},
                                                  {Fit::kPostmerger, KNELL_PHASE_FINISHED},
                                                  {Fit::kSubsets},
                                                  {Fit::kBlackHoles}}};
  if (const size_t other = spoiler.choose(kOthers.size())) {
    latest<knell_sampler>().reset();
    sound = kOthers[other - 1];
  }
  return spoiler.flips() ? nullptr : sampler(sound);
}

void Host::finish(knell_status returned, const knell_error* error) {
  status = returned;
  message = error != nullptr ? error->message : "";
  if (error != nullptr) {
    if (const std::string why = fault_of(status, *error); !why.empty()) fault(why);
  }
  for (const auto& action : std::exchange(afterwards_, {})) action();
  kept_.clear();
}

const std::string& study_record() {
  static const std::string record = [] {
    std::array<char, KNELL_RECORD_SIZE> text{};
    call(knell_study_run_fit, make<knell_study>(knell_study_read, "study.toml", nullptr).get(), 0,
         text.data(), text.size());
    return std::string(text.data());
  }();
  return record;
}

void Host::run(const ApiCall& api_call, std::map<size_t, size_t> choices) {
  spoiler = Spoiler(std::move(choices));
  try {
    api_call.run(*this);
  } catch (const std::runtime_error& failure) {
    // An earlier call has left no room for a sound handle, or has changed what it is made from.
    afterwards_.clear();
    kept_.clear();
    status = KNELL_WRONG_STATE;
    message = failure.what();
  }
}

}  // namespace knell::fuzz
