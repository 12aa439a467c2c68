"""Long strain with seismic noise and lines, as GWOSC and its users store it."""

import ctypes
import gzip
import subprocess

import h5py
import libknell
import numpy as np
import pytest
import real_strain as real
from gwpy.timeseries import StateVector, TimeSeries
from real_strain import MERGER, RATE, START, write_case, write_gwosc
from support import QUICK, fit, knell, loglike, refusal, write_points

SECONDS = 64
MERGER_S = MERGER - START
TIMES = np.arange(1024) / RATE
TRUTH = {
    "log10_amplitude_peak": -19.6,
    "log10_damping_time_peak": -2.2,
    "f_peak": 2700.0,
    "alpha_peak": 0.5,
    "phase_peak": 1.0,
}
HDF5 = {"H1": 'strain = "H1.hdf5"'}


@pytest.fixture(scope="module")
def shot():
    return real.gaussian_noise(real.shot_psd, SECONDS, np.random.default_rng(1))


@pytest.fixture(scope="module")
def noise(shot):
    return shot + real.disturbances(SECONDS, np.random.default_rng(2))


@pytest.fixture(scope="module")
def signal():
    return real.signal("H1", real.oscillators(TRUTH, TIMES), SECONDS)


def stretch(strain, first_s, last_s):
    return strain[round(first_s * RATE) : round(last_s * RATE)].copy()


def estimate(strain, merger_s=MERGER_S):
    frequency, psd = np.empty((2, 32769))
    rows, averages = ctypes.c_int64(), ctypes.c_int64()
    first = ctypes.c_double.from_buffer(frequency)
    libknell.call(
        "knell_noise_estimate", strain, float(RATE), merger_s, 0.125, first, psd, rows, averages
    )
    return frequency[: rows.value], psd[: rows.value], averages.value


def at_truth(folder):
    return loglike(folder, write_points(folder / "points.txt", TRUTH))[0]


def fault(folder):
    return refusal("loglike", folder / "case.toml", write_points(folder / "points.txt", TRUTH))


def far_from_lines(f):
    centres = np.array([centre for centre, _ in real.TONES + real.RESONANCES])
    return (f > 500) & (f < 5000) & (abs(f[:, None] - centres).min(axis=1) > 60)


def test_the_estimate_is_gwpys_and_the_truth(noise, tmp_path):
    read = TimeSeries.read(write_gwosc(tmp_path / "H1.hdf5", noise), format="hdf5.gwosc")
    window = np.sin(np.pi * np.arange(RATE) / RATE) ** 4
    theirs = read.psd(1, 0.75, window=window, method="welch").value
    f, ours, averages = estimate(noise)
    assert np.array_equal(f, np.arange(8193))
    # Both average the same data, so they agree better than either does with the truth.
    ratio = (ours / theirs)[10:5000]
    assert ratio.mean() == pytest.approx(1, abs=0.005)
    assert ratio.std() < 0.05
    assert abs(np.log(ratio)).max() < 0.25
    over_truth = (ours / (real.shot_psd(f) + real.resonance_psd(f)))[far_from_lines(f)]
    assert over_truth.mean() == pytest.approx(1, abs=0.005)
    assert over_truth.std() < 1.2 / np.sqrt(averages) < 0.09


def test_the_estimate_ignores_the_signal_a_glitch_and_gaps(noise):
    f, clean, averages = estimate(noise)
    flawed = noise.copy()
    flawed[round((MERGER_S - 0.4) * RATE) : round((MERGER_S + 0.4) * RATE)] += 1e-15
    assert np.array_equal(estimate(flawed)[1], clean)
    flawed[[10 * RATE, 15 * RATE, 40 * RATE]] += 1e-15, 3e-18, 1e-17
    flawed[20 * RATE : 22 * RATE] = np.nan
    flawed[50 * RATE : 53 * RATE] = 0
    _, psd, fewer = estimate(flawed)
    assert averages - 25 < fewer < averages - 15
    assert (psd / clean)[far_from_lines(f)].mean() == pytest.approx(1, abs=0.005)


