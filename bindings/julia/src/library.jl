import Libdl
# HDF5 brings in the system's curl and OpenSSL. If they came first, Pkg and Downloads would get them
# in place of Julia's own.
import LibCURL_jll

# `ccall` reads these at its first use. The second, with HDF5, is loaded only for files.
libknell::String = ""
libknell_io::String = ""

"The folder of the libraries, or an empty string to leave the search to the system."
function library_folder()
    haskey(ENV, "KNELL_PREFIX") && return joinpath(abspath(ENV["KNELL_PREFIX"]), "lib")
    isnothing(Sys.which("pkg-config")) && return ""
    query = ignorestatus(`pkg-config --variable=libdir knell`)
    return readchomp(pipeline(query; stderr = devnull))
end

function __init__()
    folder = library_folder()
    global libknell = joinpath(folder, "libknell." * Libdl.dlext)
    global libknell_io = joinpath(folder, "libknell-io." * Libdl.dlext)
    try
        Libdl.dlopen(libknell)
    catch cause
        error(
            "$(sprint(showerror, cause))\nInstall knell with `./dev install PREFIX`, and set " *
            "KNELL_PREFIX to that folder.",
        )
    end
    found, needed = library_version(), pkgversion(Knell)
    (found >= needed && found.major == needed.major) ||
        error("$libknell is version $found, which Knell.jl $needed cannot use")
end

"The version of the knell library that is loaded."
function library_version()
    text = Ref{Cstring}()
    call(knell_version_get, Ref{Int64}(), text)
    return VersionNumber(unsafe_string(text[]))
end

"The report of `knell selftest`. Throws a `KnellError` that names any results that differ."
function selftest(; threads::Integer = 0)
    report = zeros(UInt8, KNELL_MESSAGE_SIZE)
    call(knell_selftest_run, threads, report, length(report))
    return text_in(report)
end
