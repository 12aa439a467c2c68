# The library's structs come from keywords, and go to named tuples.

const CHOICES = Dict{Symbol,Dict{Symbol,Int64}}(
    :kind => Dict(
        :uniform => KNELL_PRIOR_UNIFORM,
        :periodic => KNELL_PRIOR_PERIODIC,
        :log_uniform => KNELL_PRIOR_LOG_UNIFORM,
        :normal => KNELL_PRIOR_NORMAL,
        :fixed => KNELL_PRIOR_FIXED,
        :sine => KNELL_PRIOR_SINE,
        :cosine => KNELL_PRIOR_COSINE,
    ),
    :method => Dict(
        :exact => KNELL_METHOD_DEFAULT,
        :flow => KNELL_METHOD_FLOW,
        :flow_only => KNELL_METHOD_FLOW_ONLY,
    ),
    :phase => Dict(
        :prior => KNELL_PHASE_PRIOR,
        :annealing => KNELL_PHASE_ANNEALING,
        :posterior => KNELL_PHASE_POSTERIOR,
        :finished => KNELL_PHASE_FINISHED,
    ),
    :verdict => Dict(
        :converged => KNELL_VERDICT_CONVERGED,
        :call_limit => KNELL_VERDICT_CALL_LIMIT,
        :evidence_disagrees => KNELL_VERDICT_EVIDENCE_DISAGREES,
        :approximate => KNELL_VERDICT_APPROXIMATE,
        :flow_failed => KNELL_VERDICT_FLOW_FAILED,
    ),
    :window => Dict(:tukey => KNELL_WINDOW_TUKEY, :none => KNELL_WINDOW_NONE),
    :spectral_type => Dict(
        :derive => KNELL_SPECTRAL_TYPE_DERIVE,
        :I => KNELL_SPECTRAL_TYPE_I,
        :Ib => KNELL_SPECTRAL_TYPE_IB,
        :II => KNELL_SPECTRAL_TYPE_II,
        :III => KNELL_SPECTRAL_TYPE_III,
    ),
    :oscillator => Dict(
        :peak => KNELL_OSCILLATOR_PEAK,
        :spiral => KNELL_OSCILLATOR_SPIRAL,
        Symbol("2m0") => KNELL_OSCILLATOR_2M0,
        :high => KNELL_OSCILLATOR_HIGH,
    ),
    :preset => Dict(:default => KNELL_PRESET_DEFAULT, :paper => KNELL_PRESET_PAPER),
    :gate => Dict(:auto => KNELL_GATE_AUTO, :on => KNELL_GATE_ON, :off => KNELL_GATE_OFF),
    :geometry => Dict(
        :default => KNELL_GEOMETRY_DEFAULT,
        :barycentre => KNELL_GEOMETRY_BARYCENTRE,
        :arrival => KNELL_GEOMETRY_ARRIVAL,
    ),
    :domain => Dict(:frequency => KNELL_DOMAIN_FREQUENCY, :time => KNELL_DOMAIN_TIME),
    :frame => Dict(:barycentre => KNELL_FRAME_BARYCENTRE, :detector => KNELL_FRAME_DETECTOR),
    :path => Dict(:trig => KNELL_PATH_TRIG, :linear => KNELL_PATH_LINEAR),
)

const FLAGS = (
    :chirp_mass_outside_calibration,
    :lambda_tilde_outside_calibration,
    :prompt_collapse_likely,
    :started_from_flow,
)

function code_of(setting::Symbol, choice)
    choices = CHOICES[setting]
    return get(choices, Symbol(choice)) do
        known = join(sort!(collect(keys(choices))), ", ")
        refuse(setting, " is ", repr(choice), "; expected one of ", known)
    end
end

name_of(setting::Symbol, code::Integer) = findfirst(==(code), CHOICES[setting])::Symbol

"The fields that a user sets or reads. Sizes, handles, and arrays with their lengths are left out."
function public_fields(T::Type)
    is_public(name) = !(name in (:size, :noise_length) || fieldtype(T, name) <: Ptr)
    return filter(is_public, collect(Symbol, fieldnames(T)))
end

"One of the library's structs, with the strings and arrays that it points to."
struct Settings{T<:CStruct}
    value::T
    referents::Vector{Any}
end

Base.unsafe_convert(::Type{Ptr{T}}, settings::Settings{T}) where {T} =
    Base.unsafe_convert(Ptr{T}, settings.value)

function Settings(::Type{T}, init, @nospecialize(keywords = (;))) where {T}
    value = T()
    call(init, value, sizeof(T))
    return apply!(Settings(value, Any[]), keywords)
end

"A keyword that is `nothing` leaves its field alone."
function apply!(@nospecialize(settings::Settings), @nospecialize(keywords))
    known = public_fields(typeof(settings.value))
    for name in keys(keywords)
        name in known ||
            refuse("there is no setting ", name, "; expected one of ", join(known, ", "))
        value = keywords[name]
        isnothing(value) || setfield!(settings.value, name, field_value(settings, name, value))
    end
    return settings
end

function field_value(@nospecialize(settings::Settings), name::Symbol, @nospecialize(value))
    haskey(CHOICES, name) && return code_of(name, value)
    T = fieldtype(typeof(settings.value), name)
    if T == Cstring
        value isa Union{AbstractString,Symbol} || refuse(name, " must be a string")
        text = String(value)
        push!(settings.referents, text)
        return Base.unsafe_convert(Cstring, text)
    end
    value isa Real || refuse(name, " must be a number")
    (T == Float64 || (isinteger(value) && 0 <= value <= typemax(T))) ||
        refuse(name, " is ", value, "; expected a whole number from 0 to ", typemax(T))
    return T(value)
end

function record(@nospecialize(value::CStruct))
    names = public_fields(typeof(value))
    return NamedTuple{Tuple(names)}(Any[plain_value(name, getfield(value, name)) for name in names])
end

function plain_value(name::Symbol, @nospecialize(value))
    haskey(CHOICES, name) && return name_of(name, value)
    value isa Cstring && return unsafe_string(value)
    return name in FLAGS ? value != 0 : value
end

record(settings::Settings) = GC.@preserve settings record(settings.value)