def test_four_seconds_give_a_coarser_estimate(shot):
    f, psd, averages = estimate(stretch(shot, 0, 4), 2.0)
    assert (f[1], averages) == (8, 68)
    assert (psd / real.shot_psd(f))[1:-1].mean() == pytest.approx(1, abs=0.02)


def test_the_likelihood_is_that_of_all_64_seconds(shot, signal, tmp_path):
    """Gaussian noise that is periodic over the file has an exact likelihood."""

    def psd_of(f):
        return real.shot_psd(f) + real.seismic_psd(f) + real.resonance_psd(f)

    strain = real.gaussian_noise(psd_of, SECONDS, np.random.default_rng(3)) + signal
    write_gwosc(tmp_path / "H1.hdf5", strain)
    real.write_psd(tmp_path / "psd.txt", psd_of, 1 / SECONDS)
    write_case(tmp_path, {"H1": HDF5["H1"] + '\npsd_file = "psd.txt"'})
    f = np.fft.rfftfreq(len(strain), 1 / RATE)
    weight = 4 / SECONDS / psd_of(f) * (f >= 500) * (f <= 4990)
    data = np.fft.rfft(strain) / RATE
    steps = [("f_peak", 0), ("f_peak", 5), ("phase_peak", 0.1), ("log10_amplitude_peak", 0.03)]
    points = [TRUTH | {name: TRUTH[name] + step} for name, step in steps]
    exact = []
    for point in points:
        h = real.signal_spectrum("H1", real.oscillators(point, TIMES), SECONDS)
        exact.append(weight @ ((data - h / 2) * h.conj()).real)
    columns = {name: [point[name] for point in points] for name in TRUTH}
    ours = loglike(tmp_path, write_points(tmp_path / "points.txt", columns))
    assert exact[0] > 1000
    assert ours[0] == pytest.approx(exact[0], rel=0.01)
    assert ours - ours[0] == pytest.approx(np.array(exact) - exact[0], abs=0.5)


def test_a_signal_is_recovered_as_if_the_psd_were_known(shot, noise, signal, tmp_path):
    write_gwosc(tmp_path / "H1.hdf5", noise + signal)
    result = fit(write_case(tmp_path, HDF5, extra=QUICK), "--threads", 1)
    recorded = result["meta_data"]["knell"]
    assert recorded["advisories"] == []
    [detector] = recorded["case"]["detector"]
    assert (detector["noise"], detector["noise_resolution"]) == ("estimate", 1)
    assert detector["noise_averages"] > 180

    # One reference knows the true PSD. The other also has no lines or seismic noise to deal with.
    real.write_psd(tmp_path / "true.txt", real.true_psd, 1 / SECONDS)
    real.write_psd(tmp_path / "shot.txt", real.shot_psd, 1)
    segment, start = real.segment_of(shot + signal)
    write_gwosc(tmp_path / "ideal.hdf5", segment, start=start)
    for lines, tolerance in (
        (HDF5["H1"] + '\npsd_file = "true.txt"', 0.4),
        ('strain = "ideal.hdf5"\npsd_file = "shot.txt"', 0.8),
    ):
        known = fit(write_case(tmp_path, {"H1": lines}, extra=QUICK), "--threads", 1)
        assert result["log_bayes_factor"] == pytest.approx(known["log_bayes_factor"], rel=0.1)
        for name, truth in TRUTH.items():
            ours, theirs = (np.array(one["posterior"]["content"][name]) for one in (result, known))
            assert abs(ours.mean() - theirs.mean()) < tolerance * theirs.std(), name
            assert ours.std() == pytest.approx(theirs.std(), rel=0.2), name
            assert abs(ours.mean() - truth) < 3 * ours.std(), name


