"""The likelihood does not depend on the inspiral."""

import ctypes
import itertools

import chirp
import libknell
import numpy as np
import pytest
import real_strain as real
from chirp import REMNANT
from real_strain import MERGER, RATE, START, write_case, write_gwosc
from support import QUICK, fit, loglike, refusal, write_points

SECONDS = 40
NAMES = "H1", "L1"
BANK = [
    REMNANT | {"f_peak": f, "log10_damping_time_peak": damping, "phase_peak": phase}
    for f, damping, phase in itertools.product(
        (1100, 1700, 2300, 2700, 3900), (-3.3, -2.8, -2.3), (0, 0.8, 1.6, 2.4)
    )
]


@pytest.fixture(scope="module")
def inspiral():
    return chirp.with_unit_snr({name: chirp.inspiral(name, SECONDS) for name in NAMES})


@pytest.fixture(scope="module")
def remnant():
    return chirp.with_unit_snr({name: chirp.remnant(name, SECONDS) for name in NAMES})


@pytest.fixture(scope="module")
def shot():
    rng = np.random.default_rng(1)
    return {name: real.gaussian_noise(real.shot_psd, SECONDS, rng) for name in NAMES}


@pytest.fixture(scope="module")
def noise(shot):
    return shot["H1"] + real.disturbances(SECONDS, np.random.default_rng(2))


def write_segments(folder, strains, data="", extra=""):
    """A case of the default segment alone, under the shot noise's curve."""
    real.write_psd(folder / "shot.txt", real.shot_psd, 1)
    for name, strain in strains.items():
        segment, start = real.segment_of(strain)
        write_gwosc(folder / f"{name}.hdf5", segment, name, start)
    lines = {name: f'strain = "{name}.hdf5"\npsd_file = "shot.txt"' for name in strains}
    return write_case(folder, lines, extra=f"[data]\n{data}\n{extra}")


def products(folder, points):
    """(d|h) and (h|h) of each point, from the likelihoods of h and -h."""
    both = points + [point | {"phase_peak": point["phase_peak"] + np.pi} for point in points]
    columns = {name: [point[name] for point in both] for name in REMNANT}
    plus, minus = loglike(folder, write_points(folder / "points.txt", columns)).reshape(2, -1)
    return (plus - minus) / 2, -plus - minus


def test_the_likelihood_is_that_of_the_samples_after_the_merger(tmp_path, shot, inspiral, remnant):
    """As the manual states it, by dense algebra."""
    strain = shot["H1"] + 10 * inspiral["H1"] + 20 * remnant["H1"]
    write_segments(tmp_path, {"H1": strain}, 'window = "none"\ngate = "on"')
    overlaps, powers = products(tmp_path, BANK)

    segment, start = real.segment_of(strain)
    plus, cross, arrival_s = chirp.geometry("H1")
    merger_s = arrival_s - (start - START)
    f = np.fft.rfftfreq(2048, 1 / RATE)
    in_band = (f >= 500) & (f <= 4990)
    outside = real.shot_psd(504) * 0.1 * 30**2 / (1 + (f / 1500) ** 2)
    covariance = np.fft.irfft(np.where(in_band, real.shot_psd(f), outside)) * RATE / 2
    kept = np.arange(1, min(1024, int(2048 - merger_s * RATE)))
    waveforms = np.array([real.oscillators(point, np.arange(1024) / RATE) for point in BANK])
    spectra = np.fft.rfft(plus * waveforms.real + cross * waveforms.imag, 2048)
    h = np.fft.irfft(spectra * in_band)[:, kept]
    d = np.fft.irfft(np.fft.rfft(segment) * in_band * np.exp(2j * np.pi * f * merger_s))[kept]
    weighted = np.linalg.solve(covariance[abs(kept[:, None] - kept)], h.T).T
    exact_powers = (weighted * h).sum(axis=1)
    assert overlaps / np.sqrt(powers) == pytest.approx(weighted @ d / np.sqrt(powers), abs=0.01)
    assert (powers > exact_powers * (1 - 1e-4)).all()
    assert powers == pytest.approx(exact_powers, rel=0.01)


@pytest.mark.parametrize(
    ("data", "snr"),
    [
        ("", 30),
        ("", 1000),
        ('window = "none"', 300),
        ("duration = 0.09375", 300),
        ("minimum_frequency = 1500", 300),
        ("maximum_frequency = 3000", 300),
    ],
)
def test_an_inspiral_overlaps_no_oscillator(tmp_path, inspiral, data, snr):
    def leaked_snr(gate):
        write_segments(tmp_path, strains, f'{data}\ngate = "{gate}"')
        overlaps, powers = products(tmp_path, BANK)
        return max(abs(overlaps) / np.sqrt(powers))

    strains = {name: snr * strain for name, strain in inspiral.items()}
    assert leaked_snr("off") > 0.03 * snr
    assert leaked_snr("auto") < 0.7


