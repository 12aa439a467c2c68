# Written from knell.h by `./dev generate`. The module defines `libknell` and `libknell_io`.

"A mutable C struct. `ccall` takes one as it is where it wants a pointer."
abstract type CStruct end

Base.unsafe_convert(::Type{Ptr{T}}, value::T) where {T<:CStruct} =
    Ptr{T}(pointer_from_objref(value))

const KNELL_VERSION = 100
const KNELL_MESSAGE_SIZE = 2048
const KNELL_TRACE_COLUMN_COUNT = 6
const KNELL_TRACE_MAX_ROWS = 256
const KNELL_NOISE_MAX_ROWS = 32769
const KNELL_PARAMETERS_PER_OSCILLATOR = 5
const KNELL_INSPIRAL_COLUMN_COUNT = 5
const KNELL_TYPE_SHARE_COUNT = 4
const KNELL_MBHB_DIMENSION = 11
const KNELL_SKY_MODE_COUNT = 8
const KNELL_SKY_MAP_COLUMN_COUNT = 4
const KNELL_GALAXY_DIMENSION = 8
const KNELL_GALAXY_SIZE = 30000000
const KNELL_OK = 0
const KNELL_INVALID_INPUT = 1
const KNELL_INVALID_LIKELIHOOD = 2
const KNELL_WRONG_STATE = 3
const KNELL_CANCELLED = 4
const KNELL_NOT_CONVERGED = 5
const KNELL_OUT_OF_MEMORY = 6
const KNELL_SYSTEM_ERROR = 7
const KNELL_INTERNAL_ERROR = 8
const KNELL_PRIOR_UNIFORM = 0
const KNELL_PRIOR_PERIODIC = 1
const KNELL_PRIOR_LOG_UNIFORM = 2
const KNELL_PRIOR_NORMAL = 3
const KNELL_PRIOR_FIXED = 4
const KNELL_PRIOR_SINE = 5
const KNELL_PRIOR_COSINE = 6
const KNELL_METHOD_DEFAULT = 0
const KNELL_METHOD_FLOW = 1
const KNELL_METHOD_FLOW_ONLY = 2
const KNELL_PHASE_PRIOR = 0
const KNELL_PHASE_ANNEALING = 1
const KNELL_PHASE_POSTERIOR = 2
const KNELL_PHASE_FINISHED = 3
const KNELL_VERDICT_CONVERGED = 0
const KNELL_VERDICT_CALL_LIMIT = 1
const KNELL_VERDICT_EVIDENCE_DISAGREES = 2
const KNELL_VERDICT_APPROXIMATE = 3
const KNELL_VERDICT_FLOW_FAILED = 4
const KNELL_WINDOW_TUKEY = 0
const KNELL_WINDOW_NONE = 1
const KNELL_GATE_AUTO = 0
const KNELL_GATE_ON = 1
const KNELL_GATE_OFF = 2
const KNELL_SPECTRAL_TYPE_DERIVE = -1
const KNELL_SPECTRAL_TYPE_I = 0
const KNELL_SPECTRAL_TYPE_IB = 1
const KNELL_SPECTRAL_TYPE_II = 2
const KNELL_SPECTRAL_TYPE_III = 3
const KNELL_OSCILLATOR_PEAK = 0
const KNELL_OSCILLATOR_SPIRAL = 1
const KNELL_OSCILLATOR_2M0 = 2
const KNELL_OSCILLATOR_HIGH = 3
const KNELL_PRESET_DEFAULT = 0
const KNELL_PRESET_PAPER = 1
const KNELL_HYPOTHESIS_SUBSET = 0
const KNELL_HYPOTHESIS_COUNT = 1
const KNELL_HYPOTHESIS_OSCILLATOR = 2
const KNELL_BASIS_LIMIT = 0
const KNELL_BASIS_DRAWS = 1
const KNELL_BASIS_FIT = 2
const KNELL_BASIS_EXACT = 3
const KNELL_BASIS_UNCONVERGED = 4
const KNELL_BASIS_CONFLICT = 5
const KNELL_BASIS_SUM = 6
const KNELL_GEOMETRY_DEFAULT = 0
const KNELL_GEOMETRY_BARYCENTRE = 1
const KNELL_GEOMETRY_ARRIVAL = 2
const KNELL_DOMAIN_FREQUENCY = 0
const KNELL_DOMAIN_TIME = 1
const KNELL_FRAME_BARYCENTRE = 0
const KNELL_FRAME_DETECTOR = 1
const KNELL_PATH_TRIG = 0
const KNELL_PATH_LINEAR = 1
const KNELL_RECORD_SIZE = 65536

struct knell_pool end
struct knell_flow end
struct knell_sampler end
struct knell_network end
struct knell_postmerger end
struct knell_inspiral end
struct knell_mbhb end
struct knell_foreground end
struct knell_trainer end
struct knell_table end
struct knell_case end
struct knell_result end
struct knell_study end
struct knell_journal end

mutable struct knell_error <: CStruct
    message::NTuple{KNELL_MESSAGE_SIZE,UInt8}
    knell_error() = new()
end

struct knell_prior
    kind::Int64
    minimum::Float64
    maximum::Float64
    mean::Float64
    sigma::Float64
end

mutable struct knell_sampler_options <: CStruct
    size::Int64
    seed::UInt64
    method::Int64
    particles::Int64
    effective_draws::Int64
    max_likelihood_calls::Int64
    flow::Ptr{knell_flow}
    knell_sampler_options() = new()
end

mutable struct knell_progress <: CStruct
    phase::Int64
    likelihood_calls::Int64
    inverse_temperature::Float64
    effective_draws::Float64
    fraction_done::Float64
    knell_progress() = new()
end

mutable struct knell_summary <: CStruct
    verdict::Int64
    draw_count::Int64
    column_count::Int64
    generations::Int64
    likelihood_calls::Int64
    log_evidence::Float64
    log_evidence_error::Float64
    annealing_log_evidence::Float64
    effective_draws::Float64
    jump_acceptance::Float64
    knell_summary() = new()
end

mutable struct knell_response <: CStruct
    f_plus::Float64
    f_cross::Float64
    delay_s::Float64
    knell_response() = new()
end