@pytest.mark.parametrize(
    ("span_s", "curve", "least_scatter"),
    [
        ((0, 64), "", 0.7),
        ((0, 32.8), "", 0.7),
        ((30, 35), "", 0.7),
        ((0, 64), 'psd_file = "shot.txt"', 0.7),
        # These PSDs overstate most lines, which costs sensitivity but makes no false signal.
        ((31, 33), "", 0.3),
        ((32, 33), 'psd_file = "shot.txt"', 0.3),
        ((0, 32.5), "", 0.3),
        ((32.36, 64), 'psd_file = "shot.txt"', 0.3),
    ],
)
def test_a_line_does_not_pass_for_an_oscillator(noise, tmp_path, span_s, curve, least_scatter):
    """In noise, (d|h) / sqrt(h|h) is a unit normal for any h, even a lasting one on a line."""
    write_gwosc(tmp_path / "H1.hdf5", stretch(noise, *span_s), start=START + span_s[0])
    real.write_psd(tmp_path / "shot.txt", real.shot_psd, 1)
    write_case(tmp_path, {"H1": f"{HDF5['H1']}\n{curve}"})
    lines = np.array([centre for centre, _ in real.TONES[1:] + real.RESONANCES])
    on_lines = (lines[:, None] + [-16, 0, 16]).ravel()
    f, damping, phase = np.meshgrid(on_lines, [-3, -2, 0], [0, np.pi / 2], indexing="ij")
    columns = TRUTH | {"f_peak": f, "log10_damping_time_peak": damping, "alpha_peak": 0}

    def with_phase(turn):
        values = columns | {"phase_peak": phase + turn, "log10_amplitude_peak": -21}
        flat = {name: np.broadcast_to(value, f.shape).ravel() for name, value in values.items()}
        return loglike(tmp_path, write_points(tmp_path / "points.txt", flat))

    plus, minus = with_phase(0), with_phase(np.pi)
    z = (plus - minus) / 2 / np.sqrt(-plus - minus)
    assert abs(z).max() < 4
    assert least_scatter < z.std() < 1.3


def test_a_curve_gets_the_lines_that_it_lacks(shot, noise, signal, tmp_path):
    real.write_psd(tmp_path / "shot.txt", real.shot_psd, 1)
    write_case(tmp_path, {"H1": HDF5["H1"] + '\npsd_file = "shot.txt"'}, extra=QUICK)

    def fit_of(strain):
        write_gwosc(tmp_path / "H1.hdf5", strain)
        result = fit(tmp_path, "--threads", 1)
        return result["log_bayes_factor"], result["meta_data"]["knell"]["advisories"]

    ideal, advisories = fit_of(shot + signal)
    assert advisories == []
    with_lines, [advisory] = fit_of(noise + signal)
    assert "its curve lacks" in advisory
    assert "at 503 Hz" in advisory
    assert with_lines == pytest.approx(ideal, rel=0.1)
    # This line adds a tenth to the segment's power, and would have an SNR of 8 as an oscillator.
    line = np.cos(2 * np.pi * 2780 * np.arange(len(shot)) / RATE)
    assert fit_of(shot + 22 * np.sqrt(2 * real.shot_psd(2780)) * line)[0] < 2


@pytest.mark.parametrize(
    ("span_s", "words"),
    [((32, 33), "every 32 Hz"), ((31, 34), "every 16 Hz"), ((0, 32.5), "too close")],
)
def test_scarce_strain_still_gives_the_signal(noise, signal, tmp_path, span_s, words):
    write_gwosc(tmp_path / "H1.hdf5", stretch(noise + signal, *span_s), start=START + span_s[0])
    result = fit(write_case(tmp_path, HDF5, extra=QUICK), "--threads", 1)
    [advisory] = result["meta_data"]["knell"]["advisories"]
    assert words in advisory
    assert result["log_bayes_factor"] > 100
    for name, truth in TRUTH.items():
        draws = np.array(result["posterior"]["content"][name])
        assert abs(draws.mean() - truth) < 3 * draws.std(), name


