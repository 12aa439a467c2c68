# A point is a vector, or a named tuple of numbers. Several are the columns of a matrix, or a named
# tuple of vectors.

const OnePoint = Union{AbstractVector{<:Real},NamedTuple{<:Any,<:Tuple{Vararg{Real}}}}

function require_names(given, parameters, what)
    all(in(given), parameters) && return
    refuse(what, " lack ", join(filter(!in(given), parameters), ", "))
end

function as_points(points::AbstractVecOrMat{<:Real}, parameters)
    size(points, 1) == length(parameters) || refuse(
        "a point has $(size(points, 1)) values; expected $(length(parameters)), in a vector or in ",
        "each column of a matrix",
    )
    return dense(Float64, points)
end

function as_points(point::NamedTuple{<:Any,<:Tuple{Vararg{Real}}}, parameters)
    require_names(keys(point), parameters, "the points")
    return Float64[point[name] for name in parameters]
end

function as_points(@nospecialize(table::NamedTuple), parameters)
    require_names(keys(table), parameters, "the points")
    points = Matrix{Float64}(undef, length(parameters), length(table[first(parameters)]))
    for (row, name) in enumerate(parameters)
        length(table[name]) == size(points, 2) || refuse("the columns differ in length")
        points[row, :] = table[name]
    end
    return points
end

"Gives a number for one point, and a vector for several. `fill!` takes a vector and the points."
function map_points(fill!::F, points, parameters) where {F}
    matrix = as_points(points, parameters)
    values = Vector{Float64}(undef, size(matrix, 2))
    fill!(values, matrix)
    return points isa OnePoint ? values[1] : values
end

"A named tuple of a matrix's rows."
function column_table(names, matrix::AbstractMatrix)
    columns = [matrix[row, :] for row in axes(matrix, 1)]
    return NamedTuple{Tuple(names),NTuple{length(names),eltype(columns)}}(Tuple(columns))
end
