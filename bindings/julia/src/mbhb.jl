const MBHB_PARAMETERS = [
    :chirp_mass,
    :mass_ratio,
    :chi_1,
    :chi_2,
    :coalescence_time,
    :phase,
    :luminosity_distance,
    :theta_jn,
    :ecliptic_latitude,
    :ecliptic_longitude,
    :psi,
]
const MBHB_DERIVED =
    [:detector_time, :detector_latitude, :detector_longitude, :detector_psi, :sky_mode]

mbhb_points(points) = counted(as_points(points, MBHB_PARAMETERS))

"""
    Observatory(; noise = nothing, settings...)

A triangle of spacecraft: Taiji, unless `mission` is "lisa", "lisa-sangria" or "tianqin".

The other settings are `reference_time_s`, `tdi_generation`, `confusion_years`, `orbit_phase_rad`,
`rotation_phase_rad` and `geometry` (`:barycentre` or `:arrival`). `noise` has `frequency_hz` and
`psd_per_hz` of A and E, in place of the instrument's.
"""
struct Observatory
    settings::Settings{knell_observatory}
end

function Observatory(; noise = nothing, keywords...)
    settings = Settings(knell_observatory, knell_observatory_init, keywords)
    table = NoiseTable(noise)
    push!(settings.referents, table)
    settings.value.noise_frequency_hz = pointer(table.frequency_hz)
    settings.value.noise_psd_per_hz = pointer(table.psd_per_hz)
    settings.value.noise_length = length(table.psd_per_hz)
    return Observatory(settings)
end

"""
    TdiLayout(; settings...)

What an array of TDI data holds, and which part is analysed.

A spectrum (`domain = :frequency`) has A and E from `first_bin / duration_s` on. A series
(`domain = :time`) has a sample every `step_s` from `time_origin_s`, of A and E or, with
`channel_count = 3`, of X, Y and Z. `start_time_s`, `duration_s`, `minimum_frequency_hz` and
`maximum_frequency_hz` choose the part.
"""
struct TdiLayout
    settings::Settings{knell_tdi_layout}
end

TdiLayout(; keywords...) = TdiLayout(Settings(knell_tdi_layout, knell_tdi_layout_init, keywords))

function Base.show(io::IO, setup::Union{Observatory,TdiLayout})
    print(io, nameof(typeof(setup)), record(setup.settings))
end

function element_type(layout::TdiLayout)
    return layout.settings.value.domain == KNELL_DOMAIN_TIME ? Float64 : ComplexF64
end

function require_channels(layout::TdiLayout, data::AbstractMatrix)
    count = layout.settings.value.channel_count
    size(data, 2) == count || refuse("the data must have a column for each of ", count, " channels")
    (eltype(data) <: Real) == (element_type(layout) <: Real) ||
        refuse("a time series must be real, and a spectrum complex")
end

"The one-sided PSDs at these frequencies: `AE` of the channel A or E, and `T`."
function observatory_psd(observatory::Observatory, frequency_hz::AbstractVector)
    psd = Matrix{Float64}(undef, 2, length(frequency_hz))
    call(knell_observatory_get_psd, observatory.settings, reals(frequency_hz)..., counted(psd)...)
    return column_table([:AE, :T], psd)
end

"The priors of Table 1 of arXiv:2407.07125."
mbhb_priors() = written_priors(MBHB_PARAMETERS, knell_mbhb_get_priors)

"Writes the three quantities of [`mbhb_waveform`](@ref) to a column for each frequency."
function mbhb_waveform!(waveform::AbstractMatrix, point::OnePoint, frequency_hz::AbstractVector)
    size(waveform, 1) == 3 || refuse("the output must have three rows")
    arrays = (mbhb_points(point)..., reals(frequency_hz)..., writable(Float64, waveform)...)
    obtain(Float64, knell_mbhb_get_waveform, arrays...)
    return waveform
end

"""
    mbhb_waveform(point, frequency_hz)

IMRPhenomD, as a column table of `amplitude_per_hz`, `phase_rad` and `time_s`. The face-on strain is
A exp(-i [Phi + 2 pi f t_c + 2 phase]), and the time counts from t_c.
"""
function mbhb_waveform(point, frequency_hz)
    waveform = mbhb_waveform!(Matrix{Float64}(undef, 3, length(frequency_hz)), point, frequency_hz)
    return column_table([:amplitude_per_hz, :phase_rad, :time_s], waveform)
end

"Writes the X, Y and Z of [`mbhb_response`](@ref) to a column for each frequency."
function mbhb_response!(spectrum, observatory, point::OnePoint, frequency_hz; time_origin_s = 0)
    size(spectrum, 1) == 3 || refuse("the output must have three rows")
    inputs = (observatory.settings, mbhb_points(point)..., time_origin_s, reals(frequency_hz)...)
    call(knell_mbhb_get_response, inputs..., writable(ComplexF64, spectrum)...)
    return spectrum