def test_a_gap_beside_the_segment_costs_little_without_lines(shot, signal, tmp_path):
    rumble = real.gaussian_noise(real.seismic_psd, SECONDS, np.random.default_rng(4))
    strain = shot + rumble + signal
    write_gwosc(tmp_path / "H1.hdf5", strain)
    expected = at_truth(write_case(tmp_path, HDF5))
    for missing in (np.nan, 0):
        strain[round(32.495 * RATE) : 34 * RATE] = missing
        write_gwosc(tmp_path / "H1.hdf5", strain)
        assert at_truth(tmp_path) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("drift_hz_per_s", [0, 2])
def test_noise_with_a_line_at_the_expected_peak_is_no_detection(noise, tmp_path, drift_hz_per_s):
    t = np.arange(len(noise)) / RATE - MERGER_S
    line = np.cos(2 * np.pi * t * (2780 + drift_hz_per_s * t / 2))
    write_gwosc(tmp_path / "H1.hdf5", noise + 100 * np.sqrt(2 * real.shot_psd(2780)) * line)
    assert fit(write_case(tmp_path, HDF5, extra=QUICK), "--threads", 1)["log_bayes_factor"] < 2


def test_every_format_gives_the_same_likelihood(noise, signal, tmp_path):
    strain = stretch(noise + signal, 27, 35)
    strain[1000:2000] = strain[round(4.6 * RATE)] = np.nan
    write_gwosc(tmp_path / "gwosc.hdf5", strain, start=START + 27, compression="gzip")
    read = TimeSeries.read(tmp_path / "gwosc.hdf5", format="hdf5.gwosc")
    assert (read.name, read.t0.value, read.sample_rate.value) == ("H1:Strain", START + 27, RATE)
    read.write(tmp_path / "gwpy.hdf5")
    values = [f"{value:.16e}" for value in strain]
    (tmp_path / "gwosc.txt").write_text(real.gwosc_header("H1", START + 27, 8) + "\n".join(values))
    rows = [f"{time:.6f},{value}" for time, value in zip(read.times.value, values, strict=True)]
    present = [row.replace("e", "D") for row in rows if "nan" not in row]
    (tmp_path / "saved.csv").write_text("\ufeffRun 7\r\nTIME,Strain\r\n" + "\r\n".join(present))
    real.write_psd(tmp_path / "psd.txt", real.true_psd, 1 / 4)

    def value_from(name):
        return at_truth(write_case(tmp_path, {"H1": f'strain = "{name}"\npsd_file = "psd.txt"'}))

    expected = value_from("gwosc.hdf5")
    assert expected > 1000
    assert value_from("gwpy.hdf5") == value_from("gwosc.txt") == expected
    assert value_from("saved.csv") == pytest.approx(expected, abs=0.02)

    value_from("gwosc.txt")
    case = tmp_path / "case.toml"
    case.write_text(case.read_text().replace("gwosc.txt", "/dev/stdin"))
    with subprocess.Popen(["cat", tmp_path / "gwosc.txt"], stdout=subprocess.PIPE) as source:
        piped = knell("loglike", case, tmp_path / "points.txt", stdin=source.stdout)
    assert float(piped.stdout) == expected

    del rows[round((MERGER_S - 27) * RATE)]
    (tmp_path / "H1.txt").write_text("\n".join(rows))
    line = round((MERGER_S - 27) * RATE) + 1
    assert f"H1.txt:{line}: samples are missing" in fault(
        write_case(tmp_path, {"H1": 'psd_file = "psd.txt"'})
    )


def test_only_the_strain_near_the_merger_is_read(noise, signal, tmp_path):
    write_gwosc(tmp_path / "H1.hdf5", noise + signal, chunks=(RATE,), maxshape=(None,))
    expected = at_truth(write_case(tmp_path, HDF5))
    with h5py.File(tmp_path / "H1.hdf5", "a") as file:
        file["strain/Strain"].resize((10**7 * RATE,))
    assert at_truth(tmp_path) == expected


