"""Faults that users have reported against other tools. docs/testing.md lists these and the rest."""

import ctypes
import json
import os
import tomllib

import numpy as np
import pytest
import stored_samples as samples
from libknell import call, library, make
from support import BUILD, DAY, QUICK, edit, fit, knell, loglike, run, without_timing, write_points

RATE = 16384
SIDEREAL_DAY = 86164.0905


def simulate(folder, *options):
    """Returns the SNR and the source."""
    knell("simulate", "--out", folder, *options)
    truth = tomllib.loads((folder / "truth.toml").read_text())
    return truth["snr"], truth["parameters"]


def loglike_at(folder, point):
    [value] = loglike(folder, write_points(folder / "points.txt", point))
    return value


def draws_of(sampler):
    summary = (ctypes.c_int64 * 10)()
    call("knell_sampler_get_summary", sampler, summary)
    draws = np.empty((summary[1], summary[2]))
    call("knell_sampler_get_draws", sampler, draws)
    return bytes(summary), draws.tobytes()


@pytest.mark.parametrize("name", samples.FITS)
def test_each_kind_of_fit_keeps_its_bytes_when_saved_and_loaded_after_every_step(tmp_path, name):
    samples.unpack(tmp_path)
    case = make("knell_case_read", tmp_path / samples.FITS[name][0])
    unbroken, broken = (make("knell_case_create_sampler", case, None, None) for _ in range(2))
    call("knell_sampler_run", unbroken, None, None, None)
    size = ctypes.c_int64()
    call("knell_sampler_save", broken, None, 0, size)
    saved = ctypes.create_string_buffer(size.value)
    # A subset's own fit is not in the checkpoint, and starts again; so it is left to run.
    while samples.phase_of(broken) != samples.FINISHED:
        before = saved.raw
        call("knell_sampler_step", broken)
        call("knell_sampler_save", broken, saved, size.value, size)
        if saved.raw != before:
            library().knell_sampler_free(broken)
            broken = make("knell_case_create_sampler", case, None, None)
            call("knell_sampler_load", broken, saved, size.value)
    assert draws_of(broken) == draws_of(unbroken)


def test_a_signal_in_the_windows_flat_part_has_its_snr_whatever_the_roll_off(tmp_path):
    options = "--snr", 30, "--zero-noise", "--set", "log10_damping_time_peak=-2.7"
    snr, source = simulate(tmp_path, "--oscillators", "peak", *options)
    text = (tmp_path / "case.toml").read_text()
    for roll_off in 0.001, 0.004, 0.02:
        (tmp_path / "case.toml").write_text(
            text.replace('window = "none"', f"roll_off = {roll_off}")
        )
        assert loglike_at(tmp_path, source) == pytest.approx(snr**2 / 2, rel=1e-3)


def write_strain(path, times, strain):
    np.savetxt(path, np.column_stack([times, strain]), fmt=["%.9f", "%.17g"])


def test_strain_that_starts_off_the_grid_gives_the_injected_time_in_any_epoch(tmp_path):
    # GPS times this small keep nanoseconds in a double.
    options = "--geocent-time", 1000, "--detectors", "H1", "--oscillators", "peak", "--zero-noise"
    snr, source = simulate(tmp_path, "--snr", 30, *options)
    times, strain = np.loadtxt(tmp_path / "H1.txt", unpack=True)
    late = 0.37 / RATE
    turns = np.fft.rfftfreq(len(strain), 1 / RATE) * late
    strain = np.fft.irfft(np.fft.rfft(strain) * np.exp(2j * np.pi * turns))
    write_strain(tmp_path / "H1.txt", times + late, strain)
    assert loglike_at(tmp_path, source) == pytest.approx(snr**2 / 2, abs=1e-3)

    # A sidereal day on, the detector faces the same way.
    case = tmp_path / "case.toml"
    write_strain(tmp_path / "H1.txt", times + late + SIDEREAL_DAY, strain)
    edit(case, "geocent_time = 1000.0", f"geocent_time = {1000 + SIDEREAL_DAY}")
    assert loglike_at(tmp_path, source) == pytest.approx(snr**2 / 2, abs=1e-3)

    # With the phase known, the time is known to a thirtieth of a sample.
    edit(case, f"= {1000 + SIDEREAL_DAY}", f"= {1000 + SIDEREAL_DAY + 4e-5}")
    priors = (
        f"phase_peak = {source['phase_peak']}\nmerger_time = {{minimum = -1e-4, maximum = 1e-4}}"
    )
    edit(case, "[data]", f"{QUICK}[prior]\n{priors}\n[data]")
    found = fit(tmp_path)["posterior"]["content"]["merger_time"]
    assert np.median(found) == pytest.approx(-4e-5, abs=0.05 / RATE)