@pytest.mark.parametrize(("data", "late_s"), [("", 0), ("duration = 0.09375", 10 / RATE)])
def test_the_likelihood_peaks_at_the_true_amplitude(tmp_path, inspiral, data, late_s):
    late = round(late_s * RATE)
    strains = {
        name: np.roll(300 * inspiral[name] + chirp.remnant(name, SECONDS), late) for name in NAMES
    }
    write_segments(tmp_path, strains, data, f"[prior]\nmerger_time = {late_s}")
    [overlap], [power] = products(tmp_path, [REMNANT])
    assert power > 100
    assert overlap == pytest.approx(power, rel=0.01)


def test_lines_do_not_ring_with_the_inspiral(tmp_path, noise, inspiral):
    """The noise cancels between opposite inspirals, even for lasting oscillators on its lines."""
    lines = [centre for centre, _ in real.TONES + real.RESONANCES if centre > 900]
    lasting = [
        REMNANT | {"f_peak": f, "log10_damping_time_peak": -1, "phase_peak": phase}
        for f, phase in itertools.product([*lines, 1100, 1250], (0, 1.6))
    ]

    def snrs(strain):
        write_gwosc(tmp_path / "H1.hdf5", noise + strain)
        write_case(tmp_path, {"H1": 'strain = "H1.hdf5"'})
        overlaps, powers = products(tmp_path, BANK + lasting)
        return overlaps / np.sqrt(powers)

    loud = 1000 * chirp.with_unit_snr({"H1": inspiral["H1"]})["H1"]
    assert abs(snrs(loud) - snrs(-loud)).max() / 2 < 1


def test_a_loud_inspiral_in_real_strain_is_no_detection(tmp_path, noise, inspiral):
    def fit_of(strain, gate):
        write_gwosc(tmp_path / "H1.hdf5", noise + strain)
        extra = f'[data]\ngate = "{gate}"\n{QUICK}'
        write_case(tmp_path, {"H1": 'strain = "H1.hdf5"'}, ("spiral",), extra)
        return fit(tmp_path, "--threads", 1)

    alone = chirp.with_unit_snr({"H1": inspiral["H1"]})["H1"]
    gated, ungated = fit_of(1000 * alone, "auto"), fit_of(300 * alone, "off")
    recorded = gated["meta_data"]["knell"]
    assert gated["log_bayes_factor"] < 1
    assert ["favours noise" in line for line in recorded["advisories"]] == [True]
    assert recorded["case"]["data"]["gate_time"] == 0
    assert recorded["case"]["data"]["inspiral_snr"] == pytest.approx(1000, rel=0.1)
    assert ungated["log_bayes_factor"] > 10
    assert "leaks into the fit" in ungated["meta_data"]["knell"]["advisories"][0]
    assert "gate_time" not in ungated["meta_data"]["knell"]["case"]["data"]


def test_a_fit_is_the_same_with_and_without_the_inspiral(tmp_path, shot, inspiral, remnant):
    def fit_of(snr, gate):
        strains = {name: shot[name] + 20 * remnant[name] + snr * inspiral[name] for name in NAMES}
        return fit(write_segments(tmp_path, strains, f'gate = "{gate}"', QUICK), "--threads", 1)

    alone, joined = fit_of(0, "on"), fit_of(30, "auto")
    assert alone["log_bayes_factor"] > 100
    assert joined["log_bayes_factor"] == pytest.approx(alone["log_bayes_factor"], abs=1.5)
    assert joined["log_noise_evidence"] == pytest.approx(alone["log_noise_evidence"], abs=3)
    for name in REMNANT:
        ours, theirs = (np.array(one["posterior"]["content"][name]) for one in (joined, alone))
        assert abs(ours.mean() - theirs.mean()) < 0.25 * theirs.std(), name


