const OSCILLATORS = ("peak", "spiral", "2m0", "high")
const QUANTITIES = ("log10_amplitude", "log10_damping_time", "f", "alpha", "phase")

function postmerger_parameters(oscillators)
    foreach(name -> code_of(:oscillator, name), oscillators)
    (allunique(oscillators) && !isempty(oscillators)) ||
        refuse("oscillators must be one to four different names")
    return [Symbol(quantity, "_", name) for name in oscillators for quantity in QUANTITIES]
end

binary_settings(keywords) = Settings(knell_binary, knell_binary_init, keywords)

"""
    predict_binary(; chirp_mass_msun, lambda_tilde, binary...)

The remnant's frequencies and spectral type from the empirical relations, with reasons for care.
`mass_1_msun`, `mass_2_msun`, `lambda_1` and `lambda_2` may stand for the first two. `radius_km` and
`spectral_type` are derived unless given.
"""
predict_binary(; binary...) =
    obtain(knell_prediction, knell_binary_predict, binary_settings(binary))

"""
    postmerger_priors(; oscillators, preset = :default, truncate_sigma, binary...)

The priors for a binary, which is described as for [`predict_binary`](@ref). `oscillators` are some
of "peak", "spiral", "2m0" and "high", and all by default. The other preset is `:paper`.
"""
function postmerger_priors(;
    oscillators = OSCILLATORS,
    preset = :default,
    truncate_sigma = NaN,
    binary...,
)
    codes = Int64[code_of(:oscillator, name) for name in oscillators]
    parameters = postmerger_parameters(oscillators)
    inputs = (binary_settings(binary), code_of(:preset, preset), truncate_sigma)
    return written_priors(parameters, knell_postmerger_get_priors, inputs..., codes, length(codes))
end

postmerger_point(point::AbstractVector) = point

function postmerger_point(point::NamedTuple)
    is_named(oscillator) = any(in(keys(point)), postmerger_parameters([oscillator]))
    oscillators = filter(is_named, collect(OSCILLATORS))
    isempty(oscillators) && refuse("the point names no oscillator's parameter, such as f_peak")
    return as_points(point, postmerger_parameters(oscillators))
end

"Writes [`postmerger_waveform`](@ref) to a vector of `ComplexF64`."
function postmerger_waveform!(waveform::AbstractVector, point::OnePoint; sample_rate_hz = 16384)
    inputs = (reals(postmerger_point(point))..., sample_rate_hz)
    call(knell_postmerger_get_waveform, inputs..., writable(ComplexF64, waveform)...)
    return waveform
end

"""
    postmerger_waveform(point, sample_count = 1024; sample_rate_hz = 16384)

The complex h+ + i hx from the merger on. For each oscillator, the point has log10 A, log10 (T / s),
f in Hz, alpha in 1/s and the phase, or names them as in `f_peak`.
"""
postmerger_waveform(point, sample_count::Integer = 1024; keywords...) =
    postmerger_waveform!(Vector{ComplexF64}(undef, sample_count), point; keywords...)

"""
    resample_waveform(time_s, strain, sample_count = 1024; sample_rate_hz = 16384)

Turns a simulation's h+ + i hx into a waveform that starts at its merger.
"""
function resample_waveform(time_s, strain, sample_count::Integer = 1024; sample_rate_hz = 16384)
    waveform = Vector{ComplexF64}(undef, sample_count)
    inputs = (reals(time_s)..., complexes(strain)..., sample_rate_hz)
    call(knell_postmerger_resample, inputs..., counted(waveform)...)
    return waveform
end

"""
    PostmergerModel(network, data; epoch_s, offset_s = 0, oscillators, gate = :auto)

The likelihood of a remnant's signal. `data` has a column for each detector, as a matrix or a named
tuple. Real data are strain whose first sample is at the GPS time `epoch_s + offset_s`, with a whole
`epoch_s`. Complex data are the time step times its DFT, at [`frequencies_hz`](@ref). `gate` says whether
to ignore the data up to the merger: `:on`, `:off`, or `:auto` for if they hold an inspiral.
"""
struct PostmergerModel <: Model
    handle::Handle{knell_postmerger}
    parameters::Vector{Symbol}
    sample_count::Int64
    bin_count::Int64
end

function PostmergerModel(
    network::Network,
    data;
    epoch_s,
    offset_s = 0,
    oscillators = OSCILLATORS,
    gate = :auto,
)
    isinteger(epoch_s) || refuse("epoch_s is ", epoch_s, "; put its fraction in offset_s")
    parameters = postmerger_parameters(oscillators)
    (; sample_count, bin_count) = band(network)
    handle = with_data(network, data, Int64(epoch_s), offset_s) do filled
        call(knell_network_set_gate, filled, code_of(:gate, gate), 0.0)
        Handle(knell_postmerger, knell_postmerger_free, knell_postmerger_create, filled)
    end
    return PostmergerModel(handle, parameters, sample_count, bin_count)
end

evaluator(::PostmergerModel) = knell_postmerger_evaluate
sampler_maker(::PostmergerModel) = knell_postmerger_create_sampler
column_names(model::PostmergerModel) = [model.parameters; DENSITY_COLUMNS; :spectral_peak]

"ln L of noise alone, -(d|d)/2, of a `PostmergerModel` or an `MbhbModel`."
log_noise_evidence(model::PostmergerModel) =
    obtain(Float64, knell_postmerger_get_noise_evidence, model.handle)

"""
    spectral_peaks(model, points; pool = nothing)

Where each point's spectrum is largest in the band, in Hz.
"""
spectral_peaks(model::PostmergerModel, points; pool = nothing) =
    map_model(knell_postmerger_get_spectral_peaks, model, points, pool)

"""
    reconstruct_signal(model, draws; pool = nothing)

The 5%, 50% and 95% quantiles of the signal, as the columns of `waveform` and of `amplitude_per_hz`.
The second is at [`frequencies_hz`](@ref).
"""
function reconstruct_signal(model::PostmergerModel, draws; pool = nothing)
    waveform = Matrix{ComplexF64}(undef, model.sample_count ÷ 2, 3)
    amplitude_per_hz = Matrix{Float64}(undef, model.bin_count, 3)
    inputs = (counted(points_matrix(model, draws))..., length(model.parameters))
    outputs = (counted(waveform)..., counted(amplitude_per_hz)...)
    call(knell_postmerger_reconstruct, model.handle, inputs..., outputs..., pool_handle(pool))
    return (; waveform, amplitude_per_hz)
end
