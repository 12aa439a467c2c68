# speed.jl CASE.toml POINTS.txt: the measurements of ../c/speed.c.
using Knell
using Printf

cpu_time_s() = @ccall(clock()::Clong) / 1e6

function time_s(action::F, calls) where {F}
    start_s = cpu_time_s()
    for _ in 1:calls
        action()
    end
    return cpu_time_s() - start_s
end

"The least CPU time of a call, among trials of at least a tenth of a second."
function least_time_s(action, trials)
    action() # Compiles it.
    calls = 1
    while time_s(action, calls) < 0.1
        calls *= 2
    end
    return minimum([time_s(action, calls) for _ in 1:trials]) / calls
end

function main(case_path, points_path)
    case = Case(case_path)
    points = read_points(case, points_path)
    point = points[:, 1]
    single_s = least_time_s(() -> log_likelihood(case, point), 7)
    batch_s = least_time_s(() -> log_likelihood(case, points), 7)
    fit_s = least_time_s(() -> fit_model(case; examine = false), 3) # Up to the draws, as in C.
    @printf "single_call_us %.3f\n" 1e6 * single_s
    @printf "batch_us_per_point %.3f\n" 1e6 * batch_s / size(points, 2)
    @printf "fit_cpu_s %.3f\n" fit_s
end

main(ARGS...)
