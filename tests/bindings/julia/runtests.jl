include("support.jl")

# One process runs them all, since most of the time goes to compiling what they share.
@testset verbose = true "Knell" begin
    @testset "$name" for name in filter(contains(r"^test_.*\.jl$"), readdir(@__DIR__))
        include(name)
    end
end
