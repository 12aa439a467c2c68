#include "fuzz/spoiler.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <string>

namespace knell::fuzz {

std::vector<double> odd_numbers(double sound) {
  using Limits = std::numeric_limits<double>;
  std::vector<double> numbers = {Limits::quiet_NaN(), 0, Limits::denorm_min(), 1e-300, 1e-9, 1e19};
  for (const double size : {Limits::infinity(), Limits::max(), 1e100, 1.0}) {
    numbers.insert(numbers.end(), {size, -size});
  }
  numbers.insert(numbers.end(), {-sound, sound / 2, sound * 2, sound / 100, sound * 10 + 1});
  return numbers;
}

std::vector<std::int64_t> odd_integers(std::int64_t sound) {
  const auto plus = [&](std::uint64_t step) { return static_cast<std::int64_t>(sound + step); };
  return {-1,
          0,
          1,
          2,
          3,
          4,
          plus(-1),
          plus(1),
          plus(8),
          plus(sound),
          plus(1ULL << 32),
          1LL << 61,
          INT64_MAX,
          INT64_MIN};
}

size_t Spoiler::choose(size_t count) {
  const auto choice = choices_.find(slots_.size());
  slots_.push_back(count);
  return choice == choices_.end() || choice->second == 0 ? 0 : 1 + (choice->second - 1) % count;
}

double Spoiler::number(double sound) { return one_of<double>(sound, odd_numbers(sound)); }

std::int64_t Spoiler::integer(std::int64_t sound) {
  return one_of<std::int64_t>(sound, odd_integers(sound));
}

const char* Spoiler::text(const char* sound) {
  static const std::string kLong(5000, 'x');
  static const std::vector<const char*> kTexts = {
      nullptr, "", "\xff\xc3", "%s%n'\"\n", kLong.c_str(), ",,",
      // Names
      "L1", "ET", "H1,H1", "H1,V1", "ET-D", "lisa", "tianqin", "peak,2m0", "quadrupole",
      "f_peak=1e300", "log10_damping_time_peak=-300", "chirp_mass=1", "mass_ratio=0",
      // Files
      "out", "H1.txt", "H1.h5", "psd.txt", "waveform.txt", "catalogue.txt", "subsets.toml",
      "mbhb.toml", "study.toml", "flow.safetensors"};
  return one_of<const char*>(sound, kTexts);
}

void Spoiler::numbers(Span<double> values) {
  constexpr size_t kMostPlaces = 11;
  const size_t kinds = odd_numbers(0).size();
  const size_t places = std::min(values.size(), kMostPlaces);
  const size_t choice = choose(kinds * (places + 1));
  if (choice == 0) return;
  const size_t place = (choice - 1) / kinds;
  // The places are spread over a long array, from its first value to its last.
  if (place < places) {
    values = values.subspan(place * (values.size() - 1) / std::max<size_t>(places - 1, 1), 1);
  }
  for (double& value : values) value = odd_numbers(value)[(choice - 1) % kinds];
}

Spoiler::Extent Spoiler::extent(size_t sound) {
  const auto of = [](size_t size) { return Extent{size, static_cast<std::int64_t>(size)}; };
  const auto length = static_cast<std::int64_t>(sound);
  const std::array<Extent, 13> others = {{{0, length, true},
                                          {0, 0, true},
                                          {0, INT64_MAX, true},
                                          {sound, -1},
                                          {sound, INT64_MIN},
                                          of(0),
                                          of(1),
                                          of(2),
                                          of(sound / 2),
                                          of(sound - std::min<size_t>(sound, 1)),
                                          of(sound + 1),
                                          of(2 * sound),
                                          of(4 * sound)}};
  return one_of<Extent>(of(sound), others);
}

}  // namespace knell::fuzz