end

"""
    mbhb_response(observatory, point, frequency_hz; time_origin_s = 0)

The whole signal per Hz, as a column table of the complex `X`, `Y` and `Z`.
"""
function mbhb_response(observatory::Observatory, point, frequency_hz; keywords...)
    spectrum = Matrix{ComplexF64}(undef, 3, length(frequency_hz))
    mbhb_response!(spectrum, observatory, point, frequency_hz; keywords...)
    return column_table([:X, :Y, :Z], spectrum)
end

"Writes [`mbhb_simulate`](@ref) to a matrix."
function mbhb_simulate!(data, observatory, layout, point; noise_seed = nothing)
    require_channels(layout, data)
    source = isnothing(point) ? (C_NULL, 0) : mbhb_points(point)
    seed = isnothing(noise_seed) ? C_NULL : Ref{UInt64}(noise_seed)
    outputs = writable(element_type(layout), data)
    call(knell_mbhb_simulate, observatory.settings, layout.settings, source..., seed, outputs...)
    return data
end

"""
    mbhb_simulate(observatory, layout, point, length; noise_seed = nothing)

A matrix of `length` bins or samples, with a column for each channel. It has the point's signal
unless that is `nothing`, and Gaussian noise if there is a seed.
"""
function mbhb_simulate(observatory::Observatory, layout::TdiLayout, point, length; keywords...)
    data = Matrix{element_type(layout)}(undef, length, layout.settings.value.channel_count)
    return mbhb_simulate!(data, observatory, layout, point; keywords...)
end

"Does [`mbhb_change_frame`](@ref) in place, to a vector or a matrix."
function mbhb_change_frame!(points::AbstractVecOrMat, observatory::Observatory; to)
    as_points(points, MBHB_PARAMETERS) # For its check of the shape.
    frame = code_of(:frame, to)
    call(knell_mbhb_change_frame, observatory.settings, frame, writable(Float64, points)...)
    return points
end

"""
    mbhb_change_frame(observatory, points; to)

Takes points `to` the frame `:detector` or `:barycentre`, from the other. Gives an array.
"""
mbhb_change_frame(observatory::Observatory, points; to) =
    mbhb_change_frame!(Array(as_points(points, MBHB_PARAMETERS)), observatory; to)

"""
    mbhb_sky(observatory, draws, reference)

Gives `area_deg2`, which holds 90% of the draws, and `mode_weights`: their shares in the eight sky
images of the draw with the index `reference`.
"""
function mbhb_sky(observatory::Observatory, draws, reference::Integer)
    points = as_points(draws, MBHB_PARAMETERS)
    reference in axes(points, 2) || refuse("reference must be the index of a draw")
    inputs = (observatory.settings, counted(points)..., reference - 1)
    return obtain(knell_sky, knell_mbhb_get_sky, inputs...)
end

"""
    MbhbModel(observatory, layout, data)

The likelihood of a black-hole merger, on every bin of a matrix with a column for each channel.
"""
struct MbhbModel <: Model
    handle::Handle{knell_mbhb}
    parameters::Vector{Symbol}
    MbhbModel(handle::Handle{knell_mbhb}) = new(handle, MBHB_PARAMETERS)
end

function MbhbModel(observatory::Observatory, layout::TdiLayout, data::AbstractMatrix)
    require_channels(layout, data)
    inputs = (observatory.settings, layout.settings, counted(dense(element_type(layout), data))...)
    return MbhbModel(Handle(knell_mbhb, knell_mbhb_free, knell_mbhb_create, inputs...))
end

evaluator(::MbhbModel) = knell_mbhb_evaluate
sampler_maker(::MbhbModel) = knell_mbhb_create_sampler
column_names(model::MbhbModel) = [model.parameters; DENSITY_COLUMNS; MBHB_DERIVED]
log_noise_evidence(model::MbhbModel) = mbhb_info(model).log_noise_evidence

"""
    mbhb_fast_model(model, anchors)

A model that is fast, and accurate only near its anchors, such as a fit's draws. Its `error` is in
[`mbhb_info`](@ref).
"""
function mbhb_fast_model(model::MbhbModel, anchors)
    inputs = (model.handle, mbhb_points(anchors)...)
    return MbhbModel(Handle(knell_mbhb, knell_mbhb_free, knell_mbhb_create_fast, inputs...))
end

"The model's segment, band and counts of bins, and a fast one's `node_count` and `error`."
mbhb_info(model::MbhbModel) = obtain(knell_mbhb_info, knell_mbhb_get_info, model.handle)

"""
    mbhb_snr(model, points; pool = nothing)

sqrt((h|h)) of each point, from every bin.
"""
mbhb_snr(model::MbhbModel, points; pool = nothing) =
    map_model(knell_mbhb_get_snr, model, points, pool)