mutable struct knell_network_options <: CStruct
    size::Int64
    geocent_time_s::Float64
    ra_rad::Float64
    dec_rad::Float64
    psi_rad::Float64
    duration_s::Float64
    sample_rate_hz::Float64
    minimum_frequency_hz::Float64
    maximum_frequency_hz::Float64
    window::Int64
    roll_off_s::Float64
    knell_network_options() = new()
end

mutable struct knell_band <: CStruct
    sample_count::Int64
    first_bin::Int64
    bin_count::Int64
    knell_band() = new()
end

mutable struct knell_injection <: CStruct
    size::Int64
    snr::Float64
    scale::Float64
    add_noise::Int64
    seed::UInt64
    knell_injection() = new()
end

mutable struct knell_binary <: CStruct
    size::Int64
    chirp_mass_msun::Float64
    lambda_tilde::Float64
    mass_1_msun::Float64
    mass_2_msun::Float64
    lambda_1::Float64
    lambda_2::Float64
    radius_km::Float64
    spectral_type::Int64
    knell_binary() = new()
end

mutable struct knell_prediction <: CStruct
    chirp_mass_msun::Float64
    lambda_tilde::Float64
    radius_km::Float64
    spectral_type::Int64
    f_peak_hz::Float64
    f_spiral_hz::Float64
    f_2m0_hz::Float64
    chirp_mass_outside_calibration::Int64
    lambda_tilde_outside_calibration::Int64
    prompt_collapse_likely::Int64
    knell_prediction() = new()
end

mutable struct knell_gate <: CStruct
    is_applied::Int64
    time_s::Float64
    inspiral_snr::Float64
    degrees_of_freedom::Float64
    knell_gate() = new()
end

mutable struct knell_hypothesis <: CStruct
    log_bayes_factor::Float64
    log_bayes_factor_error::Float64
    log_bayes_factor_limit::Float64
    probability::Float64
    probability_error::Float64
    detectable_probability::Float64
    basis::Int64
    knell_hypothesis() = new()
end

mutable struct knell_inspiral_options <: CStruct
    size::Int64
    preset::Int64
    truncate_sigma::Float64
    radius_km::Float64
    spectral_type::Int64
    knell_inspiral_options() = new()
end

mutable struct knell_inspiral_info <: CStruct
    share_left_out::Float64
    chirp_mass_msun::Float64
    lambda_tilde::Float64
    redshift::Float64
    f_peak_hz::Float64
    f_spiral_hz::Float64
    f_2m0_hz::Float64
    type_shares::NTuple{KNELL_TYPE_SHARE_COUNT,Float64}
    share_outside_calibration::Float64
    share_likely_to_collapse::Float64
    knell_inspiral_info() = new()
end

mutable struct knell_observatory <: CStruct
    size::Int64
    mission::Cstring
    orbit_phase_rad::Float64
    rotation_phase_rad::Float64
    tdi_generation::Int64
    geometry::Int64
    reference_time_s::Float64
    confusion_years::Float64
    noise_frequency_hz::Ptr{Float64}
    noise_psd_per_hz::Ptr{Float64}
    noise_length::Int64
    knell_observatory() = new()
end

mutable struct knell_tdi_layout <: CStruct
    size::Int64
    domain::Int64
    channel_count::Int64
    first_bin::Int64
    step_s::Float64
    start_time_s::Float64
    duration_s::Float64
    time_origin_s::Float64
    minimum_frequency_hz::Float64
    maximum_frequency_hz::Float64
    knell_tdi_layout() = new()
end

mutable struct knell_sky <: CStruct
    mode_weights::NTuple{KNELL_SKY_MODE_COUNT,Float64}
    area_deg2::Float64
    knell_sky() = new()
end

mutable struct knell_mbhb_info <: CStruct
    start_time_s::Float64
    duration_s::Float64
    minimum_frequency_hz::Float64
    maximum_frequency_hz::Float64
    bin_count::Int64
    masked_bin_count::Int64
    log_noise_evidence::Float64
    expected_noise_power::Float64
    node_count::Int64
    error::Float64
    knell_mbhb_info() = new()
end

mutable struct knell_mbhb_diagnostics <: CStruct
    search_snr::Float64
    node_count::Int64
    fast_likelihood_error::Float64
    started_from_flow::Int64
    knell_mbhb_diagnostics() = new()
end

mutable struct knell_foreground_options <: CStruct
    size::Int64
    start_time_s::Float64
    duration_s::Float64
    mission_years::Float64
    snr_threshold::Float64
    knell_foreground_options() = new()
end

mutable struct knell_foreground_info <: CStruct
    binary_count::Int64
    resolved_count::Int64
    highest_frequency_hz::Float64
    knell_foreground_info() = new()
end

mutable struct knell_training_options <: CStruct
    size::Int64
    seed::UInt64
    path::Int64
    rounds::Int64
    batch_size::Int64
    learning_rate::Float64
    embedding_width::Int64
    embedding_blocks::Int64
    width::Int64
    blocks::Int64
    knell_training_options() = new()
end

mutable struct knell_training_progress <: CStruct
    rounds_done::Int64
    rounds::Int64
    examples::Int64
    training_loss::Float64
    validation_loss::Float64
    best_validation_loss::Float64
    knell_training_progress() = new()
end

mutable struct knell_simulation_options <: CStruct
    size::Int64
    waveform_path::Cstring
    waveform_format::Cstring
    total_mass_msun::Float64
    oscillators::Cstring
    parameters::Cstring
    snr::Float64
    distance_mpc::Float64
    detectors::Cstring
    noise::Cstring
    psd_path::Cstring
    asd_path::Cstring
    add_noise::Int64
    seed::UInt64
    geocent_time_s::Float64
    ra_rad::Float64
    dec_rad::Float64
    psi_rad::Float64
    duration_s::Float64
    sample_rate_hz::Float64
    minimum_frequency_hz::Float64
    maximum_frequency_hz::Float64
    overwrite::Int64
    knell_simulation_options() = new()
end

mutable struct knell_mbhb_simulation_options <: CStruct
    size::Int64
    parameters::Cstring
    draw::Int64
    snr::Float64
    psd_path::Cstring
    asd_path::Cstring
    add_noise::Int64
    seed::UInt64
    overwrite::Int64
    foreground::Cstring
    population_size::Int64
    knell_mbhb_simulation_options() = new()
end

knell_version_get(version, text, error) =
    @ccall libknell.knell_version_get(
        version::Ptr{Int64},
        text::Ptr{Cstring},
        error::Ptr{knell_error},
    )::Int32