def test_flags_mark_gaps_and_known_faults(noise, signal, tmp_path):
    strain = stretch(noise + signal, 28, 38)
    write_case(tmp_path, HDF5, extra=QUICK)

    def write(strain, second, flag):
        flags = np.full(10, 127)
        flags[second] = flag
        return write_gwosc(tmp_path / "H1.hdf5", strain, start=START + 28, flags=flags)

    strain[8 * RATE : 9 * RATE] = np.nan
    write(strain, 8, 127)
    expected = at_truth(tmp_path)
    strain[8 * RATE : 9 * RATE] = 1e-17
    for flag in (0, 1):
        write(strain, 8, flag)
        assert at_truth(tmp_path) == expected

    bits = StateVector.read(write(stretch(noise + signal, 28, 38), 4, 1), format="hdf5.gwosc")
    assert list(bits.get_bit_series()["passes the cbc CAT1 test"].value[3:6]) == [True, False, True]
    [advisory] = fit(tmp_path, "--threads", 1)["meta_data"]["knell"]["advisories"]
    assert "fails CAT1" in advisory
    write(strain, 4, 0)
    assert "H1.hdf5: the strain has a gap at GPS 1187008882.36" in fault(tmp_path)


def with_gap(strain, at_s, missing=np.nan):
    strain[round((at_s - 28) * RATE) :][:2] = missing
    return strain


def upsampled(strain):
    return np.fft.irfft(np.fft.rfft(strain * np.hanning(len(strain)))[:20480], len(strain))


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda x: x[::4], {"rate": 4096}, "16 kHz files"),
        (lambda x: x, {"detector": "L1"}, "the strain of L1; expected that of H1"),
        (lambda x: x, {"detector": np.bytes_("V1")}, "the strain of V1; expected that of H1"),
        (lambda x: x, {"start": 100}, "the data run from GPS 100 to 110"),
        (lambda x: x, {"start": "noon"}, "found no strain"),
        (lambda x: with_gap(x, 32.44), {}, "a gap at GPS 1187008882.44"),
        (lambda x: with_gap(x, 32.44, 0), {}, "where it is zero"),
        (lambda x: 0 * x, {}, "too little strain"),
        (lambda x: 1e22 * x, {}, "neither whitened nor rescaled"),
        (upsampled, {}, "filtered or upsampled"),
    ],
)
def test_strain_that_will_not_do_is_refused(shot, tmp_path, change, options, words):
    strain = change(stretch(shot, 28, 38))
    write_gwosc(tmp_path / "H1.hdf5", strain, **({"start": START + 28} | options))
    message = fault(write_case(tmp_path, HDF5))
    assert "H1.hdf5" in message
    assert words in message


def test_gwoscs_text_is_checked_too(tmp_path):
    text = real.gwosc_header("L1", START + 32, 1) + "1e-21\n" * RATE
    (tmp_path / "H1.txt").write_text(text)
    assert "the strain of L1" in fault(write_case(tmp_path, {"H1": ""}))
    (tmp_path / "H1.txt").write_bytes(gzip.compress(text.encode()))
    assert "gunzip" in fault(tmp_path)


def test_a_file_needs_only_the_strain_and_its_two_attributes(noise, signal, tmp_path):
    strain = stretch(noise + signal, 28, 38)
    write_gwosc(tmp_path / "H1.hdf5", strain, start=START + 28)
    expected = at_truth(write_case(tmp_path, HDF5))
    with h5py.File(tmp_path / "H1.hdf5", "w") as file:
        file["strain/Strain"] = strain
        file["strain/Strain"].attrs.update(Xstart=START + 28, Xspacing=1 / RATE)
    assert at_truth(tmp_path) == expected


def test_a_bare_segment_gets_the_design_curve_and_a_warning(shot, signal, tmp_path):
    segment, start = real.segment_of(shot / 3 + signal)
    write_gwosc(tmp_path / "H1.hdf5", segment, start=start)
    recorded = fit(write_case(tmp_path, HDF5, extra=QUICK), "--threads", 1)["meta_data"]["knell"]
    assert recorded["case"]["detector"][0]["noise"] == "aLIGO_O4_high"
    assert "H1 has the design curve aLIGO_O4_high" in recorded["advisories"][0]
