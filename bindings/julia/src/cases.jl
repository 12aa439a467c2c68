"""
    Case(path)

A case file, with its data read and its likelihood ready. Reasons for care are logged as warnings.
"""
struct Case <: Model
    handle::Handle{knell_case}
    parameters::Vector{Symbol}
    columns::Vector{Symbol}
end

function Case(path::AbstractString)
    handle = Handle(knell_case, knell_case_free, knell_case_read, path)
    for advisory in eachsplit(text_of(knell_case_get_advisories, handle), '\n'; keepempty = false)
        @warn advisory
    end
    columns = Symbol.(split(text_of(knell_case_get_column_names, handle)))
    return Case(handle, parameters_among(columns), columns)
end

evaluator(::Case) = knell_case_evaluate

"Reads a text table of points by its headings, into a matrix with a column for each."
function read_points(case::Case, path::AbstractString)
    table = Handle(knell_table, knell_table_free, knell_case_read_points, case.handle, path)
    cells, count = Ref{Ptr{Float64}}(), Ref{Int64}()
    dimension = obtain(Int64, knell_table_get, table, cells, count)
    points = GC.@preserve table copy(unsafe_wrap(Array, cells[], (dimension, count[])))
    finalize(table)
    return points
end

function write_case(raw, folder::AbstractString, inputs...)
    report = zeros(UInt8, KNELL_MESSAGE_SIZE)
    call(raw, inputs..., folder, report, length(report))
    @info text_in(report)
    return joinpath(folder, "case.toml")
end

"""
    simulate_postmerger_case(folder; binary = (;), settings...)

Writes a case as `knell simulate` does, and gives the path of its file. The settings are the fields
of `knell_simulation_options` in knell.h, such as `snr = 30` and `oscillators = "peak,spiral"`.
`binary` has the keywords of [`predict_binary`](@ref).
"""
function simulate_postmerger_case(folder; binary = (;), settings...)
    options = Settings(knell_simulation_options, knell_simulation_options_init, settings)
    return write_case(knell_simulation_write, folder, options, binary_settings(binary))
end

"""
    simulate_mbhb_case(folder; observatory, layout, settings...)

Writes a case as `knell simulate --model mbhb` does, and gives the path of its file. The settings
are the fields of `knell_mbhb_simulation_options` in knell.h, such as `draw = true` and `seed`.
"""
function simulate_mbhb_case(
    folder;
    observatory = Observatory(reference_time_s = NaN),
    layout = TdiLayout(),
    settings...,
)
    options = Settings(knell_mbhb_simulation_options, knell_mbhb_simulation_options_init, settings)
    inputs = (options, observatory.settings, layout.settings)
    return write_case(knell_mbhb_simulation_write, folder, inputs...)
end