knell_selftest_run(thread_count, report, capacity, error) =
    @ccall libknell.knell_selftest_run(
        thread_count::Int64,
        report::Ptr{UInt8},
        capacity::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_pool_create(thread_count, pool, error) =
    @ccall libknell.knell_pool_create(
        thread_count::Int64,
        pool::Ptr{Ptr{knell_pool}},
        error::Ptr{knell_error},
    )::Int32

knell_pool_free(pool) =
    @ccall libknell.knell_pool_free(
        pool::Ptr{knell_pool},
    )::Cvoid

knell_pool_run(pool, count, task, context, error) =
    @ccall libknell.knell_pool_run(
        pool::Ptr{knell_pool},
        count::Int64,
        task::Ptr{Cvoid},
        context::Ptr{Cvoid},
        error::Ptr{knell_error},
    )::Int32

knell_workspace_begin(buffer, capacity, error) =
    @ccall libknell.knell_workspace_begin(
        buffer::Ptr{Cvoid},
        capacity::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_workspace_end(peak_bytes, error) =
    @ccall libknell.knell_workspace_end(
        peak_bytes::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_prior_evaluate(priors, dimension, points, points_length, log_density, count, error) =
    @ccall libknell.knell_prior_evaluate(
        priors::Ptr{knell_prior},
        dimension::Int64,
        points::Ptr{Float64},
        points_length::Int64,
        log_density::Ptr{Float64},
        count::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_sampler_options_init(options, size, error) =
    @ccall libknell.knell_sampler_options_init(
        options::Ptr{knell_sampler_options},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_sampler_create(priors, dimension, options, data, data_length, pool, sampler, error) =
    @ccall libknell.knell_sampler_create(
        priors::Ptr{knell_prior},
        dimension::Int64,
        options::Ptr{knell_sampler_options},
        data::Ptr{Cvoid},
        data_length::Int64,
        pool::Ptr{knell_pool},
        sampler::Ptr{Ptr{knell_sampler}},
        error::Ptr{knell_error},
    )::Int32

knell_sampler_free(sampler) =
    @ccall libknell.knell_sampler_free(
        sampler::Ptr{knell_sampler},
    )::Cvoid

knell_sampler_get_options(sampler, options, error) =
    @ccall libknell.knell_sampler_get_options(
        sampler::Ptr{knell_sampler},
        options::Ptr{knell_sampler_options},
        error::Ptr{knell_error},
    )::Int32

knell_sampler_ask(sampler, points, capacity, count, error) =
    @ccall libknell.knell_sampler_ask(
        sampler::Ptr{knell_sampler},
        points::Ptr{Float64},
        capacity::Int64,
        count::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_sampler_tell(sampler, log_likelihood, count, error) =
    @ccall libknell.knell_sampler_tell(
        sampler::Ptr{knell_sampler},
        log_likelihood::Ptr{Float64},
        count::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_sampler_step(sampler, error) =
    @ccall libknell.knell_sampler_step(
        sampler::Ptr{knell_sampler},
        error::Ptr{knell_error},
    )::Int32

knell_sampler_run(sampler, likelihood, on_progress, context, error) =
    @ccall libknell.knell_sampler_run(
        sampler::Ptr{knell_sampler},
        likelihood::Ptr{Cvoid},
        on_progress::Ptr{Cvoid},
        context::Ptr{Cvoid},
        error::Ptr{knell_error},
    )::Int32

knell_sampler_get_progress(sampler, progress, error) =
    @ccall libknell.knell_sampler_get_progress(
        sampler::Ptr{knell_sampler},
        progress::Ptr{knell_progress},
        error::Ptr{knell_error},
    )::Int32

knell_sampler_get_trace(sampler, steps, capacity, count, error) =
    @ccall libknell.knell_sampler_get_trace(
        sampler::Ptr{knell_sampler},
        steps::Ptr{Float64},
        capacity::Int64,
        count::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_sampler_get_summary(sampler, summary, error) =
    @ccall libknell.knell_sampler_get_summary(
        sampler::Ptr{knell_sampler},
        summary::Ptr{knell_summary},
        error::Ptr{knell_error},
    )::Int32

knell_sampler_get_draws(sampler, draws, length, error) =
    @ccall libknell.knell_sampler_get_draws(
        sampler::Ptr{knell_sampler},
        draws::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_sampler_save(sampler, buffer, capacity, length, error) =
    @ccall libknell.knell_sampler_save(
        sampler::Ptr{knell_sampler},
        buffer::Ptr{Cvoid},
        capacity::Int64,
        length::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_sampler_load(sampler, buffer, length, error) =
    @ccall libknell.knell_sampler_load(
        sampler::Ptr{knell_sampler},
        buffer::Ptr{Cvoid},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_detector_get_response(detector, ra_rad, dec_rad, psi_rad, gps_time_s, response, error) =
    @ccall libknell.knell_detector_get_response(
        detector::Cstring,
        ra_rad::Float64,
        dec_rad::Float64,
        psi_rad::Float64,
        gps_time_s::Float64,
        response::Ptr{knell_response},
        error::Ptr{knell_error},
    )::Int32

knell_detector_get_noise(detector, curve, error) =
    @ccall libknell.knell_detector_get_noise(
        detector::Cstring,
        curve::Ptr{Cstring},
        error::Ptr{knell_error},
    )::Int32

knell_noise_get_curve(curve, frequency_hz, psd_per_hz, length, error) =
    @ccall libknell.knell_noise_get_curve(
        curve::Cstring,
        frequency_hz::Ptr{Ptr{Float64}},
        psd_per_hz::Ptr{Ptr{Float64}},
        length::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_noise_estimate(strain, length, sample_rate_hz, merger_s, duration_s, frequency_hz, psd_per_hz, capacity, row_count, average_count, error) =
    @ccall libknell.knell_noise_estimate(
        strain::Ptr{Float64},
        length::Int64,
        sample_rate_hz::Float64,
        merger_s::Float64,
        duration_s::Float64,
        frequency_hz::Ptr{Float64},
        psd_per_hz::Ptr{Float64},
        capacity::Int64,
        row_count::Ptr{Int64},
        average_count::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_network_options_init(options, size, error) =
    @ccall libknell.knell_network_options_init(
        options::Ptr{knell_network_options},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_network_create(options, network, error) =
    @ccall libknell.knell_network_create(
        options::Ptr{knell_network_options},
        network::Ptr{Ptr{knell_network}},
        error::Ptr{knell_error},
    )::Int32

knell_network_free(network) =
    @ccall libknell.knell_network_free(
        network::Ptr{knell_network},
    )::Cvoid

knell_network_get_band(network, band, error) =
    @ccall libknell.knell_network_get_band(
        network::Ptr{knell_network},
        band::Ptr{knell_band},
        error::Ptr{knell_error},
    )::Int32

knell_network_add_detector(network, detector, frequency_hz, psd_per_hz, length, error) =
    @ccall libknell.knell_network_add_detector(
        network::Ptr{knell_network},
        detector::Cstring,
        frequency_hz::Ptr{Float64},
        psd_per_hz::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_network_set_strain(network, detector, epoch_s, offset_s, strain, length, error) =
    @ccall libknell.knell_network_set_strain(
        network::Ptr{knell_network},
        detector::Int64,
        epoch_s::Int64,
        offset_s::Float64,
        strain::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_network_set_spectrum(network, detector, epoch_s, offset_s, spectrum_per_hz, length, error) =
    @ccall libknell.knell_network_set_spectrum(
        network::Ptr{knell_network},
        detector::Int64,
        epoch_s::Int64,
        offset_s::Float64,
        spectrum_per_hz::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_network_set_gate(network, gate, time_s, error) =
    @ccall libknell.knell_network_set_gate(
        network::Ptr{knell_network},
        gate::Int64,
        time_s::Float64,
        error::Ptr{knell_error},
    )::Int32

knell_network_get_psd(network, detector, psd_per_hz, length, error) =
    @ccall libknell.knell_network_get_psd(
        network::Ptr{knell_network},
        detector::Int64,
        psd_per_hz::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_network_get_spectrum(network, detector, spectrum_per_hz, length, error) =
    @ccall libknell.knell_network_get_spectrum(
        network::Ptr{knell_network},
        detector::Int64,
        spectrum_per_hz::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_network_get_inner_product(network, detector, a, b, length, product, error) =
    @ccall libknell.knell_network_get_inner_product(
        network::Ptr{knell_network},
        detector::Int64,
        a::Ptr{Float64},
        b::Ptr{Float64},
        length::Int64,
        product::Ptr{Float64},
        error::Ptr{knell_error},
    )::Int32

knell_network_get_snr(network, waveform, length, snr, error) =
    @ccall libknell.knell_network_get_snr(
        network::Ptr{knell_network},
        waveform::Ptr{Float64},
        length::Int64,
        snr::Ptr{Float64},
        error::Ptr{knell_error},
    )::Int32

knell_network_project(network, detector, waveform, waveform_length, spectrum_per_hz, length, error) =
    @ccall libknell.knell_network_project(
        network::Ptr{knell_network},
        detector::Int64,
        waveform::Ptr{Float64},
        waveform_length::Int64,
        spectrum_per_hz::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_network_get_amplitude(network, waveform, waveform_length, amplitude_per_hz, length, error) =
    @ccall libknell.knell_network_get_amplitude(
        network::Ptr{knell_network},
        waveform::Ptr{Float64},
        waveform_length::Int64,
        amplitude_per_hz::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_network_get_fitting_factor(network, a, b, length, fitting_factor, error) =
    @ccall libknell.knell_network_get_fitting_factor(
        network::Ptr{knell_network},
        a::Ptr{Float64},
        b::Ptr{Float64},
        length::Int64,
        fitting_factor::Ptr{Float64},
        error::Ptr{knell_error},
    )::Int32

knell_injection_init(injection, size, error) =
    @ccall libknell.knell_injection_init(
        injection::Ptr{knell_injection},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_network_inject(network, injection, waveform, waveform_length, strain, strain_length, error) =
    @ccall libknell.knell_network_inject(
        network::Ptr{knell_network},
        injection::Ptr{knell_injection},
        waveform::Ptr{Float64},
        waveform_length::Int64,
        strain::Ptr{Float64},
        strain_length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_binary_init(binary, size, error) =
    @ccall libknell.knell_binary_init(
        binary::Ptr{knell_binary},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_binary_predict(binary, prediction, error) =
    @ccall libknell.knell_binary_predict(
        binary::Ptr{knell_binary},
        prediction::Ptr{knell_prediction},
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_get_priors(binary, preset, truncate_sigma, oscillators, oscillator_count, priors, dimension, error) =
    @ccall libknell.knell_postmerger_get_priors(
        binary::Ptr{knell_binary},
        preset::Int64,
        truncate_sigma::Float64,
        oscillators::Ptr{Int64},
        oscillator_count::Int64,
        priors::Ptr{knell_prior},
        dimension::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_get_waveform(point, dimension, sample_rate_hz, waveform, length, error) =
    @ccall libknell.knell_postmerger_get_waveform(
        point::Ptr{Float64},
        dimension::Int64,
        sample_rate_hz::Float64,
        waveform::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_resample(time_s, count, strain, strain_length, sample_rate_hz, waveform, length, error) =
    @ccall libknell.knell_postmerger_resample(
        time_s::Ptr{Float64},
        count::Int64,
        strain::Ptr{Float64},
        strain_length::Int64,
        sample_rate_hz::Float64,
        waveform::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_create(network, likelihood, error) =
    @ccall libknell.knell_postmerger_create(
        network::Ptr{knell_network},
        likelihood::Ptr{Ptr{knell_postmerger}},
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_free(likelihood) =
    @ccall libknell.knell_postmerger_free(
        likelihood::Ptr{knell_postmerger},
    )::Cvoid

knell_postmerger_get_noise_evidence(likelihood, log_evidence, error) =
    @ccall libknell.knell_postmerger_get_noise_evidence(
        likelihood::Ptr{knell_postmerger},
        log_evidence::Ptr{Float64},
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_get_gate(likelihood, gate, error) =
    @ccall libknell.knell_postmerger_get_gate(
        likelihood::Ptr{knell_postmerger},
        gate::Ptr{knell_gate},
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_get_time_range(likelihood, earliest_s, latest_s, error) =
    @ccall libknell.knell_postmerger_get_time_range(
        likelihood::Ptr{knell_postmerger},
        earliest_s::Ptr{Float64},
        latest_s::Ptr{Float64},
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_evaluate(likelihood, points, points_length, log_likelihood_ratio, count, pool, error) =
    @ccall libknell.knell_postmerger_evaluate(
        likelihood::Ptr{knell_postmerger},
        points::Ptr{Float64},
        points_length::Int64,
        log_likelihood_ratio::Ptr{Float64},
        count::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_get_spectral_peaks(likelihood, points, points_length, peak_hz, count, pool, error) =
    @ccall libknell.knell_postmerger_get_spectral_peaks(
        likelihood::Ptr{knell_postmerger},
        points::Ptr{Float64},
        points_length::Int64,
        peak_hz::Ptr{Float64},
        count::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_create_sampler(likelihood, priors, dimension, options, pool, sampler, error) =
    @ccall libknell.knell_postmerger_create_sampler(
        likelihood::Ptr{knell_postmerger},
        priors::Ptr{knell_prior},
        dimension::Int64,
        options::Ptr{knell_sampler_options},
        pool::Ptr{knell_pool},
        sampler::Ptr{Ptr{knell_sampler}},
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_fit_subsets(sampler, error) =
    @ccall libknell.knell_postmerger_fit_subsets(
        sampler::Ptr{knell_sampler},
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_get_hypothesis(sampler, kind, index, hypothesis, error) =
    @ccall libknell.knell_postmerger_get_hypothesis(
        sampler::Ptr{knell_sampler},
        kind::Int64,
        index::Int64,
        hypothesis::Ptr{knell_hypothesis},
        error::Ptr{knell_error},
    )::Int32

knell_inspiral_options_init(options, size, error) =
    @ccall libknell.knell_inspiral_options_init(
        options::Ptr{knell_inspiral_options},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_inspiral_create(network, options, oscillators, oscillator_count, draws, draws_length, inspiral, error) =
    @ccall libknell.knell_inspiral_create(
        network::Ptr{knell_network},
        options::Ptr{knell_inspiral_options},
        oscillators::Ptr{Int64},
        oscillator_count::Int64,
        draws::Ptr{Float64},
        draws_length::Int64,
        inspiral::Ptr{Ptr{knell_inspiral}},
        error::Ptr{knell_error},
    )::Int32

knell_inspiral_free(inspiral) =
    @ccall libknell.knell_inspiral_free(
        inspiral::Ptr{knell_inspiral},
    )::Cvoid

knell_inspiral_get_info(inspiral, info, error) =
    @ccall libknell.knell_inspiral_get_info(
        inspiral::Ptr{knell_inspiral},
        info::Ptr{knell_inspiral_info},
        error::Ptr{knell_error},
    )::Int32

knell_inspiral_get_priors(inspiral, priors, dimension, error) =
    @ccall libknell.knell_inspiral_get_priors(
        inspiral::Ptr{knell_inspiral},
        priors::Ptr{knell_prior},
        dimension::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_inspiral_create_sampler(inspiral, likelihood, priors, dimension, options, pool, sampler, error) =
    @ccall libknell.knell_inspiral_create_sampler(
        inspiral::Ptr{knell_inspiral},
        likelihood::Ptr{knell_postmerger},
        priors::Ptr{knell_prior},
        dimension::Int64,
        options::Ptr{knell_sampler_options},
        pool::Ptr{knell_pool},
        sampler::Ptr{Ptr{knell_sampler}},
        error::Ptr{knell_error},
    )::Int32

knell_postmerger_reconstruct(likelihood, points, points_length, dimension, waveforms, waveforms_length, amplitude_per_hz, amplitude_length, pool, error) =
    @ccall libknell.knell_postmerger_reconstruct(
        likelihood::Ptr{knell_postmerger},
        points::Ptr{Float64},
        points_length::Int64,
        dimension::Int64,
        waveforms::Ptr{Float64},
        waveforms_length::Int64,
        amplitude_per_hz::Ptr{Float64},
        amplitude_length::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_observatory_init(observatory, size, error) =
    @ccall libknell.knell_observatory_init(
        observatory::Ptr{knell_observatory},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_observatory_get_psd(observatory, frequency_hz, count, psd_per_hz, length, error) =
    @ccall libknell.knell_observatory_get_psd(
        observatory::Ptr{knell_observatory},
        frequency_hz::Ptr{Float64},
        count::Int64,
        psd_per_hz::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_tdi_layout_init(layout, size, error) =
    @ccall libknell.knell_tdi_layout_init(
        layout::Ptr{knell_tdi_layout},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_get_priors(priors, dimension, error) =
    @ccall libknell.knell_mbhb_get_priors(
        priors::Ptr{knell_prior},
        dimension::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_admit_priors(priors, dimension, error) =
    @ccall libknell.knell_mbhb_admit_priors(
        priors::Ptr{knell_prior},
        dimension::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_get_waveform(point, dimension, frequency_hz, count, waveform, length, peak_frequency_hz, error) =
    @ccall libknell.knell_mbhb_get_waveform(
        point::Ptr{Float64},
        dimension::Int64,
        frequency_hz::Ptr{Float64},
        count::Int64,
        waveform::Ptr{Float64},
        length::Int64,
        peak_frequency_hz::Ptr{Float64},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_get_response(observatory, point, dimension, time_origin_s, frequency_hz, count, spectrum, length, error) =
    @ccall libknell.knell_mbhb_get_response(
        observatory::Ptr{knell_observatory},
        point::Ptr{Float64},
        dimension::Int64,
        time_origin_s::Float64,
        frequency_hz::Ptr{Float64},
        count::Int64,
        spectrum::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_simulate(observatory, layout, point, dimension, noise_seed, data, length, error) =
    @ccall libknell.knell_mbhb_simulate(
        observatory::Ptr{knell_observatory},
        layout::Ptr{knell_tdi_layout},
        point::Ptr{Float64},
        dimension::Int64,
        noise_seed::Ptr{UInt64},
        data::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_change_frame(observatory, frame, points, points_length, error) =
    @ccall libknell.knell_mbhb_change_frame(
        observatory::Ptr{knell_observatory},
        frame::Int64,
        points::Ptr{Float64},
        points_length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_move_reference_time(observatory, reference_time_s, points, points_length, jacobian, count, error) =
    @ccall libknell.knell_mbhb_move_reference_time(
        observatory::Ptr{knell_observatory},
        reference_time_s::Float64,
        points::Ptr{Float64},
        points_length::Int64,
        jacobian::Ptr{Float64},
        count::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_get_sky_images(point, dimension, images, length, error) =
    @ccall libknell.knell_mbhb_get_sky_images(
        point::Ptr{Float64},
        dimension::Int64,
        images::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_get_sky(observatory, points, points_length, reference, sky, error) =
    @ccall libknell.knell_mbhb_get_sky(
        observatory::Ptr{knell_observatory},
        points::Ptr{Float64},
        points_length::Int64,
        reference::Int64,
        sky::Ptr{knell_sky},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_get_sky_map(observatory, points, points_length, reference, sky, places, capacity, count, error) =
    @ccall libknell.knell_mbhb_get_sky_map(
        observatory::Ptr{knell_observatory},
        points::Ptr{Float64},
        points_length::Int64,
        reference::Int64,
        sky::Ptr{knell_sky},
        places::Ptr{Float64},
        capacity::Int64,
        count::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_create(observatory, layout, data, length, likelihood, error) =
    @ccall libknell.knell_mbhb_create(
        observatory::Ptr{knell_observatory},
        layout::Ptr{knell_tdi_layout},
        data::Ptr{Float64},
        length::Int64,
        likelihood::Ptr{Ptr{knell_mbhb}},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_create_fast(likelihood, anchors, anchors_length, fast, error) =
    @ccall libknell.knell_mbhb_create_fast(
        likelihood::Ptr{knell_mbhb},
        anchors::Ptr{Float64},
        anchors_length::Int64,
        fast::Ptr{Ptr{knell_mbhb}},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_free(likelihood) =
    @ccall libknell.knell_mbhb_free(
        likelihood::Ptr{knell_mbhb},
    )::Cvoid

knell_mbhb_get_info(likelihood, info, error) =
    @ccall libknell.knell_mbhb_get_info(
        likelihood::Ptr{knell_mbhb},
        info::Ptr{knell_mbhb_info},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_evaluate(likelihood, points, points_length, log_likelihood_ratio, count, pool, error) =
    @ccall libknell.knell_mbhb_evaluate(
        likelihood::Ptr{knell_mbhb},
        points::Ptr{Float64},
        points_length::Int64,
        log_likelihood_ratio::Ptr{Float64},
        count::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_get_snr(likelihood, points, points_length, snr, count, pool, error) =
    @ccall libknell.knell_mbhb_get_snr(
        likelihood::Ptr{knell_mbhb},
        points::Ptr{Float64},
        points_length::Int64,
        snr::Ptr{Float64},
        count::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_create_sampler(likelihood, priors, dimension, options, pool, sampler, error) =
    @ccall libknell.knell_mbhb_create_sampler(
        likelihood::Ptr{knell_mbhb},
        priors::Ptr{knell_prior},
        dimension::Int64,
        options::Ptr{knell_sampler_options},
        pool::Ptr{knell_pool},
        sampler::Ptr{Ptr{knell_sampler}},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_get_diagnostics(sampler, diagnostics, error) =
    @ccall libknell.knell_mbhb_get_diagnostics(
        sampler::Ptr{knell_sampler},
        diagnostics::Ptr{knell_mbhb_diagnostics},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_get_weights(sampler, name, hash, error) =
    @ccall libknell.knell_mbhb_get_weights(
        sampler::Ptr{knell_sampler},
        name::Ptr{Cstring},
        hash::Ptr{UInt64},
        error::Ptr{knell_error},
    )::Int32

knell_galaxy_draw(seed, first, binaries, length, pool, error) =
    @ccall libknell.knell_galaxy_draw(
        seed::UInt64,
        first::Int64,
        binaries::Ptr{Float64},
        length::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_galaxy_get_snr(observatory, mission_years, binaries, binaries_length, snr, count, error) =
    @ccall libknell.knell_galaxy_get_snr(
        observatory::Ptr{knell_observatory},
        mission_years::Float64,
        binaries::Ptr{Float64},
        binaries_length::Int64,
        snr::Ptr{Float64},
        count::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_foreground_options_init(options, size, error) =
    @ccall libknell.knell_foreground_options_init(
        options::Ptr{knell_foreground_options},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_foreground_create(observatory, options, foreground, error) =
    @ccall libknell.knell_foreground_create(
        observatory::Ptr{knell_observatory},
        options::Ptr{knell_foreground_options},
        foreground::Ptr{Ptr{knell_foreground}},
        error::Ptr{knell_error},
    )::Int32

knell_foreground_free(foreground) =
    @ccall libknell.knell_foreground_free(
        foreground::Ptr{knell_foreground},
    )::Cvoid

knell_foreground_add_binaries(foreground, binaries, length, pool, error) =
    @ccall libknell.knell_foreground_add_binaries(
        foreground::Ptr{knell_foreground},
        binaries::Ptr{Float64},
        length::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_foreground_add_population(foreground, seed, count, pool, error) =
    @ccall libknell.knell_foreground_add_population(
        foreground::Ptr{knell_foreground},
        seed::UInt64,
        count::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_foreground_finish(foreground, pool, error) =
    @ccall libknell.knell_foreground_finish(
        foreground::Ptr{knell_foreground},
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_foreground_get_info(foreground, info, error) =
    @ccall libknell.knell_foreground_get_info(
        foreground::Ptr{knell_foreground},
        info::Ptr{knell_foreground_info},
        error::Ptr{knell_error},
    )::Int32

knell_foreground_inject(foreground, observatory, layout, data, length, error) =
    @ccall libknell.knell_foreground_inject(
        foreground::Ptr{knell_foreground},
        observatory::Ptr{knell_observatory},
        layout::Ptr{knell_tdi_layout},
        data::Ptr{Float64},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_training_options_init(options, size, error) =
    @ccall libknell.knell_training_options_init(
        options::Ptr{knell_training_options},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_trainer_create(parameters, parameters_length, data, data_length, count, options, pool, trainer, error) =
    @ccall libknell.knell_trainer_create(
        parameters::Ptr{Float64},
        parameters_length::Int64,
        data::Ptr{Float64},
        data_length::Int64,
        count::Int64,
        options::Ptr{knell_training_options},
        pool::Ptr{knell_pool},
        trainer::Ptr{Ptr{knell_trainer}},
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_create_trainer(observatory, layout, priors, dimension, options, pool, trainer, error) =
    @ccall libknell.knell_mbhb_create_trainer(
        observatory::Ptr{knell_observatory},
        layout::Ptr{knell_tdi_layout},
        priors::Ptr{knell_prior},
        dimension::Int64,
        options::Ptr{knell_training_options},
        pool::Ptr{knell_pool},
        trainer::Ptr{Ptr{knell_trainer}},
        error::Ptr{knell_error},
    )::Int32

knell_trainer_free(trainer) =
    @ccall libknell.knell_trainer_free(
        trainer::Ptr{knell_trainer},
    )::Cvoid

knell_trainer_step(trainer, error) =
    @ccall libknell.knell_trainer_step(
        trainer::Ptr{knell_trainer},
        error::Ptr{knell_error},
    )::Int32

knell_trainer_get_progress(trainer, progress, error) =
    @ccall libknell.knell_trainer_get_progress(
        trainer::Ptr{knell_trainer},
        progress::Ptr{knell_training_progress},
        error::Ptr{knell_error},
    )::Int32

knell_trainer_save(trainer, buffer, capacity, length, error) =
    @ccall libknell.knell_trainer_save(
        trainer::Ptr{knell_trainer},
        buffer::Ptr{Cvoid},
        capacity::Int64,
        length::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_trainer_load(trainer, buffer, length, error) =
    @ccall libknell.knell_trainer_load(
        trainer::Ptr{knell_trainer},
        buffer::Ptr{Cvoid},
        length::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_trainer_create_flow(trainer, flow, error) =
    @ccall libknell.knell_trainer_create_flow(
        trainer::Ptr{knell_trainer},
        flow::Ptr{Ptr{knell_flow}},
        error::Ptr{knell_error},
    )::Int32

knell_flow_free(flow) =
    @ccall libknell.knell_flow_free(
        flow::Ptr{knell_flow},
    )::Cvoid

knell_flow_save(flow, buffer, capacity, length, error) =
    @ccall libknell.knell_flow_save(
        flow::Ptr{knell_flow},
        buffer::Ptr{Cvoid},
        capacity::Int64,
        length::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_flow_load(buffer, length, flow, error) =
    @ccall libknell.knell_flow_load(
        buffer::Ptr{Cvoid},
        length::Int64,
        flow::Ptr{Ptr{knell_flow}},
        error::Ptr{knell_error},
    )::Int32

knell_flow_set_name(flow, name, error) =
    @ccall libknell.knell_flow_set_name(
        flow::Ptr{knell_flow},
        name::Cstring,
        error::Ptr{knell_error},
    )::Int32

knell_flow_get_shape(flow, parameter_count, data_count, error) =
    @ccall libknell.knell_flow_get_shape(
        flow::Ptr{knell_flow},
        parameter_count::Ptr{Int64},
        data_count::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_flow_draw(flow, data, data_length, seed, draws, draws_length, pool, error) =
    @ccall libknell.knell_flow_draw(
        flow::Ptr{knell_flow},
        data::Ptr{Float64},
        data_length::Int64,
        seed::UInt64,
        draws::Ptr{Float64},
        draws_length::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_flow_evaluate(flow, data, data_length, points, points_length, log_density, count, pool, error) =
    @ccall libknell.knell_flow_evaluate(
        flow::Ptr{knell_flow},
        data::Ptr{Float64},
        data_length::Int64,
        points::Ptr{Float64},
        points_length::Int64,
        log_density::Ptr{Float64},
        count::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_table_get(table, values, row_count, column_count, error) =
    @ccall libknell_io.knell_table_get(
        table::Ptr{knell_table},
        values::Ptr{Ptr{Float64}},
        row_count::Ptr{Int64},
        column_count::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_table_free(table) =
    @ccall libknell_io.knell_table_free(
        table::Ptr{knell_table},
    )::Cvoid

knell_foreground_add_file(foreground, path, pool, error) =
    @ccall libknell_io.knell_foreground_add_file(
        foreground::Ptr{knell_foreground},
        path::Cstring,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_case_read(path, analysis, error) =
    @ccall libknell_io.knell_case_read(
        path::Cstring,
        analysis::Ptr{Ptr{knell_case}},
        error::Ptr{knell_error},
    )::Int32

knell_case_free(analysis) =
    @ccall libknell_io.knell_case_free(
        analysis::Ptr{knell_case},
    )::Cvoid

knell_case_get_advisories(analysis, text, error) =
    @ccall libknell_io.knell_case_get_advisories(
        analysis::Ptr{knell_case},
        text::Ptr{Cstring},
        error::Ptr{knell_error},
    )::Int32

knell_case_get_column_names(analysis, text, error) =
    @ccall libknell_io.knell_case_get_column_names(
        analysis::Ptr{knell_case},
        text::Ptr{Cstring},
        error::Ptr{knell_error},
    )::Int32

knell_case_read_points(analysis, path, points, error) =
    @ccall libknell_io.knell_case_read_points(
        analysis::Ptr{knell_case},
        path::Cstring,
        points::Ptr{Ptr{knell_table}},
        error::Ptr{knell_error},
    )::Int32

knell_case_evaluate(analysis, points, points_length, log_likelihood_ratio, count, pool, error) =
    @ccall libknell_io.knell_case_evaluate(
        analysis::Ptr{knell_case},
        points::Ptr{Float64},
        points_length::Int64,
        log_likelihood_ratio::Ptr{Float64},
        count::Int64,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_case_read_signal(analysis, path, signal, error) =
    @ccall libknell_io.knell_case_read_signal(
        analysis::Ptr{knell_case},
        path::Cstring,
        signal::Ptr{Ptr{knell_table}},
        error::Ptr{knell_error},
    )::Int32

knell_case_get_sampler_options(analysis, options, error) =
    @ccall libknell_io.knell_case_get_sampler_options(
        analysis::Ptr{knell_case},
        options::Ptr{knell_sampler_options},
        error::Ptr{knell_error},
    )::Int32

knell_case_create_sampler(analysis, options, pool, sampler, error) =
    @ccall libknell_io.knell_case_create_sampler(
        analysis::Ptr{knell_case},
        options::Ptr{knell_sampler_options},
        pool::Ptr{knell_pool},
        sampler::Ptr{Ptr{knell_sampler}},
        error::Ptr{knell_error},
    )::Int32

knell_checkpoint_write(sampler, path, error) =
    @ccall libknell_io.knell_checkpoint_write(
        sampler::Ptr{knell_sampler},
        path::Cstring,
        error::Ptr{knell_error},
    )::Int32

knell_checkpoint_read(sampler, path, found, error) =
    @ccall libknell_io.knell_checkpoint_read(
        sampler::Ptr{knell_sampler},
        path::Cstring,
        found::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_case_create_trainer(analysis, options, pool, trainer, error) =
    @ccall libknell_io.knell_case_create_trainer(
        analysis::Ptr{knell_case},
        options::Ptr{knell_training_options},
        pool::Ptr{knell_pool},
        trainer::Ptr{Ptr{knell_trainer}},
        error::Ptr{knell_error},
    )::Int32

knell_trainer_write(trainer, path, error) =
    @ccall libknell_io.knell_trainer_write(
        trainer::Ptr{knell_trainer},
        path::Cstring,
        error::Ptr{knell_error},
    )::Int32

knell_trainer_read(trainer, path, found, error) =
    @ccall libknell_io.knell_trainer_read(
        trainer::Ptr{knell_trainer},
        path::Cstring,
        found::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_flow_read(path, flow, error) =
    @ccall libknell_io.knell_flow_read(
        path::Cstring,
        flow::Ptr{Ptr{knell_flow}},
        error::Ptr{knell_error},
    )::Int32

knell_flow_check_path(path, error) =
    @ccall libknell_io.knell_flow_check_path(
        path::Cstring,
        error::Ptr{knell_error},
    )::Int32

knell_flow_write(flow, path, error) =
    @ccall libknell_io.knell_flow_write(
        flow::Ptr{knell_flow},
        path::Cstring,
        error::Ptr{knell_error},
    )::Int32

knell_result_check_path(path, error) =
    @ccall libknell_io.knell_result_check_path(
        path::Cstring,
        error::Ptr{knell_error},
    )::Int32

knell_result_create(analysis, sampler, sampling_time_s, pool, result, error) =
    @ccall libknell_io.knell_result_create(
        analysis::Ptr{knell_case},
        sampler::Ptr{knell_sampler},
        sampling_time_s::Float64,
        pool::Ptr{knell_pool},
        result::Ptr{Ptr{knell_result}},
        error::Ptr{knell_error},
    )::Int32

knell_result_free(result) =
    @ccall libknell_io.knell_result_free(
        result::Ptr{knell_result},
    )::Cvoid

knell_result_compare(result, signal, fitting_factor, error) =
    @ccall libknell_io.knell_result_compare(
        result::Ptr{knell_result},
        signal::Ptr{knell_table},
        fitting_factor::Ptr{Float64},
        error::Ptr{knell_error},
    )::Int32

knell_result_describe(result, text, error) =
    @ccall libknell_io.knell_result_describe(
        result::Ptr{knell_result},
        text::Ptr{Cstring},
        error::Ptr{knell_error},
    )::Int32

knell_result_write(result, path, pool, error) =
    @ccall libknell_io.knell_result_write(
        result::Ptr{knell_result},
        path::Cstring,
        pool::Ptr{knell_pool},
        error::Ptr{knell_error},
    )::Int32

knell_simulation_options_init(options, size, error) =
    @ccall libknell_io.knell_simulation_options_init(
        options::Ptr{knell_simulation_options},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_simulation_write(options, binary, folder, report, capacity, error) =
    @ccall libknell_io.knell_simulation_write(
        options::Ptr{knell_simulation_options},
        binary::Ptr{knell_binary},
        folder::Cstring,
        report::Ptr{UInt8},
        capacity::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_simulation_options_init(options, size, error) =
    @ccall libknell_io.knell_mbhb_simulation_options_init(
        options::Ptr{knell_mbhb_simulation_options},
        size::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_mbhb_simulation_write(options, observatory, layout, folder, report, capacity, error) =
    @ccall libknell_io.knell_mbhb_simulation_write(
        options::Ptr{knell_mbhb_simulation_options},
        observatory::Ptr{knell_observatory},
        layout::Ptr{knell_tdi_layout},
        folder::Cstring,
        report::Ptr{UInt8},
        capacity::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_study_read(path, input_folder, study, error) =
    @ccall libknell_io.knell_study_read(
        path::Cstring,
        input_folder::Cstring,
        study::Ptr{Ptr{knell_study}},
        error::Ptr{knell_error},
    )::Int32

knell_study_free(study) =
    @ccall libknell_io.knell_study_free(
        study::Ptr{knell_study},
    )::Cvoid

knell_study_get_info(study, fit_count, fingerprint, error) =
    @ccall libknell_io.knell_study_get_info(
        study::Ptr{knell_study},
        fit_count::Ptr{Int64},
        fingerprint::Ptr{UInt64},
        error::Ptr{knell_error},
    )::Int32

knell_study_run_fit(study, fit, record, capacity, error) =
    @ccall libknell_io.knell_study_run_fit(
        study::Ptr{knell_study},
        fit::Int64,
        record::Ptr{UInt8},
        capacity::Int64,
        error::Ptr{knell_error},
    )::Int32

knell_journal_open(study, folder, shard, shard_count, journal, error) =
    @ccall libknell_io.knell_journal_open(
        study::Ptr{knell_study},
        folder::Cstring,
        shard::Int64,
        shard_count::Int64,
        journal::Ptr{Ptr{knell_journal}},
        error::Ptr{knell_error},
    )::Int32

knell_journal_free(journal) =
    @ccall libknell_io.knell_journal_free(
        journal::Ptr{knell_journal},
    )::Cvoid

knell_journal_take(journal, fit, error) =
    @ccall libknell_io.knell_journal_take(
        journal::Ptr{knell_journal},
        fit::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_journal_add(journal, record, error) =
    @ccall libknell_io.knell_journal_add(
        journal::Ptr{knell_journal},
        record::Cstring,
        error::Ptr{knell_error},
    )::Int32

knell_journal_get_progress(journal, done_count, fit_count, error) =
    @ccall libknell_io.knell_journal_get_progress(
        journal::Ptr{knell_journal},
        done_count::Ptr{Int64},
        fit_count::Ptr{Int64},
        error::Ptr{knell_error},
    )::Int32

knell_study_collect(study, folder, allow_missing, missing_count, used_count, report, capacity, error) =
    @ccall libknell_io.knell_study_collect(
        study::Ptr{knell_study},
        folder::Cstring,
        allow_missing::Int64,
        missing_count::Ptr{Int64},
        used_count::Ptr{Int64},
        report::Ptr{UInt8},
        capacity::Int64,
        error::Ptr{knell_error},
    )::Int32
