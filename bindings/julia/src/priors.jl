"One parameter's prior. Those of a model are a named tuple, which `merge` can change."
struct Prior
    raw::knell_prior
end

function Prior(kind::Symbol, minimum, maximum, mean = 0, sigma = 1)
    raw = knell_prior(code_of(:kind, kind), minimum, maximum, mean, sigma)
    call(knell_prior_evaluate, [raw], 1, C_NULL, 0, C_NULL, 0) # The library checks it.
    return Prior(raw)
end

Base.propertynames(::Prior) = fieldnames(knell_prior)

function Base.getproperty(prior::Prior, name::Symbol)
    value = getfield(getfield(prior, :raw), name)
    return name == :kind ? name_of(:kind, value) : value
end

function Base.show(io::IO, prior::Prior)
    (; kind, minimum, maximum, mean, sigma) = prior
    arguments = kind == :fixed ? [minimum] : [minimum, maximum]
    kind == :normal && pushfirst!(arguments, mean, sigma)
    print(io, kind, "_prior(", join(arguments, ", "), ")")
end

"A constant density between the bounds."
uniform_prior(minimum, maximum) = Prior(:uniform, minimum, maximum)

"Uniform, with its two ends joined."
periodic_prior(minimum, maximum) = Prior(:periodic, minimum, maximum)

"Density 1/x, between positive bounds."
log_uniform_prior(minimum, maximum) = Prior(:log_uniform, minimum, maximum)

"Density sin x, within 0 to π."
sine_prior(minimum = 0, maximum = π) = Prior(:sine, minimum, maximum)

"Density cos x, within -π/2 to π/2."
cosine_prior(minimum = -π / 2, maximum = π / 2) = Prior(:cosine, minimum, maximum)

"Holds a parameter at one value."
fixed_prior(value) = Prior(:fixed, value, value)

"A normal of this mean and standard deviation, which is then cut at the bounds."
normal_prior(mean, sigma, minimum = -Inf, maximum = Inf) =
    Prior(:normal, minimum, maximum, mean, sigma)

names_in(@nospecialize(priors::NamedTuple)) = collect(Symbol, keys(priors))

"The priors as C takes them, in the order of `parameters`."
function raw_priors(@nospecialize(priors::NamedTuple), parameters::Vector{Symbol})
    for name in names_in(priors)
        priors[name] isa Prior || refuse("the prior of ", name, " is a ", typeof(priors[name]))
        name in parameters ||
            refuse("the model has no parameter ", name, "; it has ", join(parameters, ", "))
    end
    require_names(names_in(priors), parameters, "the priors")
    return knell_prior[getfield(priors[name], :raw) for name in parameters]
end

"Calls a function whose last arguments are the priors that it writes."
function written_priors(parameters::Vector{Symbol}, raw, arguments...)
    priors = Vector{knell_prior}(undef, length(parameters))
    call(raw, arguments..., priors, length(priors))
    return NamedTuple{Tuple(parameters)}(Tuple(map(Prior, priors)))
end

"""
    log_prior(priors, points)

The joint log density of a named tuple of priors, at one point or several.
"""
function log_prior(priors::NamedTuple, points)
    parameters = names_in(priors)
    raw = raw_priors(priors, parameters)
    return map_points(points, parameters) do values, matrix
        call(knell_prior_evaluate, raw, length(raw), counted(matrix)..., counted(values)...)
    end
end
