// The files of flows and of their training.

#include "capi/io/saved_files.hpp"

using namespace knell;
using namespace knell::capi;

namespace {

constexpr size_t kMaxWeightsBytes = size_t{1} << 31;

}  // namespace

knell_status knell_flow_read(const char* path, knell_flow** flow, knell_error* error) {
  return create(flow, error, [&] {
    const std::string bytes = io::read_file(io::path_of(path), kMaxWeightsBytes);
    io::Owned<knell_flow> loaded(io::within(path, [&] {
      return io::get<knell_flow*>(knell_flow_load, bytes.data(), length_of(bytes));
    }));
    io::call(knell_flow_set_name, loaded.get(), path);
    return loaded;
  });
}

knell_status knell_flow_check_path(const char* path, knell_error* error) {
  return guard(error, [&] {
    require(io::path_of(path).ends_with(".safetensors"), path,
            ": expected the name of a flow's weights to end in .safetensors");
    const io::AtomicFile trial(path);
  });
}

knell_status knell_flow_write(const knell_flow* flow, const char* path, knell_error* error) {
  return guard(error, [&] { io::write_saved(knell_flow_save, flow, path); });
}

knell_status knell_trainer_write(const knell_trainer* trainer, const char* path,
                                 knell_error* error) {
  return guard(error, [&] { io::write_saved(knell_trainer_save, trainer, path); });
}

knell_status knell_trainer_read(knell_trainer* trainer, const char* path, int64_t* found,
                                knell_error* error) {
  return guard(error, [&] {
    io::read_checkpoint(knell_trainer_load, knell_trainer_save, trainer, path, found);
  });
}