def test_a_series_that_starts_off_the_grid_gives_the_injected_time_in_any_epoch(tmp_path):
    start = 30 * DAY - 18000 + 5.55
    options = "--model", "mbhb", "--domain", "time", "--duration", 21600, "--start-time", start
    snr, source = simulate(tmp_path, *options, "--zero-noise")
    expected = loglike_at(tmp_path, source)
    assert expected == pytest.approx(snr**2 / 2, abs=0.1)

    edit(tmp_path / "case.toml", f"= {30 * DAY}", f"= {30 * DAY - 123.4}")
    source["coalescence_time"] += 123.4
    assert loglike_at(tmp_path, source) == pytest.approx(expected, abs=1e-4)
    sky = "\n".join(f"{key} = {source[key]}" for key in ("ecliptic_latitude", "ecliptic_longitude"))
    edit(tmp_path / "case.toml", 'preset = "paper"', sky + QUICK)
    found = fit(tmp_path)["posterior"]["content"]["coalescence_time"]
    assert abs(np.mean(found) - source["coalescence_time"]) < np.std(found) < 1.5


@pytest.mark.parametrize("domain", ["frequency", "time"])
def test_any_mass_gives_finite_data_or_a_refusal_that_names_it(tmp_path, domain):
    command = "simulate", "--model", "mbhb", "--domain", domain, "--duration", 7200, "--force"
    for mass in 1, 99, 100, 1e3, 1e4, 1e7, 1e10, 1e11:
        for rest in "mass_ratio=1,chi_1=1,chi_2=1", "mass_ratio=0.01,chi_1=-1":
            setting = "--out", tmp_path, "--set", f"chirp_mass={mass},{rest}"
            # The heaviest source rings for longer than any series that can be simulated.
            is_possible = 100 <= mass <= (1e10 if domain == "frequency" else 1e7)
            done = knell(*command, *setting, status=0 if is_possible else 2)
            if done.returncode == 0:
                assert np.isfinite(np.loadtxt(tmp_path / "data.txt")).all()
            else:
                assert "chirp_mass" in done.stderr


def test_a_flows_draws_outside_the_prior_do_not_bias_the_evidence(tmp_path):
    """The source is on the prior's edge. To drop half of the draws uncounted would add ln 2."""
    simulate(tmp_path, "--model", "mbhb", "--set", "chirp_mass=1e6", "--zero-noise")
    with (tmp_path / "case.toml").open("a") as case:
        case.write("\n[sampler]\nparticles = 256\neffective_draws = 1000\n")
    corrected, exact = fit(tmp_path, "--method", "flow"), fit(tmp_path)
    assert corrected["meta_data"]["knell"]["diagnostics"]["started_from_flow"] == 1
    assert corrected["log_bayes_factor"] == pytest.approx(exact["log_bayes_factor"], abs=0.15)


def host(folder, cycles, **environment):
    command = BUILD / "tests/cli/host", BUILD / "capi/io/libknell-io.so", cycles
    return run(*command, cwd=folder, env=os.environ | {"LC_ALL": "C"} | environment).stdout


def test_tiny_numbers_survive_a_host_whose_locale_has_a_decimal_comma(event, tmp_path):
    run("localedef", "--inputfile", "de_DE", "--charmap", "ISO-8859-1", tmp_path / "de_DE")
    edit(
        event / "case.toml",
        "[data]",
        "[prior]\nalpha_peak = -1.5e-308\nphase_peak = 1e-308\n[data]",
    )
    assert "half=0,5" in host(event, 1, LOCPATH=str(tmp_path), LC_ALL="de_DE")
    table = np.genfromtxt(event / "host.dat", names=True)
    result = json.loads((event / "host.json").read_text())
    for draws in table, result["posterior"]["content"]:
        assert ({*draws["alpha_peak"]}, {*draws["phase_peak"]}) == ({-1.5e-308}, {1e-308})
    fit(event)
    assert without_timing(event / "host.json") == without_timing(event / "result.json")
    assert np.array_equal(loglike(event, event / "host.dat"), table["log_likelihood"])


def test_a_hundred_cycles_of_loading_fitting_and_unloading_leave_no_thread_or_file(tmp_path):
    _, source = simulate(tmp_path, "--oscillators", "peak", *samples.as_options(samples.SEGMENT))
    known = "".join(f"{name} = {value}\n" for name, value in source.items() if name != "phase_peak")
    edit(tmp_path / "case.toml", "[data]", f"{samples.SAMPLER}[prior]\n{known}[data]")
    assert "threads=1 files=0" in host(tmp_path, 100)
