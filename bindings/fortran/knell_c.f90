! Written from knell.h by `./dev generate`.

!> knell.h as it stands. A handle is a `c_ptr`, and an absent argument is a null pointer.
module knell_c
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_float, c_funptr, c_int32_t, &
    c_int64_t, c_null_char, c_null_ptr, c_ptr, c_sizeof
  implicit none (type, external)
  private :: c_char, c_double, c_float, c_funptr, c_int32_t, c_int64_t, c_null_char, c_null_ptr, &
    c_ptr, c_sizeof

  integer, parameter :: KNELL_VERSION = 100
  integer, parameter :: KNELL_MESSAGE_SIZE = 2048
  integer, parameter :: KNELL_TRACE_COLUMN_COUNT = 6
  integer, parameter :: KNELL_TRACE_MAX_ROWS = 256
  integer, parameter :: KNELL_NOISE_MAX_ROWS = 32769
  integer, parameter :: KNELL_PARAMETERS_PER_OSCILLATOR = 5
  integer, parameter :: KNELL_INSPIRAL_COLUMN_COUNT = 5
  integer, parameter :: KNELL_TYPE_SHARE_COUNT = 4
  integer, parameter :: KNELL_MBHB_DIMENSION = 11
  integer, parameter :: KNELL_SKY_MODE_COUNT = 8
  integer, parameter :: KNELL_SKY_MAP_COLUMN_COUNT = 4
  integer, parameter :: KNELL_GALAXY_DIMENSION = 8
  integer, parameter :: KNELL_GALAXY_SIZE = 30000000
  integer, parameter :: KNELL_OK = 0
  integer, parameter :: KNELL_INVALID_INPUT = 1
  integer, parameter :: KNELL_INVALID_LIKELIHOOD = 2
  integer, parameter :: KNELL_WRONG_STATE = 3
  integer, parameter :: KNELL_CANCELLED = 4
  integer, parameter :: KNELL_NOT_CONVERGED = 5
  integer, parameter :: KNELL_OUT_OF_MEMORY = 6
  integer, parameter :: KNELL_SYSTEM_ERROR = 7
  integer, parameter :: KNELL_INTERNAL_ERROR = 8
  integer, parameter :: KNELL_PRIOR_UNIFORM = 0
  integer, parameter :: KNELL_PRIOR_PERIODIC = 1
  integer, parameter :: KNELL_PRIOR_LOG_UNIFORM = 2
  integer, parameter :: KNELL_PRIOR_NORMAL = 3
  integer, parameter :: KNELL_PRIOR_FIXED = 4
  integer, parameter :: KNELL_PRIOR_SINE = 5
  integer, parameter :: KNELL_PRIOR_COSINE = 6
  integer, parameter :: KNELL_METHOD_DEFAULT = 0
  integer, parameter :: KNELL_METHOD_FLOW = 1
  integer, parameter :: KNELL_METHOD_FLOW_ONLY = 2
  integer, parameter :: KNELL_PHASE_PRIOR = 0
  integer, parameter :: KNELL_PHASE_ANNEALING = 1
  integer, parameter :: KNELL_PHASE_POSTERIOR = 2
  integer, parameter :: KNELL_PHASE_FINISHED = 3
  integer, parameter :: KNELL_VERDICT_CONVERGED = 0
  integer, parameter :: KNELL_VERDICT_CALL_LIMIT = 1
  integer, parameter :: KNELL_VERDICT_EVIDENCE_DISAGREES = 2
  integer, parameter :: KNELL_VERDICT_APPROXIMATE = 3
  integer, parameter :: KNELL_VERDICT_FLOW_FAILED = 4
  integer, parameter :: KNELL_WINDOW_TUKEY = 0
  integer, parameter :: KNELL_WINDOW_NONE = 1
  integer, parameter :: KNELL_GATE_AUTO = 0
  integer, parameter :: KNELL_GATE_ON = 1
  integer, parameter :: KNELL_GATE_OFF = 2
  integer, parameter :: KNELL_SPECTRAL_TYPE_DERIVE = -1
  integer, parameter :: KNELL_SPECTRAL_TYPE_I = 0
  integer, parameter :: KNELL_SPECTRAL_TYPE_IB = 1
  integer, parameter :: KNELL_SPECTRAL_TYPE_II = 2
  integer, parameter :: KNELL_SPECTRAL_TYPE_III = 3
  integer, parameter :: KNELL_OSCILLATOR_PEAK = 0
  integer, parameter :: KNELL_OSCILLATOR_SPIRAL = 1
  integer, parameter :: KNELL_OSCILLATOR_2M0 = 2
  integer, parameter :: KNELL_OSCILLATOR_HIGH = 3
  integer, parameter :: KNELL_PRESET_DEFAULT = 0
  integer, parameter :: KNELL_PRESET_PAPER = 1
  integer, parameter :: KNELL_HYPOTHESIS_SUBSET = 0
  integer, parameter :: KNELL_HYPOTHESIS_COUNT = 1
  integer, parameter :: KNELL_HYPOTHESIS_OSCILLATOR = 2
  integer, parameter :: KNELL_BASIS_LIMIT = 0
  integer, parameter :: KNELL_BASIS_DRAWS = 1
  integer, parameter :: KNELL_BASIS_FIT = 2
  integer, parameter :: KNELL_BASIS_EXACT = 3
  integer, parameter :: KNELL_BASIS_UNCONVERGED = 4
  integer, parameter :: KNELL_BASIS_CONFLICT = 5
  integer, parameter :: KNELL_BASIS_SUM = 6
  integer, parameter :: KNELL_GEOMETRY_DEFAULT = 0
  integer, parameter :: KNELL_GEOMETRY_BARYCENTRE = 1
  integer, parameter :: KNELL_GEOMETRY_ARRIVAL = 2
  integer, parameter :: KNELL_DOMAIN_FREQUENCY = 0
  integer, parameter :: KNELL_DOMAIN_TIME = 1
  integer, parameter :: KNELL_FRAME_BARYCENTRE = 0
  integer, parameter :: KNELL_FRAME_DETECTOR = 1
  integer, parameter :: KNELL_PATH_TRIG = 0
  integer, parameter :: KNELL_PATH_LINEAR = 1
  integer, parameter :: KNELL_RECORD_SIZE = 65536

  type, bind(c) :: knell_error
    character(kind=c_char) :: message(KNELL_MESSAGE_SIZE)
  end type

  type, bind(c) :: knell_prior
    integer(c_int64_t) :: kind = 0
    real(c_double) :: minimum = 0
    real(c_double) :: maximum = 0
    real(c_double) :: mean = 0
    real(c_double) :: sigma = 0
  end type

  type, bind(c) :: knell_sampler_options
    integer(c_int64_t) :: size
    integer(c_int64_t) :: seed = 0
    integer(c_int64_t) :: method = 0
    integer(c_int64_t) :: particles = 0
    integer(c_int64_t) :: effective_draws = 0
    integer(c_int64_t) :: max_likelihood_calls = 0
    type(c_ptr) :: flow = c_null_ptr
  end type

  type, bind(c) :: knell_progress
    integer(c_int64_t) :: phase = 0
    integer(c_int64_t) :: likelihood_calls = 0
    real(c_double) :: inverse_temperature = 0
    real(c_double) :: effective_draws = 0
    real(c_double) :: fraction_done = 0
  end type

  type, bind(c) :: knell_summary
    integer(c_int64_t) :: verdict = 0
    integer(c_int64_t) :: draw_count = 0
    integer(c_int64_t) :: column_count = 0
    integer(c_int64_t) :: generations = 0
    integer(c_int64_t) :: likelihood_calls = 0
    real(c_double) :: log_evidence = 0
    real(c_double) :: log_evidence_error = 0
    real(c_double) :: annealing_log_evidence = 0
    real(c_double) :: effective_draws = 0
    real(c_double) :: jump_acceptance = 0
  end type

  type, bind(c) :: knell_response
    real(c_double) :: f_plus = 0
    real(c_double) :: f_cross = 0
    real(c_double) :: delay_s = 0
  end type

  type, bind(c) :: knell_network_options
    integer(c_int64_t) :: size
    real(c_double) :: geocent_time_s = 0
    real(c_double) :: ra_rad = 0
    real(c_double) :: dec_rad = 0
    real(c_double) :: psi_rad = 0
    real(c_double) :: duration_s = 0
    real(c_double) :: sample_rate_hz = 0
    real(c_double) :: minimum_frequency_hz = 0
    real(c_double) :: maximum_frequency_hz = 0
    integer(c_int64_t) :: window = 0
    real(c_double) :: roll_off_s = 0
  end type

  type, bind(c) :: knell_band
    integer(c_int64_t) :: sample_count = 0
    integer(c_int64_t) :: first_bin = 0
    integer(c_int64_t) :: bin_count = 0
  end type

  type, bind(c) :: knell_injection
    integer(c_int64_t) :: size
    real(c_double) :: snr = 0
    real(c_double) :: scale = 0
    integer(c_int64_t) :: add_noise = 0
    integer(c_int64_t) :: seed = 0
  end type

  type, bind(c) :: knell_binary
    integer(c_int64_t) :: size
    real(c_double) :: chirp_mass_msun = 0
    real(c_double) :: lambda_tilde = 0
    real(c_double) :: mass_1_msun = 0
    real(c_double) :: mass_2_msun = 0
    real(c_double) :: lambda_1 = 0
    real(c_double) :: lambda_2 = 0
    real(c_double) :: radius_km = 0
    integer(c_int64_t) :: spectral_type = 0
  end type

  type, bind(c) :: knell_prediction
    real(c_double) :: chirp_mass_msun = 0
    real(c_double) :: lambda_tilde = 0
    real(c_double) :: radius_km = 0
    integer(c_int64_t) :: spectral_type = 0
    real(c_double) :: f_peak_hz = 0
    real(c_double) :: f_spiral_hz = 0
    real(c_double) :: f_2m0_hz = 0
    integer(c_int64_t) :: chirp_mass_outside_calibration = 0
    integer(c_int64_t) :: lambda_tilde_outside_calibration = 0
    integer(c_int64_t) :: prompt_collapse_likely = 0
  end type

  type, bind(c) :: knell_gate
    integer(c_int64_t) :: is_applied = 0
    real(c_double) :: time_s = 0
    real(c_double) :: inspiral_snr = 0
    real(c_double) :: degrees_of_freedom = 0
  end type

  type, bind(c) :: knell_hypothesis
    real(c_double) :: log_bayes_factor = 0
    real(c_double) :: log_bayes_factor_error = 0
    real(c_double) :: log_bayes_factor_limit = 0
    real(c_double) :: probability = 0
    real(c_double) :: probability_error = 0
    real(c_double) :: detectable_probability = 0
    integer(c_int64_t) :: basis = 0
  end type

  type, bind(c) :: knell_inspiral_options
    integer(c_int64_t) :: size
    integer(c_int64_t) :: preset = 0
    real(c_double) :: truncate_sigma = 0
    real(c_double) :: radius_km = 0
    integer(c_int64_t) :: spectral_type = 0
  end type

  type, bind(c) :: knell_inspiral_info
    real(c_double) :: share_left_out = 0
    real(c_double) :: chirp_mass_msun = 0
    real(c_double) :: lambda_tilde = 0
    real(c_double) :: redshift = 0
    real(c_double) :: f_peak_hz = 0
    real(c_double) :: f_spiral_hz = 0
    real(c_double) :: f_2m0_hz = 0
    real(c_double) :: type_shares(KNELL_TYPE_SHARE_COUNT) = 0
    real(c_double) :: share_outside_calibration = 0
    real(c_double) :: share_likely_to_collapse = 0
  end type

  type, bind(c) :: knell_observatory
    integer(c_int64_t) :: size
    type(c_ptr) :: mission = c_null_ptr
    real(c_double) :: orbit_phase_rad = 0
    real(c_double) :: rotation_phase_rad = 0
    integer(c_int64_t) :: tdi_generation = 0
    integer(c_int64_t) :: geometry = 0
    real(c_double) :: reference_time_s = 0
    real(c_double) :: confusion_years = 0
    type(c_ptr) :: noise_frequency_hz = c_null_ptr
    type(c_ptr) :: noise_psd_per_hz = c_null_ptr
    integer(c_int64_t) :: noise_length = 0
  end type

  type, bind(c) :: knell_tdi_layout
    integer(c_int64_t) :: size
    integer(c_int64_t) :: domain = 0
    integer(c_int64_t) :: channel_count = 0
    integer(c_int64_t) :: first_bin = 0
    real(c_double) :: step_s = 0
    real(c_double) :: start_time_s = 0
    real(c_double) :: duration_s = 0
    real(c_double) :: time_origin_s = 0
    real(c_double) :: minimum_frequency_hz = 0
    real(c_double) :: maximum_frequency_hz = 0
  end type

  type, bind(c) :: knell_sky
    real(c_double) :: mode_weights(KNELL_SKY_MODE_COUNT) = 0
    real(c_double) :: area_deg2 = 0
  end type

  type, bind(c) :: knell_mbhb_info
    real(c_double) :: start_time_s = 0
    real(c_double) :: duration_s = 0
    real(c_double) :: minimum_frequency_hz = 0
    real(c_double) :: maximum_frequency_hz = 0
    integer(c_int64_t) :: bin_count = 0
    integer(c_int64_t) :: masked_bin_count = 0
    real(c_double) :: log_noise_evidence = 0
    real(c_double) :: expected_noise_power = 0
    integer(c_int64_t) :: node_count = 0
    real(c_double) :: error = 0
  end type

  type, bind(c) :: knell_mbhb_diagnostics
    real(c_double) :: search_snr = 0
    integer(c_int64_t) :: node_count = 0
    real(c_double) :: fast_likelihood_error = 0
    integer(c_int64_t) :: started_from_flow = 0
  end type

  type, bind(c) :: knell_foreground_options
    integer(c_int64_t) :: size
    real(c_double) :: start_time_s = 0
    real(c_double) :: duration_s = 0
    real(c_double) :: mission_years = 0
    real(c_double) :: snr_threshold = 0
  end type

  type, bind(c) :: knell_foreground_info
    integer(c_int64_t) :: binary_count = 0
    integer(c_int64_t) :: resolved_count = 0
    real(c_double) :: highest_frequency_hz = 0
  end type

  type, bind(c) :: knell_training_options
    integer(c_int64_t) :: size
    integer(c_int64_t) :: seed = 0
    integer(c_int64_t) :: path = 0
    integer(c_int64_t) :: rounds = 0
    integer(c_int64_t) :: batch_size = 0
    real(c_double) :: learning_rate = 0
    integer(c_int64_t) :: embedding_width = 0
    integer(c_int64_t) :: embedding_blocks = 0
    integer(c_int64_t) :: width = 0
    integer(c_int64_t) :: blocks = 0
  end type

  type, bind(c) :: knell_training_progress
    integer(c_int64_t) :: rounds_done = 0
    integer(c_int64_t) :: rounds = 0
    integer(c_int64_t) :: examples = 0
    real(c_double) :: training_loss = 0
    real(c_double) :: validation_loss = 0
    real(c_double) :: best_validation_loss = 0
  end type

  type, bind(c) :: knell_simulation_options
    integer(c_int64_t) :: size
    type(c_ptr) :: waveform_path = c_null_ptr
    type(c_ptr) :: waveform_format = c_null_ptr
    real(c_double) :: total_mass_msun = 0
    type(c_ptr) :: oscillators = c_null_ptr
    type(c_ptr) :: parameters = c_null_ptr
    real(c_double) :: snr = 0
    real(c_double) :: distance_mpc = 0
    type(c_ptr) :: detectors = c_null_ptr
    type(c_ptr) :: noise = c_null_ptr
    type(c_ptr) :: psd_path = c_null_ptr
    type(c_ptr) :: asd_path = c_null_ptr
    integer(c_int64_t) :: add_noise = 0
    integer(c_int64_t) :: seed = 0
    real(c_double) :: geocent_time_s = 0
    real(c_double) :: ra_rad = 0
    real(c_double) :: dec_rad = 0
    real(c_double) :: psi_rad = 0
    real(c_double) :: duration_s = 0
    real(c_double) :: sample_rate_hz = 0
    real(c_double) :: minimum_frequency_hz = 0
    real(c_double) :: maximum_frequency_hz = 0
    integer(c_int64_t) :: overwrite = 0
  end type

  type, bind(c) :: knell_mbhb_simulation_options
    integer(c_int64_t) :: size
    type(c_ptr) :: parameters = c_null_ptr
    integer(c_int64_t) :: draw = 0
    real(c_double) :: snr = 0
    type(c_ptr) :: psd_path = c_null_ptr
    type(c_ptr) :: asd_path = c_null_ptr
    integer(c_int64_t) :: add_noise = 0
    integer(c_int64_t) :: seed = 0
    integer(c_int64_t) :: overwrite = 0
    type(c_ptr) :: foreground = c_null_ptr
    integer(c_int64_t) :: population_size = 0
  end type

  interface
    function knell_version_get(version, text, error) bind(c)
      import
      integer(c_int64_t), intent(inout), optional :: version
      type(c_ptr), intent(out) :: text
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_version_get
    end function

    function knell_selftest_run(thread_count, report, capacity, error) bind(c)
      import
      integer(c_int64_t), value :: thread_count
      character(kind=c_char), intent(inout), optional :: report(*)
      integer(c_int64_t), value :: capacity
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_selftest_run
    end function

    function knell_pool_create(thread_count, pool, error) bind(c)
      import
      integer(c_int64_t), value :: thread_count
      type(c_ptr), intent(out) :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_pool_create
    end function

    subroutine knell_pool_free(pool) bind(c)
      import
      type(c_ptr), value :: pool
    end subroutine

    function knell_pool_run(pool, count, task, context, error) bind(c)
      import
      type(c_ptr), value :: pool
      integer(c_int64_t), value :: count
      type(c_funptr), value :: task
      type(c_ptr), value :: context
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_pool_run
    end function

    function knell_workspace_begin(buffer, capacity, error) bind(c)
      import
      type(*), intent(inout), optional :: buffer(*)
      integer(c_int64_t), value :: capacity
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_workspace_begin
    end function

    function knell_workspace_end(peak_bytes, error) bind(c)
      import
      integer(c_int64_t), intent(inout), optional :: peak_bytes
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_workspace_end
    end function

    function knell_prior_evaluate(priors, dimension, points, points_length, log_density, count, &
        error) bind(c)
      import
      type(knell_prior), intent(in), optional :: priors(*)
      integer(c_int64_t), value :: dimension
      real(c_double), intent(in), optional :: points(*)
      integer(c_int64_t), value :: points_length
      real(c_double), intent(inout), optional :: log_density(*)
      integer(c_int64_t), value :: count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_prior_evaluate
    end function

    function knell_sampler_options_init(options, size, error) bind(c)
      import
      type(knell_sampler_options), intent(inout), optional :: options
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_options_init
    end function

    function knell_sampler_create(priors, dimension, options, data, data_length, pool, sampler, &
        error) bind(c)
      import
      type(knell_prior), intent(in), optional :: priors(*)
      integer(c_int64_t), value :: dimension
      type(knell_sampler_options), intent(in), optional :: options
      type(*), intent(in), optional :: data(*)
      integer(c_int64_t), value :: data_length
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: sampler
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_create
    end function

    subroutine knell_sampler_free(sampler) bind(c)
      import
      type(c_ptr), value :: sampler
    end subroutine

    function knell_sampler_get_options(sampler, options, error) bind(c)
      import
      type(c_ptr), value :: sampler
      type(knell_sampler_options), intent(inout), optional :: options
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_get_options
    end function

    function knell_sampler_ask(sampler, points, capacity, count, error) bind(c)
      import
      type(c_ptr), value :: sampler
      real(c_double), intent(inout), optional :: points(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout), optional :: count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_ask
    end function

    function knell_sampler_tell(sampler, log_likelihood, count, error) bind(c)
      import
      type(c_ptr), value :: sampler
      real(c_double), intent(in), optional :: log_likelihood(*)
      integer(c_int64_t), value :: count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_tell
    end function

    function knell_sampler_step(sampler, error) bind(c)
      import
      type(c_ptr), value :: sampler
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_step
    end function

    function knell_sampler_run(sampler, likelihood, on_progress, context, error) bind(c)
      import
      type(c_ptr), value :: sampler
      type(c_funptr), value :: likelihood
      type(c_funptr), value :: on_progress
      type(c_ptr), value :: context
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_run
    end function

    function knell_sampler_get_progress(sampler, progress, error) bind(c)
      import
      type(c_ptr), value :: sampler
      type(knell_progress), intent(inout), optional :: progress
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_get_progress
    end function

    function knell_sampler_get_trace(sampler, steps, capacity, count, error) bind(c)
      import
      type(c_ptr), value :: sampler
      real(c_double), intent(inout), optional :: steps(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout), optional :: count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_get_trace
    end function

    function knell_sampler_get_summary(sampler, summary, error) bind(c)
      import
      type(c_ptr), value :: sampler
      type(knell_summary), intent(inout), optional :: summary
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_get_summary
    end function

    function knell_sampler_get_draws(sampler, draws, length, error) bind(c)
      import
      type(c_ptr), value :: sampler
      real(c_double), intent(inout), optional :: draws(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_get_draws
    end function

    function knell_sampler_save(sampler, buffer, capacity, length, error) bind(c)
      import
      type(c_ptr), value :: sampler
      type(*), intent(inout), optional :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout), optional :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_save
    end function

    function knell_sampler_load(sampler, buffer, length, error) bind(c)
      import
      type(c_ptr), value :: sampler
      type(*), intent(in), optional :: buffer(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_sampler_load
    end function

    function knell_detector_get_response(detector, ra_rad, dec_rad, psi_rad, gps_time_s, response, &
        error) bind(c)
      import
      character(kind=c_char), intent(in), optional :: detector(*)
      real(c_double), value :: ra_rad
      real(c_double), value :: dec_rad
      real(c_double), value :: psi_rad
      real(c_double), value :: gps_time_s
      type(knell_response), intent(inout), optional :: response
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_detector_get_response
    end function

    function knell_detector_get_noise(detector, curve, error) bind(c)
      import
      character(kind=c_char), intent(in), optional :: detector(*)
      type(c_ptr), intent(out) :: curve
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_detector_get_noise
    end function

    function knell_noise_get_curve(curve, frequency_hz, psd_per_hz, length, error) bind(c)
      import
      character(kind=c_char), intent(in), optional :: curve(*)
      type(c_ptr), intent(out) :: frequency_hz
      type(c_ptr), intent(out) :: psd_per_hz
      integer(c_int64_t), intent(inout), optional :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_noise_get_curve
    end function

    function knell_noise_estimate(strain, length, sample_rate_hz, merger_s, duration_s, &
        frequency_hz, psd_per_hz, capacity, row_count, average_count, error) bind(c)
      import
      real(c_double), intent(in), optional :: strain(*)
      integer(c_int64_t), value :: length
      real(c_double), value :: sample_rate_hz
      real(c_double), value :: merger_s
      real(c_double), value :: duration_s
      real(c_double), intent(inout), optional :: frequency_hz(*)
      real(c_double), intent(inout), optional :: psd_per_hz(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout), optional :: row_count
      integer(c_int64_t), intent(inout), optional :: average_count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_noise_estimate
    end function

    function knell_network_options_init(options, size, error) bind(c)
      import
      type(knell_network_options), intent(inout), optional :: options
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_options_init
    end function

    function knell_network_create(options, network, error) bind(c)
      import
      type(knell_network_options), intent(in), optional :: options
      type(c_ptr), intent(out) :: network
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_create
    end function

    subroutine knell_network_free(network) bind(c)
      import
      type(c_ptr), value :: network
    end subroutine

    function knell_network_get_band(network, band, error) bind(c)
      import
      type(c_ptr), value :: network
      type(knell_band), intent(inout), optional :: band
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_get_band
    end function

    function knell_network_add_detector(network, detector, frequency_hz, psd_per_hz, length, &
        error) bind(c)
      import
      type(c_ptr), value :: network
      character(kind=c_char), intent(in), optional :: detector(*)
      real(c_double), intent(in), optional :: frequency_hz(*)
      real(c_double), intent(in), optional :: psd_per_hz(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_add_detector
    end function

    function knell_network_set_strain(network, detector, epoch_s, offset_s, strain, length, error) &
        bind(c)
      import
      type(c_ptr), value :: network
      integer(c_int64_t), value :: detector
      integer(c_int64_t), value :: epoch_s
      real(c_double), value :: offset_s
      real(c_double), intent(in), optional :: strain(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_set_strain
    end function

    function knell_network_set_spectrum(network, detector, epoch_s, offset_s, spectrum_per_hz, &
        length, error) bind(c)
      import
      type(c_ptr), value :: network
      integer(c_int64_t), value :: detector
      integer(c_int64_t), value :: epoch_s
      real(c_double), value :: offset_s
      real(c_double), intent(in), optional :: spectrum_per_hz(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_set_spectrum
    end function

    function knell_network_set_gate(network, gate, time_s, error) bind(c)
      import
      type(c_ptr), value :: network
      integer(c_int64_t), value :: gate
      real(c_double), value :: time_s
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_set_gate
    end function

    function knell_network_get_psd(network, detector, psd_per_hz, length, error) bind(c)
      import
      type(c_ptr), value :: network
      integer(c_int64_t), value :: detector
      real(c_double), intent(inout), optional :: psd_per_hz(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_get_psd
    end function

    function knell_network_get_spectrum(network, detector, spectrum_per_hz, length, error) bind(c)
      import
      type(c_ptr), value :: network
      integer(c_int64_t), value :: detector
      real(c_double), intent(inout), optional :: spectrum_per_hz(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_get_spectrum
    end function

    function knell_network_get_inner_product(network, detector, a, b, length, product, error) &
        bind(c)
      import
      type(c_ptr), value :: network
      integer(c_int64_t), value :: detector
      real(c_double), intent(in), optional :: a(*)
      real(c_double), intent(in), optional :: b(*)
      integer(c_int64_t), value :: length
      real(c_double), intent(inout), optional :: product
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_get_inner_product
    end function

    function knell_network_get_snr(network, waveform, length, snr, error) bind(c)
      import
      type(c_ptr), value :: network
      real(c_double), intent(in), optional :: waveform(*)
      integer(c_int64_t), value :: length
      real(c_double), intent(inout), optional :: snr
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_get_snr
    end function

    function knell_network_project(network, detector, waveform, waveform_length, spectrum_per_hz, &
        length, error) bind(c)
      import
      type(c_ptr), value :: network
      integer(c_int64_t), value :: detector
      real(c_double), intent(in), optional :: waveform(*)
      integer(c_int64_t), value :: waveform_length
      real(c_double), intent(inout), optional :: spectrum_per_hz(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_project
    end function

    function knell_network_get_amplitude(network, waveform, waveform_length, amplitude_per_hz, &
        length, error) bind(c)
      import
      type(c_ptr), value :: network
      real(c_double), intent(in), optional :: waveform(*)
      integer(c_int64_t), value :: waveform_length
      real(c_double), intent(inout), optional :: amplitude_per_hz(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_get_amplitude
    end function

    function knell_network_get_fitting_factor(network, a, b, length, fitting_factor, error) &
        bind(c)
      import
      type(c_ptr), value :: network
      real(c_double), intent(in), optional :: a(*)
      real(c_double), intent(in), optional :: b(*)
      integer(c_int64_t), value :: length
      real(c_double), intent(inout), optional :: fitting_factor
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_get_fitting_factor
    end function

    function knell_injection_init(injection, size, error) bind(c)
      import
      type(knell_injection), intent(inout), optional :: injection
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_injection_init
    end function

    function knell_network_inject(network, injection, waveform, waveform_length, strain, &
        strain_length, error) bind(c)
      import
      type(c_ptr), value :: network
      type(knell_injection), intent(inout), optional :: injection
      real(c_double), intent(inout), optional :: waveform(*)
      integer(c_int64_t), value :: waveform_length
      real(c_double), intent(inout), optional :: strain(*)
      integer(c_int64_t), value :: strain_length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_network_inject
    end function

    function knell_binary_init(binary, size, error) bind(c)
      import
      type(knell_binary), intent(inout), optional :: binary
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_binary_init
    end function

    function knell_binary_predict(binary, prediction, error) bind(c)
      import
      type(knell_binary), intent(in), optional :: binary
      type(knell_prediction), intent(inout), optional :: prediction
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_binary_predict
    end function

    function knell_postmerger_get_priors(binary, preset, truncate_sigma, oscillators, &
        oscillator_count, priors, dimension, error) bind(c)
      import
      type(knell_binary), intent(in), optional :: binary
      integer(c_int64_t), value :: preset
      real(c_double), value :: truncate_sigma
      integer(c_int64_t), intent(in), optional :: oscillators(*)
      integer(c_int64_t), value :: oscillator_count
      type(knell_prior), intent(inout), optional :: priors(*)
      integer(c_int64_t), value :: dimension
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_get_priors
    end function

    function knell_postmerger_get_waveform(point, dimension, sample_rate_hz, waveform, length, &
        error) bind(c)
      import
      real(c_double), intent(in), optional :: point(*)
      integer(c_int64_t), value :: dimension
      real(c_double), value :: sample_rate_hz
      real(c_double), intent(inout), optional :: waveform(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_get_waveform
    end function

    function knell_postmerger_resample(time_s, count, strain, strain_length, sample_rate_hz, &
        waveform, length, error) bind(c)
      import
      real(c_double), intent(in), optional :: time_s(*)
      integer(c_int64_t), value :: count
      real(c_double), intent(in), optional :: strain(*)
      integer(c_int64_t), value :: strain_length
      real(c_double), value :: sample_rate_hz
      real(c_double), intent(inout), optional :: waveform(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_resample
    end function

    function knell_postmerger_create(network, likelihood, error) bind(c)
      import
      type(c_ptr), value :: network
      type(c_ptr), intent(out) :: likelihood
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_create
    end function

    subroutine knell_postmerger_free(likelihood) bind(c)
      import
      type(c_ptr), value :: likelihood
    end subroutine

    function knell_postmerger_get_noise_evidence(likelihood, log_evidence, error) bind(c)
      import
      type(c_ptr), value :: likelihood
      real(c_double), intent(inout), optional :: log_evidence
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_get_noise_evidence
    end function

    function knell_postmerger_get_gate(likelihood, gate, error) bind(c)
      import
      type(c_ptr), value :: likelihood
      type(knell_gate), intent(inout), optional :: gate
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_get_gate
    end function

    function knell_postmerger_get_time_range(likelihood, earliest_s, latest_s, error) bind(c)
      import
      type(c_ptr), value :: likelihood
      real(c_double), intent(inout), optional :: earliest_s
      real(c_double), intent(inout), optional :: latest_s
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_get_time_range
    end function

    function knell_postmerger_evaluate(likelihood, points, points_length, log_likelihood_ratio, &
        count, pool, error) bind(c)
      import
      type(c_ptr), value :: likelihood
      real(c_double), intent(in), optional :: points(*)
      integer(c_int64_t), value :: points_length
      real(c_double), intent(inout), optional :: log_likelihood_ratio(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_evaluate
    end function

    function knell_postmerger_get_spectral_peaks(likelihood, points, points_length, peak_hz, &
        count, pool, error) bind(c)
      import
      type(c_ptr), value :: likelihood
      real(c_double), intent(in), optional :: points(*)
      integer(c_int64_t), value :: points_length
      real(c_double), intent(inout), optional :: peak_hz(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_get_spectral_peaks
    end function

    function knell_postmerger_create_sampler(likelihood, priors, dimension, options, pool, &
        sampler, error) bind(c)
      import
      type(c_ptr), value :: likelihood
      type(knell_prior), intent(in), optional :: priors(*)
      integer(c_int64_t), value :: dimension
      type(knell_sampler_options), intent(in), optional :: options
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: sampler
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_create_sampler
    end function

    function knell_postmerger_fit_subsets(sampler, error) bind(c)
      import
      type(c_ptr), value :: sampler
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_fit_subsets
    end function

    function knell_postmerger_get_hypothesis(sampler, kind, index, hypothesis, error) bind(c)
      import
      type(c_ptr), value :: sampler
      integer(c_int64_t), value :: kind
      integer(c_int64_t), value :: index
      type(knell_hypothesis), intent(inout), optional :: hypothesis
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_get_hypothesis
    end function

    function knell_inspiral_options_init(options, size, error) bind(c)
      import
      type(knell_inspiral_options), intent(inout), optional :: options
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_inspiral_options_init
    end function

    function knell_inspiral_create(network, options, oscillators, oscillator_count, draws, &
        draws_length, inspiral, error) bind(c)
      import
      type(c_ptr), value :: network
      type(knell_inspiral_options), intent(in), optional :: options
      integer(c_int64_t), intent(in), optional :: oscillators(*)
      integer(c_int64_t), value :: oscillator_count
      real(c_double), intent(in), optional :: draws(*)
      integer(c_int64_t), value :: draws_length
      type(c_ptr), intent(out) :: inspiral
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_inspiral_create
    end function

    subroutine knell_inspiral_free(inspiral) bind(c)
      import
      type(c_ptr), value :: inspiral
    end subroutine

    function knell_inspiral_get_info(inspiral, info, error) bind(c)
      import
      type(c_ptr), value :: inspiral
      type(knell_inspiral_info), intent(inout), optional :: info
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_inspiral_get_info
    end function

    function knell_inspiral_get_priors(inspiral, priors, dimension, error) bind(c)
      import
      type(c_ptr), value :: inspiral
      type(knell_prior), intent(inout), optional :: priors(*)
      integer(c_int64_t), value :: dimension
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_inspiral_get_priors
    end function

    function knell_inspiral_create_sampler(inspiral, likelihood, priors, dimension, options, pool, &
        sampler, error) bind(c)
      import
      type(c_ptr), value :: inspiral
      type(c_ptr), value :: likelihood
      type(knell_prior), intent(in), optional :: priors(*)
      integer(c_int64_t), value :: dimension
      type(knell_sampler_options), intent(in), optional :: options
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: sampler
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_inspiral_create_sampler
    end function

    function knell_postmerger_reconstruct(likelihood, points, points_length, dimension, waveforms, &
        waveforms_length, amplitude_per_hz, amplitude_length, pool, error) bind(c)
      import
      type(c_ptr), value :: likelihood
      real(c_double), intent(in), optional :: points(*)
      integer(c_int64_t), value :: points_length
      integer(c_int64_t), value :: dimension
      real(c_double), intent(inout), optional :: waveforms(*)
      integer(c_int64_t), value :: waveforms_length
      real(c_double), intent(inout), optional :: amplitude_per_hz(*)
      integer(c_int64_t), value :: amplitude_length
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_postmerger_reconstruct
    end function

    function knell_observatory_init(observatory, size, error) bind(c)
      import
      type(knell_observatory), intent(inout), optional :: observatory
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_observatory_init
    end function

    function knell_observatory_get_psd(observatory, frequency_hz, count, psd_per_hz, length, &
        error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      real(c_double), intent(in), optional :: frequency_hz(*)
      integer(c_int64_t), value :: count
      real(c_double), intent(inout), optional :: psd_per_hz(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_observatory_get_psd
    end function

    function knell_tdi_layout_init(layout, size, error) bind(c)
      import
      type(knell_tdi_layout), intent(inout), optional :: layout
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_tdi_layout_init
    end function

    function knell_mbhb_get_priors(priors, dimension, error) bind(c)
      import
      type(knell_prior), intent(inout), optional :: priors(*)
      integer(c_int64_t), value :: dimension
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_get_priors
    end function

    function knell_mbhb_admit_priors(priors, dimension, error) bind(c)
      import
      type(knell_prior), intent(inout), optional :: priors(*)
      integer(c_int64_t), value :: dimension
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_admit_priors
    end function

    function knell_mbhb_get_waveform(point, dimension, frequency_hz, count, waveform, length, &
        peak_frequency_hz, error) bind(c)
      import
      real(c_double), intent(in), optional :: point(*)
      integer(c_int64_t), value :: dimension
      real(c_double), intent(in), optional :: frequency_hz(*)
      integer(c_int64_t), value :: count
      real(c_double), intent(inout), optional :: waveform(*)
      integer(c_int64_t), value :: length
      real(c_double), intent(inout), optional :: peak_frequency_hz
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_get_waveform
    end function

    function knell_mbhb_get_response(observatory, point, dimension, time_origin_s, frequency_hz, &
        count, spectrum, length, error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      real(c_double), intent(in), optional :: point(*)
      integer(c_int64_t), value :: dimension
      real(c_double), value :: time_origin_s
      real(c_double), intent(in), optional :: frequency_hz(*)
      integer(c_int64_t), value :: count
      real(c_double), intent(inout), optional :: spectrum(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_get_response
    end function

    function knell_mbhb_simulate(observatory, layout, point, dimension, noise_seed, data, length, &
        error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      type(knell_tdi_layout), intent(in), optional :: layout
      real(c_double), intent(in), optional :: point(*)
      integer(c_int64_t), value :: dimension
      integer(c_int64_t), intent(in), optional :: noise_seed
      real(c_double), intent(inout), optional :: data(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_simulate
    end function

    function knell_mbhb_change_frame(observatory, frame, points, points_length, error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      integer(c_int64_t), value :: frame
      real(c_double), intent(inout), optional :: points(*)
      integer(c_int64_t), value :: points_length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_change_frame
    end function

    function knell_mbhb_move_reference_time(observatory, reference_time_s, points, points_length, &
        jacobian, count, error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      real(c_double), value :: reference_time_s
      real(c_double), intent(inout), optional :: points(*)
      integer(c_int64_t), value :: points_length
      real(c_double), intent(inout), optional :: jacobian(*)
      integer(c_int64_t), value :: count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_move_reference_time
    end function

    function knell_mbhb_get_sky_images(point, dimension, images, length, error) bind(c)
      import
      real(c_double), intent(in), optional :: point(*)
      integer(c_int64_t), value :: dimension
      real(c_double), intent(inout), optional :: images(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_get_sky_images
    end function

    function knell_mbhb_get_sky(observatory, points, points_length, reference, sky, error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      real(c_double), intent(in), optional :: points(*)
      integer(c_int64_t), value :: points_length
      integer(c_int64_t), value :: reference
      type(knell_sky), intent(inout), optional :: sky
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_get_sky
    end function

    function knell_mbhb_get_sky_map(observatory, points, points_length, reference, sky, places, &
        capacity, count, error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      real(c_double), intent(in), optional :: points(*)
      integer(c_int64_t), value :: points_length
      integer(c_int64_t), value :: reference
      type(knell_sky), intent(inout), optional :: sky
      real(c_double), intent(inout), optional :: places(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout), optional :: count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_get_sky_map
    end function

    function knell_mbhb_create(observatory, layout, data, length, likelihood, error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      type(knell_tdi_layout), intent(in), optional :: layout
      real(c_double), intent(in), optional :: data(*)
      integer(c_int64_t), value :: length
      type(c_ptr), intent(out) :: likelihood
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_create
    end function

    function knell_mbhb_create_fast(likelihood, anchors, anchors_length, fast, error) bind(c)
      import
      type(c_ptr), value :: likelihood
      real(c_double), intent(in), optional :: anchors(*)
      integer(c_int64_t), value :: anchors_length
      type(c_ptr), intent(out) :: fast
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_create_fast
    end function

    subroutine knell_mbhb_free(likelihood) bind(c)
      import
      type(c_ptr), value :: likelihood
    end subroutine

    function knell_mbhb_get_info(likelihood, info, error) bind(c)
      import
      type(c_ptr), value :: likelihood
      type(knell_mbhb_info), intent(inout), optional :: info
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_get_info
    end function

    function knell_mbhb_evaluate(likelihood, points, points_length, log_likelihood_ratio, count, &
        pool, error) bind(c)
      import
      type(c_ptr), value :: likelihood
      real(c_double), intent(in), optional :: points(*)
      integer(c_int64_t), value :: points_length
      real(c_double), intent(inout), optional :: log_likelihood_ratio(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_evaluate
    end function

    function knell_mbhb_get_snr(likelihood, points, points_length, snr, count, pool, error) &
        bind(c)
      import
      type(c_ptr), value :: likelihood
      real(c_double), intent(in), optional :: points(*)
      integer(c_int64_t), value :: points_length
      real(c_double), intent(inout), optional :: snr(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_get_snr
    end function

    function knell_mbhb_create_sampler(likelihood, priors, dimension, options, pool, sampler, &
        error) bind(c)
      import
      type(c_ptr), value :: likelihood
      type(knell_prior), intent(in), optional :: priors(*)
      integer(c_int64_t), value :: dimension
      type(knell_sampler_options), intent(in), optional :: options
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: sampler
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_create_sampler
    end function

    function knell_mbhb_get_diagnostics(sampler, diagnostics, error) bind(c)
      import
      type(c_ptr), value :: sampler
      type(knell_mbhb_diagnostics), intent(inout), optional :: diagnostics
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_get_diagnostics
    end function

    function knell_mbhb_get_weights(sampler, name, hash, error) bind(c)
      import
      type(c_ptr), value :: sampler
      type(c_ptr), intent(out) :: name
      integer(c_int64_t), intent(inout), optional :: hash
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_get_weights
    end function

    function knell_galaxy_draw(seed, first, binaries, length, pool, error) bind(c)
      import
      integer(c_int64_t), value :: seed
      integer(c_int64_t), value :: first
      real(c_double), intent(inout), optional :: binaries(*)
      integer(c_int64_t), value :: length
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_galaxy_draw
    end function

    function knell_galaxy_get_snr(observatory, mission_years, binaries, binaries_length, snr, &
        count, error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      real(c_double), value :: mission_years
      real(c_double), intent(in), optional :: binaries(*)
      integer(c_int64_t), value :: binaries_length
      real(c_double), intent(inout), optional :: snr(*)
      integer(c_int64_t), value :: count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_galaxy_get_snr
    end function

    function knell_foreground_options_init(options, size, error) bind(c)
      import
      type(knell_foreground_options), intent(inout), optional :: options
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_foreground_options_init
    end function

    function knell_foreground_create(observatory, options, foreground, error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      type(knell_foreground_options), intent(in), optional :: options
      type(c_ptr), intent(out) :: foreground
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_foreground_create
    end function

    subroutine knell_foreground_free(foreground) bind(c)
      import
      type(c_ptr), value :: foreground
    end subroutine

    function knell_foreground_add_binaries(foreground, binaries, length, pool, error) bind(c)
      import
      type(c_ptr), value :: foreground
      real(c_double), intent(in), optional :: binaries(*)
      integer(c_int64_t), value :: length
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_foreground_add_binaries
    end function

    function knell_foreground_add_population(foreground, seed, count, pool, error) bind(c)
      import
      type(c_ptr), value :: foreground
      integer(c_int64_t), value :: seed
      integer(c_int64_t), value :: count
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_foreground_add_population
    end function

    function knell_foreground_finish(foreground, pool, error) bind(c)
      import
      type(c_ptr), value :: foreground
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_foreground_finish
    end function

    function knell_foreground_get_info(foreground, info, error) bind(c)
      import
      type(c_ptr), value :: foreground
      type(knell_foreground_info), intent(inout), optional :: info
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_foreground_get_info
    end function

    function knell_foreground_inject(foreground, observatory, layout, data, length, error) bind(c)
      import
      type(c_ptr), value :: foreground
      type(knell_observatory), intent(in), optional :: observatory
      type(knell_tdi_layout), intent(in), optional :: layout
      real(c_double), intent(inout), optional :: data(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_foreground_inject
    end function

    function knell_training_options_init(options, size, error) bind(c)
      import
      type(knell_training_options), intent(inout), optional :: options
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_training_options_init
    end function

    function knell_trainer_create(parameters, parameters_length, data, data_length, count, &
        options, pool, trainer, error) bind(c)
      import
      real(c_double), intent(in), optional :: parameters(*)
      integer(c_int64_t), value :: parameters_length
      real(c_double), intent(in), optional :: data(*)
      integer(c_int64_t), value :: data_length
      integer(c_int64_t), value :: count
      type(knell_training_options), intent(in), optional :: options
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: trainer
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_trainer_create
    end function

    function knell_mbhb_create_trainer(observatory, layout, priors, dimension, options, pool, &
        trainer, error) bind(c)
      import
      type(knell_observatory), intent(in), optional :: observatory
      type(knell_tdi_layout), intent(in), optional :: layout
      type(knell_prior), intent(in), optional :: priors(*)
      integer(c_int64_t), value :: dimension
      type(knell_training_options), intent(in), optional :: options
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: trainer
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_create_trainer
    end function

    subroutine knell_trainer_free(trainer) bind(c)
      import
      type(c_ptr), value :: trainer
    end subroutine

    function knell_trainer_step(trainer, error) bind(c)
      import
      type(c_ptr), value :: trainer
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_trainer_step
    end function

    function knell_trainer_get_progress(trainer, progress, error) bind(c)
      import
      type(c_ptr), value :: trainer
      type(knell_training_progress), intent(inout), optional :: progress
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_trainer_get_progress
    end function

    function knell_trainer_save(trainer, buffer, capacity, length, error) bind(c)
      import
      type(c_ptr), value :: trainer
      type(*), intent(inout), optional :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout), optional :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_trainer_save
    end function

    function knell_trainer_load(trainer, buffer, length, error) bind(c)
      import
      type(c_ptr), value :: trainer
      type(*), intent(in), optional :: buffer(*)
      integer(c_int64_t), value :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_trainer_load
    end function

    function knell_trainer_create_flow(trainer, flow, error) bind(c)
      import
      type(c_ptr), value :: trainer
      type(c_ptr), intent(out) :: flow
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_trainer_create_flow
    end function

    subroutine knell_flow_free(flow) bind(c)
      import
      type(c_ptr), value :: flow
    end subroutine

    function knell_flow_save(flow, buffer, capacity, length, error) bind(c)
      import
      type(c_ptr), value :: flow
      type(*), intent(inout), optional :: buffer(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout), optional :: length
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_flow_save
    end function

    function knell_flow_load(buffer, length, flow, error) bind(c)
      import
      type(*), intent(in), optional :: buffer(*)
      integer(c_int64_t), value :: length
      type(c_ptr), intent(out) :: flow
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_flow_load
    end function

    function knell_flow_set_name(flow, name, error) bind(c)
      import
      type(c_ptr), value :: flow
      character(kind=c_char), intent(in), optional :: name(*)
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_flow_set_name
    end function

    function knell_flow_get_shape(flow, parameter_count, data_count, error) bind(c)
      import
      type(c_ptr), value :: flow
      integer(c_int64_t), intent(inout), optional :: parameter_count
      integer(c_int64_t), intent(inout), optional :: data_count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_flow_get_shape
    end function

    function knell_flow_draw(flow, data, data_length, seed, draws, draws_length, pool, error) &
        bind(c)
      import
      type(c_ptr), value :: flow
      real(c_double), intent(in), optional :: data(*)
      integer(c_int64_t), value :: data_length
      integer(c_int64_t), value :: seed
      real(c_double), intent(inout), optional :: draws(*)
      integer(c_int64_t), value :: draws_length
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_flow_draw
    end function

    function knell_flow_evaluate(flow, data, data_length, points, points_length, log_density, &
        count, pool, error) bind(c)
      import
      type(c_ptr), value :: flow
      real(c_double), intent(in), optional :: data(*)
      integer(c_int64_t), value :: data_length
      real(c_double), intent(in), optional :: points(*)
      integer(c_int64_t), value :: points_length
      real(c_double), intent(inout), optional :: log_density(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_flow_evaluate
    end function

    function knell_table_get(table, values, row_count, column_count, error) bind(c)
      import
      type(c_ptr), value :: table
      type(c_ptr), intent(out) :: values
      integer(c_int64_t), intent(inout), optional :: row_count
      integer(c_int64_t), intent(inout), optional :: column_count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_table_get
    end function

    subroutine knell_table_free(table) bind(c)
      import
      type(c_ptr), value :: table
    end subroutine

    function knell_foreground_add_file(foreground, path, pool, error) bind(c)
      import
      type(c_ptr), value :: foreground
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_foreground_add_file
    end function

    function knell_case_read(path, analysis, error) bind(c)
      import
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), intent(out) :: analysis
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_case_read
    end function

    subroutine knell_case_free(analysis) bind(c)
      import
      type(c_ptr), value :: analysis
    end subroutine

    function knell_case_get_advisories(analysis, text, error) bind(c)
      import
      type(c_ptr), value :: analysis
      type(c_ptr), intent(out) :: text
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_case_get_advisories
    end function

    function knell_case_get_column_names(analysis, text, error) bind(c)
      import
      type(c_ptr), value :: analysis
      type(c_ptr), intent(out) :: text
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_case_get_column_names
    end function

    function knell_case_read_points(analysis, path, points, error) bind(c)
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), intent(out) :: points
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_case_read_points
    end function

    function knell_case_evaluate(analysis, points, points_length, log_likelihood_ratio, count, &
        pool, error) bind(c)
      import
      type(c_ptr), value :: analysis
      real(c_double), intent(in), optional :: points(*)
      integer(c_int64_t), value :: points_length
      real(c_double), intent(inout), optional :: log_likelihood_ratio(*)
      integer(c_int64_t), value :: count
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_case_evaluate
    end function

    function knell_case_read_signal(analysis, path, signal, error) bind(c)
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), intent(out) :: signal
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_case_read_signal
    end function

    function knell_case_get_sampler_options(analysis, options, error) bind(c)
      import
      type(c_ptr), value :: analysis
      type(knell_sampler_options), intent(inout), optional :: options
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_case_get_sampler_options
    end function

    function knell_case_create_sampler(analysis, options, pool, sampler, error) bind(c)
      import
      type(c_ptr), value :: analysis
      type(knell_sampler_options), intent(in), optional :: options
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: sampler
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_case_create_sampler
    end function

    function knell_checkpoint_write(sampler, path, error) bind(c)
      import
      type(c_ptr), value :: sampler
      character(kind=c_char), intent(in), optional :: path(*)
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_checkpoint_write
    end function

    function knell_checkpoint_read(sampler, path, found, error) bind(c)
      import
      type(c_ptr), value :: sampler
      character(kind=c_char), intent(in), optional :: path(*)
      integer(c_int64_t), intent(inout), optional :: found
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_checkpoint_read
    end function

    function knell_case_create_trainer(analysis, options, pool, trainer, error) bind(c)
      import
      type(c_ptr), value :: analysis
      type(knell_training_options), intent(in), optional :: options
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: trainer
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_case_create_trainer
    end function

    function knell_trainer_write(trainer, path, error) bind(c)
      import
      type(c_ptr), value :: trainer
      character(kind=c_char), intent(in), optional :: path(*)
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_trainer_write
    end function

    function knell_trainer_read(trainer, path, found, error) bind(c)
      import
      type(c_ptr), value :: trainer
      character(kind=c_char), intent(in), optional :: path(*)
      integer(c_int64_t), intent(inout), optional :: found
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_trainer_read
    end function

    function knell_flow_read(path, flow, error) bind(c)
      import
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), intent(out) :: flow
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_flow_read
    end function

    function knell_flow_check_path(path, error) bind(c)
      import
      character(kind=c_char), intent(in), optional :: path(*)
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_flow_check_path
    end function

    function knell_flow_write(flow, path, error) bind(c)
      import
      type(c_ptr), value :: flow
      character(kind=c_char), intent(in), optional :: path(*)
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_flow_write
    end function

    function knell_result_check_path(path, error) bind(c)
      import
      character(kind=c_char), intent(in), optional :: path(*)
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_result_check_path
    end function

    function knell_result_create(analysis, sampler, sampling_time_s, pool, result, error) bind(c)
      import
      type(c_ptr), value :: analysis
      type(c_ptr), value :: sampler
      real(c_double), value :: sampling_time_s
      type(c_ptr), value :: pool
      type(c_ptr), intent(out) :: result
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_result_create
    end function

    subroutine knell_result_free(result) bind(c)
      import
      type(c_ptr), value :: result
    end subroutine

    function knell_result_compare(result, signal, fitting_factor, error) bind(c)
      import
      type(c_ptr), value :: result
      type(c_ptr), value :: signal
      real(c_double), intent(inout), optional :: fitting_factor
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_result_compare
    end function

    function knell_result_describe(result, text, error) bind(c)
      import
      type(c_ptr), value :: result
      type(c_ptr), intent(out) :: text
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_result_describe
    end function

    function knell_result_write(result, path, pool, error) bind(c)
      import
      type(c_ptr), value :: result
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), value :: pool
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_result_write
    end function

    function knell_simulation_options_init(options, size, error) bind(c)
      import
      type(knell_simulation_options), intent(inout), optional :: options
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_simulation_options_init
    end function

    function knell_simulation_write(options, binary, folder, report, capacity, error) bind(c)
      import
      type(knell_simulation_options), intent(in), optional :: options
      type(knell_binary), intent(in), optional :: binary
      character(kind=c_char), intent(in), optional :: folder(*)
      character(kind=c_char), intent(inout), optional :: report(*)
      integer(c_int64_t), value :: capacity
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_simulation_write
    end function

    function knell_mbhb_simulation_options_init(options, size, error) bind(c)
      import
      type(knell_mbhb_simulation_options), intent(inout), optional :: options
      integer(c_int64_t), value :: size
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_simulation_options_init
    end function

    function knell_mbhb_simulation_write(options, observatory, layout, folder, report, capacity, &
        error) bind(c)
      import
      type(knell_mbhb_simulation_options), intent(in), optional :: options
      type(knell_observatory), intent(in), optional :: observatory
      type(knell_tdi_layout), intent(in), optional :: layout
      character(kind=c_char), intent(in), optional :: folder(*)
      character(kind=c_char), intent(inout), optional :: report(*)
      integer(c_int64_t), value :: capacity
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_mbhb_simulation_write
    end function

    function knell_study_read(path, input_folder, study, error) bind(c)
      import
      character(kind=c_char), intent(in), optional :: path(*)
      character(kind=c_char), intent(in), optional :: input_folder(*)
      type(c_ptr), intent(out) :: study
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_study_read
    end function

    subroutine knell_study_free(study) bind(c)
      import
      type(c_ptr), value :: study
    end subroutine

    function knell_study_get_info(study, fit_count, fingerprint, error) bind(c)
      import
      type(c_ptr), value :: study
      integer(c_int64_t), intent(inout), optional :: fit_count
      integer(c_int64_t), intent(inout), optional :: fingerprint
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_study_get_info
    end function

    function knell_study_run_fit(study, fit, record, capacity, error) bind(c)
      import
      type(c_ptr), value :: study
      integer(c_int64_t), value :: fit
      character(kind=c_char), intent(inout), optional :: record(*)
      integer(c_int64_t), value :: capacity
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_study_run_fit
    end function

    function knell_journal_open(study, folder, shard, shard_count, journal, error) bind(c)
      import
      type(c_ptr), value :: study
      character(kind=c_char), intent(in), optional :: folder(*)
      integer(c_int64_t), value :: shard
      integer(c_int64_t), value :: shard_count
      type(c_ptr), intent(out) :: journal
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_journal_open
    end function

    subroutine knell_journal_free(journal) bind(c)
      import
      type(c_ptr), value :: journal
    end subroutine

    function knell_journal_take(journal, fit, error) bind(c)
      import
      type(c_ptr), value :: journal
      integer(c_int64_t), intent(inout), optional :: fit
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_journal_take
    end function

    function knell_journal_add(journal, record, error) bind(c)
      import
      type(c_ptr), value :: journal
      character(kind=c_char), intent(in), optional :: record(*)
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_journal_add
    end function

    function knell_journal_get_progress(journal, done_count, fit_count, error) bind(c)
      import
      type(c_ptr), value :: journal
      integer(c_int64_t), intent(inout), optional :: done_count
      integer(c_int64_t), intent(inout), optional :: fit_count
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_journal_get_progress
    end function

    function knell_study_collect(study, folder, allow_missing, missing_count, used_count, report, &
        capacity, error) bind(c)
      import
      type(c_ptr), value :: study
      character(kind=c_char), intent(in), optional :: folder(*)
      integer(c_int64_t), value :: allow_missing
      integer(c_int64_t), intent(inout), optional :: missing_count
      integer(c_int64_t), intent(inout), optional :: used_count
      character(kind=c_char), intent(inout), optional :: report(*)
      integer(c_int64_t), value :: capacity
      type(knell_error), intent(inout), optional :: error
      integer(c_int32_t) :: knell_study_collect
    end function

  end interface

  interface knell_sampler_options
    module procedure new_knell_sampler_options
  end interface
  private :: new_knell_sampler_options

  interface knell_network_options
    module procedure new_knell_network_options
  end interface
  private :: new_knell_network_options

  interface knell_injection
    module procedure new_knell_injection
  end interface
  private :: new_knell_injection

  interface knell_binary
    module procedure new_knell_binary
  end interface
  private :: new_knell_binary

  interface knell_inspiral_options
    module procedure new_knell_inspiral_options
  end interface
  private :: new_knell_inspiral_options

  interface knell_observatory
    module procedure new_knell_observatory
  end interface
  private :: new_knell_observatory

  interface knell_tdi_layout
    module procedure new_knell_tdi_layout
  end interface
  private :: new_knell_tdi_layout

  interface knell_foreground_options
    module procedure new_knell_foreground_options
  end interface
  private :: new_knell_foreground_options

  interface knell_training_options
    module procedure new_knell_training_options
  end interface
  private :: new_knell_training_options

contains

  function new_knell_sampler_options(seed, method, particles, effective_draws, &
        max_likelihood_calls) result(made)
    integer, intent(in), optional :: seed
    integer, intent(in), optional :: method
    integer, intent(in), optional :: particles
    integer, intent(in), optional :: effective_draws
    integer, intent(in), optional :: max_likelihood_calls
    type(knell_sampler_options) :: made
    if (knell_sampler_options_init(made, c_sizeof(made)) /= KNELL_OK) &
      error stop "libknell is older than the module"
    if (present(seed)) made%seed = seed
    if (present(method)) made%method = method
    if (present(particles)) made%particles = particles
    if (present(effective_draws)) made%effective_draws = effective_draws
    if (present(max_likelihood_calls)) made%max_likelihood_calls = max_likelihood_calls
  end function

  function new_knell_network_options(geocent_time_s, ra_rad, dec_rad, psi_rad, duration_s, &
        sample_rate_hz, minimum_frequency_hz, maximum_frequency_hz, window, roll_off_s) &
        result(made)
    real(c_double), intent(in), optional :: geocent_time_s
    real(c_double), intent(in), optional :: ra_rad
    real(c_double), intent(in), optional :: dec_rad
    real(c_double), intent(in), optional :: psi_rad
    real(c_double), intent(in), optional :: duration_s
    real(c_double), intent(in), optional :: sample_rate_hz
    real(c_double), intent(in), optional :: minimum_frequency_hz
    real(c_double), intent(in), optional :: maximum_frequency_hz
    integer, intent(in), optional :: window
    real(c_double), intent(in), optional :: roll_off_s
    type(knell_network_options) :: made
    if (knell_network_options_init(made, c_sizeof(made)) /= KNELL_OK) &
      error stop "libknell is older than the module"
    if (present(geocent_time_s)) made%geocent_time_s = geocent_time_s
    if (present(ra_rad)) made%ra_rad = ra_rad
    if (present(dec_rad)) made%dec_rad = dec_rad
    if (present(psi_rad)) made%psi_rad = psi_rad
    if (present(duration_s)) made%duration_s = duration_s
    if (present(sample_rate_hz)) made%sample_rate_hz = sample_rate_hz
    if (present(minimum_frequency_hz)) made%minimum_frequency_hz = minimum_frequency_hz
    if (present(maximum_frequency_hz)) made%maximum_frequency_hz = maximum_frequency_hz
    if (present(window)) made%window = window
    if (present(roll_off_s)) made%roll_off_s = roll_off_s
  end function

  function new_knell_injection(snr, scale, add_noise, seed) result(made)
    real(c_double), intent(in), optional :: snr
    real(c_double), intent(in), optional :: scale
    integer, intent(in), optional :: add_noise
    integer, intent(in), optional :: seed
    type(knell_injection) :: made
    if (knell_injection_init(made, c_sizeof(made)) /= KNELL_OK) &
      error stop "libknell is older than the module"
    if (present(snr)) made%snr = snr
    if (present(scale)) made%scale = scale
    if (present(add_noise)) made%add_noise = add_noise
    if (present(seed)) made%seed = seed
  end function

  function new_knell_binary(chirp_mass_msun, lambda_tilde, mass_1_msun, mass_2_msun, lambda_1, &
        lambda_2, radius_km, spectral_type) result(made)
    real(c_double), intent(in), optional :: chirp_mass_msun
    real(c_double), intent(in), optional :: lambda_tilde
    real(c_double), intent(in), optional :: mass_1_msun
    real(c_double), intent(in), optional :: mass_2_msun
    real(c_double), intent(in), optional :: lambda_1
    real(c_double), intent(in), optional :: lambda_2
    real(c_double), intent(in), optional :: radius_km
    integer, intent(in), optional :: spectral_type
    type(knell_binary) :: made
    if (knell_binary_init(made, c_sizeof(made)) /= KNELL_OK) &
      error stop "libknell is older than the module"
    if (present(chirp_mass_msun)) made%chirp_mass_msun = chirp_mass_msun
    if (present(lambda_tilde)) made%lambda_tilde = lambda_tilde
    if (present(mass_1_msun)) made%mass_1_msun = mass_1_msun
    if (present(mass_2_msun)) made%mass_2_msun = mass_2_msun
    if (present(lambda_1)) made%lambda_1 = lambda_1
    if (present(lambda_2)) made%lambda_2 = lambda_2
    if (present(radius_km)) made%radius_km = radius_km
    if (present(spectral_type)) made%spectral_type = spectral_type
  end function

  function new_knell_inspiral_options(preset, truncate_sigma, radius_km, spectral_type) &
        result(made)
    integer, intent(in), optional :: preset
    real(c_double), intent(in), optional :: truncate_sigma
    real(c_double), intent(in), optional :: radius_km
    integer, intent(in), optional :: spectral_type
    type(knell_inspiral_options) :: made
    if (knell_inspiral_options_init(made, c_sizeof(made)) /= KNELL_OK) &
      error stop "libknell is older than the module"
    if (present(preset)) made%preset = preset
    if (present(truncate_sigma)) made%truncate_sigma = truncate_sigma
    if (present(radius_km)) made%radius_km = radius_km
    if (present(spectral_type)) made%spectral_type = spectral_type
  end function

  function new_knell_observatory(orbit_phase_rad, rotation_phase_rad, tdi_generation, geometry, &
        reference_time_s, confusion_years, noise_length) result(made)
    real(c_double), intent(in), optional :: orbit_phase_rad
    real(c_double), intent(in), optional :: rotation_phase_rad
    integer, intent(in), optional :: tdi_generation
    integer, intent(in), optional :: geometry
    real(c_double), intent(in), optional :: reference_time_s
    real(c_double), intent(in), optional :: confusion_years
    integer, intent(in), optional :: noise_length
    type(knell_observatory) :: made
    if (knell_observatory_init(made, c_sizeof(made)) /= KNELL_OK) &
      error stop "libknell is older than the module"
    if (present(orbit_phase_rad)) made%orbit_phase_rad = orbit_phase_rad
    if (present(rotation_phase_rad)) made%rotation_phase_rad = rotation_phase_rad
    if (present(tdi_generation)) made%tdi_generation = tdi_generation
    if (present(geometry)) made%geometry = geometry
    if (present(reference_time_s)) made%reference_time_s = reference_time_s
    if (present(confusion_years)) made%confusion_years = confusion_years
    if (present(noise_length)) made%noise_length = noise_length
  end function

  function new_knell_tdi_layout(domain, channel_count, first_bin, step_s, start_time_s, &
        duration_s, time_origin_s, minimum_frequency_hz, maximum_frequency_hz) result(made)
    integer, intent(in), optional :: domain
    integer, intent(in), optional :: channel_count
    integer, intent(in), optional :: first_bin
    real(c_double), intent(in), optional :: step_s
    real(c_double), intent(in), optional :: start_time_s
    real(c_double), intent(in), optional :: duration_s
    real(c_double), intent(in), optional :: time_origin_s
    real(c_double), intent(in), optional :: minimum_frequency_hz
    real(c_double), intent(in), optional :: maximum_frequency_hz
    type(knell_tdi_layout) :: made
    if (knell_tdi_layout_init(made, c_sizeof(made)) /= KNELL_OK) &
      error stop "libknell is older than the module"
    if (present(domain)) made%domain = domain
    if (present(channel_count)) made%channel_count = channel_count
    if (present(first_bin)) made%first_bin = first_bin
    if (present(step_s)) made%step_s = step_s
    if (present(start_time_s)) made%start_time_s = start_time_s
    if (present(duration_s)) made%duration_s = duration_s
    if (present(time_origin_s)) made%time_origin_s = time_origin_s
    if (present(minimum_frequency_hz)) made%minimum_frequency_hz = minimum_frequency_hz
    if (present(maximum_frequency_hz)) made%maximum_frequency_hz = maximum_frequency_hz
  end function

  function new_knell_foreground_options(start_time_s, duration_s, mission_years, snr_threshold) &
        result(made)
    real(c_double), intent(in), optional :: start_time_s
    real(c_double), intent(in), optional :: duration_s
    real(c_double), intent(in), optional :: mission_years
    real(c_double), intent(in), optional :: snr_threshold
    type(knell_foreground_options) :: made
    if (knell_foreground_options_init(made, c_sizeof(made)) /= KNELL_OK) &
      error stop "libknell is older than the module"
    if (present(start_time_s)) made%start_time_s = start_time_s
    if (present(duration_s)) made%duration_s = duration_s
    if (present(mission_years)) made%mission_years = mission_years
    if (present(snr_threshold)) made%snr_threshold = snr_threshold
  end function

  function new_knell_training_options(seed, path, rounds, batch_size, learning_rate, &
        embedding_width, embedding_blocks, width, blocks) result(made)
    integer, intent(in), optional :: seed
    integer, intent(in), optional :: path
    integer, intent(in), optional :: rounds
    integer, intent(in), optional :: batch_size
    real(c_double), intent(in), optional :: learning_rate
    integer, intent(in), optional :: embedding_width
    integer, intent(in), optional :: embedding_blocks
    integer, intent(in), optional :: width
    integer, intent(in), optional :: blocks
    type(knell_training_options) :: made
    if (knell_training_options_init(made, c_sizeof(made)) /= KNELL_OK) &
      error stop "libknell is older than the module"
    if (present(seed)) made%seed = seed
    if (present(path)) made%path = path
    if (present(rounds)) made%rounds = rounds
    if (present(batch_size)) made%batch_size = batch_size
    if (present(learning_rate)) made%learning_rate = learning_rate
    if (present(embedding_width)) made%embedding_width = embedding_width
    if (present(embedding_blocks)) made%embedding_blocks = embedding_blocks
    if (present(width)) made%width = width
    if (present(blocks)) made%blocks = blocks
  end function

end module
