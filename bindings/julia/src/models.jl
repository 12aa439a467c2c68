"""
A built-in likelihood with its data: a [`PostmergerModel`](@ref), an [`MbhbModel`](@ref) or a
[`Case`](@ref). It never changes, so threads may share it. `close` frees it at once.
"""
abstract type Model <: Owner end

"The columns that follow the parameters in every fit."
const DENSITY_COLUMNS = [:log_likelihood, :log_prior]

parameters_among(columns) = columns[1:findfirst(==(first(DENSITY_COLUMNS)), columns)-1]

"The model's parameters, in the order of a point's values."
parameter_names(model::Model) = copy(model.parameters)

function Base.show(io::IO, model::Model)
    print(io, nameof(typeof(model)), "(", join(model.parameters, ", "), ")")
end

"""
    points_matrix(model, table)

A matrix with a column for each row of a column table, such as a fit's `draws`.
"""
points_matrix(model::Model, table) = as_points(table, model.parameters)

"""
    log_likelihood(model, points; pool = nothing)

The ratio against noise, (d|h) - (h|h)/2. It is a number for a vector or a named tuple of numbers,
and a vector for the columns of a matrix or the rows of a column table.
"""
log_likelihood(model::Model, points; pool = nothing) =
    map_model(evaluator(model), model, points, pool)

"""
    log_likelihood!(values, model, points; pool = nothing)

Writes [`log_likelihood`](@ref) to `values`. For arrays of `Float64`, Julia allocates nothing.
"""
function log_likelihood!(values, model::Model, points; pool = nothing)
    matrix = as_points(points, model.parameters)
    length(values) == size(matrix, 2) ||
        refuse("the output has ", length(values), " values for ", size(matrix, 2), " points")
    arrays = (counted(matrix)..., writable(Float64, values)...)
    call(evaluator(model), model.handle, arrays..., pool_handle(pool))
    return values
end

"For a function of the library that gives one number for each point."
function map_model(raw::F, model::Model, points, pool) where {F}
    return map_points(points, model.parameters) do values, matrix
        call(raw, model.handle, counted(matrix)..., counted(values)..., pool_handle(pool))
    end
end
