// A program that embeds knell as R or Python does: it takes the user's locale, and loads the
// library at run time. `host LIBRARY CYCLES` works in an event's folder. In each cycle it loads the
// library, fits case.toml to host.json, .dat and .h5 on three threads, and unloads it.

#include <dlfcn.h>
#include <knell.h>

#include <cstdio>
#include <filesystem>
#include <locale>
#include <stdexcept>
#include <string>
#include <thread>

namespace {

void* library = nullptr;

template <class Function>
Function* find(const char* name) {
  void* const address = dlsym(library, name);
  if (address == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function*>(address);
}

#define LOADED(function) find<decltype(function)>(#function)

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  knell_error error;
  if (function(arguments..., &error) != KNELL_OK) throw std::runtime_error(error.message);
}

void fit() {
  knell_pool* pool = nullptr;
  knell_case* analysis = nullptr;
  knell_sampler* sampler = nullptr;
  knell_result* result = nullptr;
  call(LOADED(knell_pool_create), 3, &pool);
  call(LOADED(knell_case_read), "case.toml", &analysis);
  call(LOADED(knell_case_create_sampler), analysis, nullptr, pool, &sampler);
  call(LOADED(knell_sampler_run), sampler, nullptr, nullptr, nullptr);
  call(LOADED(knell_result_create), analysis, sampler, 1.5, pool, &result);
  for (const char* path : {"host.json", "host.dat", "host.h5"}) {
    call(LOADED(knell_result_write), result, path, pool);
  }
  // The sampler keeps the threads until it goes too.
  LOADED(knell_pool_free)(pool);
  LOADED(knell_case_free)(analysis);
  LOADED(knell_result_free)(result);
  LOADED(knell_sampler_free)(sampler);
}

long entry_count(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

/// The kernel may list a thread for a moment after it was joined.
long thread_count() {
  for (int wait = 0; wait < 500 && entry_count("/proc/self/task") > 1; ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return entry_count("/proc/self/task");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: host LIBRARY CYCLES");
  std::locale::global(std::locale(""));
  const long files_before = entry_count("/proc/self/fd");
  for (int cycle = std::stoi(argv[2]); cycle > 0; --cycle) {
    library = dlopen(argv[1], RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(dlerror());
    fit();
    dlclose(library);
    if (dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) != nullptr) throw std::runtime_error("it stays");
  }
  std::printf("half=%.1f threads=%ld files=%ld\n", 0.5, thread_count(),
              entry_count("/proc/self/fd") - files_before);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
