@testset "each choice of knell.h has a name" begin
    constants = String.(names(Knell; all = true))
    for (setting, choices) in Knell.CHOICES
        family = setting == :kind ? "PRIOR" : uppercase(String(setting))
        members = filter(startswith("KNELL_$(family)_"), constants)
        @test Set(values(choices)) == Set(getfield(Knell, Symbol(name)) for name in members)
    end
end

@testset "each exported name is documented" begin
    documented = [binding.var for binding in keys(Docs.meta(Knell))]
    @test issubset(names(Knell), documented)
    @test library_version() == pkgversion(Knell)
end

@testset "the self-test passes" begin
    @test endswith(selftest(threads = 1), "checks give the recorded bytes.\n")
end
