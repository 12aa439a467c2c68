"""
Bayesian parameter estimation for gravitational-wave mergers, through the knell library.

Make a model with [`PostmergerModel`](@ref), [`MbhbModel`](@ref) or [`Case`](@ref), or write your
own log-likelihood, and pass it to [`fit_model`](@ref).
"""
module Knell

export KnellError, NotConverged, Cancelled, Pool, library_version, selftest
export Prior, uniform_prior, periodic_prior, log_uniform_prior, normal_prior, fixed_prior
export sine_prior, cosine_prior, log_prior
export Model, parameter_names, points_matrix, log_likelihood, log_likelihood!, log_noise_evidence
export Network, detector_response, noise_curve, frequencies_hz, network_snr, fitting_factor
export estimate_noise, inject_signal
export PostmergerModel, predict_binary, postmerger_priors, postmerger_waveform, postmerger_waveform!
export resample_waveform, spectral_peaks, reconstruct_signal
export Observatory, TdiLayout, observatory_psd
export MbhbModel, mbhb_priors, mbhb_waveform, mbhb_waveform!, mbhb_response, mbhb_response!
export mbhb_simulate, mbhb_simulate!, mbhb_change_frame, mbhb_change_frame!, mbhb_sky, mbhb_snr
export mbhb_fast_model, mbhb_info
export Case, read_points, simulate_postmerger_case, simulate_mbhb_case
export Sampler, Batched, ask, ask!, tell!, step!, progress, isfinished, save_checkpoint
export load_checkpoint!, Fit, fit_model
export Flow, Trainer, train_flow, write_flow, flow_draws, flow_draws!, flow_log_density

include("library.jl")
include("raw.jl")
include("calls.jl")
include("settings.jl")
include("points.jl")
include("priors.jl")
include("models.jl")
include("ground.jl")
include("postmerger.jl")
include("mbhb.jl")
include("cases.jl")
include("runs.jl")
include("flow.jl")
include("sampler.jl")
include("fit.jl")

end
