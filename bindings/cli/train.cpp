#include <array>
#include <filesystem>

#include "checkpoints.hpp"
#include "commands.hpp"
#include "library.hpp"

namespace knell::cli {
namespace {

/// With no case, it is the paper's setting, for which the built-in flow was trained.
Owned<knell_trainer> make_trainer(const TrainArguments& arguments, const knell_pool* pool) {
  if (!arguments.case_path.empty()) {
    const auto analysis = read_case(arguments.case_path);
    return make(knell_trainer_free, knell_case_create_trainer, analysis.get(), &arguments.options,
                pool);
  }
  knell_observatory observatory;
  knell_tdi_layout layout;
  std::array<knell_prior, KNELL_MBHB_DIMENSION> priors;
  call(knell_observatory_init, &observatory, sizeof(observatory));
  call(knell_tdi_layout_init, &layout, sizeof(layout));
  call(knell_mbhb_get_priors, priors.data(), priors.size());
  return make(knell_trainer_free, knell_mbhb_create_trainer, &observatory, &layout, priors.data(),
              priors.size(), &arguments.options, pool);
}

knell_training_progress run(knell_trainer* trainer, const std::string& path, double interval_s) {
  Checkpoints checkpoints(trainer, knell_trainer_read, knell_trainer_write, path, interval_s);
  ProgressDisplay display;
  knell_training_progress progress;
  call(knell_trainer_get_progress, trainer, &progress);
  while (progress.rounds_done < progress.rounds) {
    call(knell_trainer_step, trainer);
    call(knell_trainer_get_progress, trainer, &progress);
    display.show(progress);
    checkpoints.after_step(progress.rounds_done == progress.rounds);
  }
  return progress;
}

}  // namespace

TrainArguments::TrainArguments() { call(knell_training_options_init, &options, sizeof(options)); }

void train(const TrainArguments& arguments) {
  call(knell_flow_check_path, arguments.weights_path.c_str());
  const bool keeps_checkpoint = !arguments.checkpoint_path.empty();
  const std::string checkpoint =
      keeps_checkpoint ? arguments.checkpoint_path : arguments.weights_path + ".checkpoint";
  const auto pool = make(knell_pool_free, knell_pool_create, arguments.threads);
  const auto trainer = make_trainer(arguments, pool.get());
  const knell_training_progress progress =
      run(trainer.get(), checkpoint, arguments.checkpoint_interval_s);

  const auto flow = make(knell_flow_free, knell_trainer_create_flow, trainer.get());
  call(knell_flow_write, flow.get(), arguments.weights_path.c_str());
  if (!keeps_checkpoint) std::filesystem::remove(checkpoint);
  print("Trained on " + std::to_string(progress.examples) + " examples, to a validation loss of " +
        std::to_string(progress.best_validation_loss) + "\nThe weights are in " +
        arguments.weights_path + "\n");
}

}  // namespace knell::cli