def test_an_uncertain_merger_is_gated_up_to_its_latest_time(tmp_path, shot, inspiral, remnant):
    def fit_of(remnant_snr):
        late = {
            name: np.roll(300 * inspiral[name] + remnant_snr * remnant[name], 8) for name in NAMES
        }
        prior = "[prior]\nmerger_time = { minimum = -0.001, maximum = 0.001 }"
        write_segments(
            tmp_path, {name: shot[name] + late[name] for name in NAMES}, "", prior + QUICK
        )
        return fit(tmp_path, "--threads", 1)

    assert fit_of(0)["log_bayes_factor"] < 1
    result = fit_of(20)
    assert result["fixed_parameter_keys"] == ["merger_time"]
    assert "+1 ms, so merger_time is fixed" in result["meta_data"]["knell"]["advisories"][0]
    f_peak = np.array(result["posterior"]["content"]["f_peak"])
    assert abs(f_peak.mean() - 2700) < 3 * f_peak.std() < 60
    points = write_points(tmp_path / "points.txt", REMNANT | {"merger_time": 0})
    assert "gated up to 0.001 s" in refusal("loglike", tmp_path / "case.toml", points)


class NetworkOptions(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_int64),
        *((name, ctypes.c_double) for name in ("time", "ra", "dec", "psi", "duration", "rate")),
        *((name, ctypes.c_double) for name in ("minimum", "maximum")),
        ("window", ctypes.c_int64),
        ("roll_off", ctypes.c_double),
    )


def is_gated(segments, lowest_hz):
    """By default, for periodic segments in the shot noise, whose curve starts with the band."""
    library, network, likelihood = libknell.library(), ctypes.c_void_p(), ctypes.c_void_p()
    size = ctypes.sizeof(NetworkOptions)
    options = NetworkOptions(size, MERGER, real.RA, real.DEC, 0, 0.125, RATE, lowest_hz, 4990, 1, 0)
    libknell.call("knell_network_create", options, network)
    f = np.arange(lowest_hz, 5100, 20.0)
    psd = real.shot_psd(f)
    for index, (name, segment) in enumerate(segments.items()):
        curve = f.ctypes, psd.ctypes, ctypes.c_int64(len(f))
        assert library.knell_network_add_detector(network, name.encode(), *curve, None) == 0
        start = ctypes.c_int64(START), ctypes.c_double(real.segment_of(segment)[1] - START)
        data = ctypes.c_int64(index), *start, segment.ctypes, ctypes.c_int64(len(segment))
        assert library.knell_network_set_strain(network, *data, None) == 0
    gate = (ctypes.c_int64 * 4)()
    assert library.knell_postmerger_create(network, ctypes.byref(likelihood), None) == 0
    assert library.knell_postmerger_get_gate(likelihood, gate, None) == 0
    library.knell_postmerger_free(likelihood)
    library.knell_network_free(network)
    return gate[0] == 1


def share_gated(signals, snr, rng, count, shift=0, lowest_hz=500):
    def segment(name):
        white = np.fft.rfft(rng.normal(size=2048))
        noise = white * np.sqrt(real.shot_psd(np.fft.rfftfreq(2048, 1 / RATE)) * RATE / 2)
        return np.fft.irfft(noise) + snr * np.roll(real.segment_of(signals[name])[0], shift)

    return np.mean(
        [is_gated({name: segment(name) for name in NAMES}, lowest_hz) for _ in range(count)]
    )


def test_only_an_inspiral_is_gated(inspiral, remnant):
    rng = np.random.default_rng(3)
    assert share_gated(inspiral, 0, rng, 100) == 0
    assert share_gated(inspiral, 16, rng, 30) == 1
    for snr, shift in itertools.product((30, 300, 3000), (-400, -60, -15, 0, 15, 400)):
        assert share_gated(remnant, snr, rng, 3, shift) == 0, (snr, shift)


@pytest.mark.parametrize("lowest_hz", [1000, 1100, 1200, 1400, 1500])
def test_an_inspiral_is_found_with_no_low_frequencies(inspiral, remnant, lowest_hz):
    rng = np.random.default_rng(4)
    assert share_gated(inspiral, 300, rng, 10, lowest_hz=lowest_hz) == 1
    for snr in 0, 30, 3000:
        assert share_gated(remnant, snr, rng, 10, lowest_hz=lowest_hz) == 0, snr


@pytest.mark.parametrize("frequencies", [[512], [1000], [504, 520, 1016]])
def test_lines_that_the_curve_lacks_are_no_inspiral_and_hide_none(inspiral, frequencies):
    rng = np.random.default_rng(5)
    times = np.arange(SECONDS * RATE) / RATE
    hum = sum(np.sin(2 * np.pi * f * times + f) for f in frequencies)
    lines = chirp.with_unit_snr(dict.fromkeys(NAMES, hum))
    in_a_segment = np.sqrt(SECONDS / 0.125)
    for snr in 15, 20, 50:
        assert share_gated(lines, snr * in_a_segment, rng, 10) == 0, snr
    both = {name: 20 * in_a_segment * lines[name] + 50 * inspiral[name] for name in NAMES}
    assert share_gated(both, 1, rng, 10) == 1
