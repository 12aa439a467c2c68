"""
    detector_response(detector; ra_rad, dec_rad, psi_rad, gps_time_s)

Gives `f_plus`, `f_cross` and `delay_s` for H1, L1, V1, K1, ET1, ET2, ET3, CE or NEMO.
"""
function detector_response(detector; ra_rad, dec_rad, psi_rad, gps_time_s)
    arguments = (String(detector), ra_rad, dec_rad, psi_rad, gps_time_s)
    return obtain(knell_response, knell_detector_get_response, arguments...)
end

"A built-in one-sided PSD, such as \"aLIGO\" or \"ET-D\", as `frequency_hz` and `psd_per_hz`."
function noise_curve(name)
    frequency_hz, psd_per_hz = Ref{Ptr{Float64}}(), Ref{Ptr{Float64}}()
    count = obtain(Int64, knell_noise_get_curve, String(name), frequency_hz, psd_per_hz)
    copied(address) = copy(unsafe_wrap(Array, address[], count))
    return (frequency_hz = copied(frequency_hz), psd_per_hz = copied(psd_per_hz))
end

"""
    estimate_noise(strain; sample_rate_hz, merger_s, duration_s = 0.125)

The PSD of the strain around a merger that is `merger_s` after its first sample, for a network's
`noise`. The merger's segment is left out, as are gaps of NaN or zeros.
"""
function estimate_noise(strain::AbstractVector; sample_rate_hz, merger_s, duration_s = 0.125)
    frequency_hz, psd_per_hz = zeros(KNELL_NOISE_MAX_ROWS), zeros(KNELL_NOISE_MAX_ROWS)
    data = (reals(strain)..., sample_rate_hz, merger_s, duration_s)
    count = Ref{Int64}()
    call(knell_noise_estimate, data..., frequency_hz, counted(psd_per_hz)..., count, C_NULL)
    return (frequency_hz = frequency_hz[1:count[]], psd_per_hz = psd_per_hz[1:count[]])
end

"A copy of a PSD. One with no rows selects the default."
struct NoiseTable
    frequency_hz::Vector{Float64}
    psd_per_hz::Vector{Float64}
end

NoiseTable(::Nothing) = NoiseTable([], [])
NoiseTable(name::Union{AbstractString,Symbol}) = NoiseTable(noise_curve(name))

function NoiseTable(table)
    (; frequency_hz, psd_per_hz) = table
    length(frequency_hz) == length(psd_per_hz) > 0 ||
        refuse("frequency_hz and psd_per_hz must have the same length, and not be empty")
    return NoiseTable(collect(frequency_hz), collect(psd_per_hz))
end

"""
    Network(detectors; geocent_time_s, ra_rad, dec_rad, noise = (;), settings...)

Detectors, such as `["H1", "L1"]`, that watch one place in the sky for one segment.

`noise` replaces their own curves by name, as in `(H1 = "A+", L1 = (; frequency_hz, psd_per_hz))`.
The other settings are `psi_rad`, `duration_s`, `sample_rate_hz`, `minimum_frequency_hz`,
`maximum_frequency_hz`, `window` (`:tukey`, or `:none` for periodic data) and `roll_off_s`.
"""
struct Network <: Owner
    handle::Handle{knell_network}
    detectors::Vector{Symbol}
    noise::Vector{NoiseTable}
    options::Settings{knell_network_options}
end

function Network(detectors; noise = (;), settings...)
    names = Symbol[Symbol(detector) for detector in detectors]
    for name in keys(noise)
        name in names || refuse("noise names ", repr(name), ", which is not among the detectors")
    end
    tables = NoiseTable[NoiseTable(get(noise, name, nothing)) for name in names]
    options = Settings(knell_network_options, knell_network_options_init, settings)
    return Network(network_handle(names, tables, options), names, tables, options)
end

function network_handle(detectors, noise, options)
    handle = Handle(knell_network, knell_network_free, knell_network_create, options)
    for (name, (; frequency_hz, psd_per_hz)) in zip(detectors, noise)
        curve = (frequency_hz, psd_per_hz, length(psd_per_hz))
        call(knell_network_add_detector, handle, String(name), curve...)
    end
    return handle
end

function Base.show(io::IO, network::Network)
    print(io, "Network(", join(network.detectors, ", "), "; ", record(network.options), ")")
end

band(network::Network) = obtain(knell_band, knell_network_get_band, network.handle)

"The frequencies of the Fourier bins in a network's band."
function frequencies_hz(network::Network)
    (; first_bin, bin_count) = band(network)
    return (first_bin:first_bin+bin_count-1) ./ network.options.value.duration_s
end

"The network's SNR of a waveform: the complex h+ + i hx at each sample from the merger on."
network_snr(network::Network, waveform::AbstractVector) =
    obtain(Float64, knell_network_get_snr, network.handle, complexes(waveform)...)

"The network's overlap of two waveforms, not maximised over time or phase."
function fitting_factor(network::Network, a::AbstractVector, b::AbstractVector)
    length(a) == length(b) || refuse("the waveforms must have the same length")
    arguments = (network.handle, first(complexes(a)), complexes(b)...)
    return obtain(Float64, knell_network_get_fitting_factor, arguments...)
end

"""
    inject_signal(network, waveform; snr, scale, add_noise, seed)

Simulates a segment, centred on the merger, from a waveform of half that length. Gives `strain`,
with a column for each detector, and the scaled `waveform` with its `snr` and `scale`. The strain is
periodic, so it is for a network with `window = :none`.
"""
function inject_signal(network::Network, waveform::AbstractVector; settings...)
    injection = Settings(knell_injection, knell_injection_init, settings)
    scaled = collect(ComplexF64, waveform)
    strain = Matrix{Float64}(undef, band(network).sample_count, length(network.detectors))
    call(knell_network_inject, network.handle, injection, counted(scaled)..., counted(strain)...)
    return (; strain, waveform = scaled, injection.value.snr, injection.value.scale)
end

function detector_columns(network::Network, data::NamedTuple)
    require_names(keys(data), network.detectors, "the data")
    return [data[name] for name in network.detectors]
end

function detector_columns(network::Network, data::AbstractVecOrMat{<:Number})
    size(data, 2) == length(network.detectors) ||
        refuse("the data must have a column for each of ", join(network.detectors, ", "))
    return eachcol(data)
end

set_data(handle, place, strain::AbstractVector{<:Real}) =
    call(knell_network_set_strain, handle, place..., reals(strain)...)
set_data(handle, place, spectrum::AbstractVector{<:Complex}) =
    call(knell_network_set_spectrum, handle, place..., complexes(spectrum)...)

"Passes `use` a copy of the network that has data, so that threads can share the original."
function with_data(use, network::Network, data, epoch_s, offset_s)
    handle = network_handle(network.detectors, network.noise, network.options)
    try
        for (index, column) in enumerate(detector_columns(network, data))
            set_data(handle, (index - 1, epoch_s, offset_s), column)
        end
        return use(handle)
    finally
        finalize(handle)
    end
end
