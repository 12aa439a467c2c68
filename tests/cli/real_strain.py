"""Strain like a real detector's, and the files that hold it, made without knell."""

import h5py
import lal
import numpy as np

RATE = 16384
START = 1187008850
MERGER = START + 32.43
RA, DEC = 3.446, -0.408
# Each line's frequency, and its amplitude density over the floor's at a resolution of 1 Hz.
TONES = ((60.0, 30), (502.7, 3000), (509.3, 1000), (1004.1, 300), (1471.9, 100), (2950.4, 300))
# These are thermal: Gaussian noise with a Lorentzian profile.
RESONANCES = ((514.2, 100), (997.6, 100), (1483.3, 30), (2410.5, 100), (2661.8, 30), (3720.2, 100))
HALF_WIDTH_HZ = 0.02


def shot_psd(f):
    return 4e-24**2 * (1 + (f / 450) ** 2)


def seismic_psd(f):
    """Starts at 10 Hz, where it is 250 000 times the shot noise in amplitude."""
    return np.where(f >= 10, 1e-18**2 * (10 / np.maximum(f, 10)) ** 16, 0)


def resonance_psd(f, shift_hz=0):
    psd = np.zeros_like(f)
    for centre, height in RESONANCES:
        profile = HALF_WIDTH_HZ / np.pi / ((f - centre - shift_hz) ** 2 + HALF_WIDTH_HZ**2)
        psd += height**2 * shot_psd(centre) * profile
    return psd


def true_psd(f, shift_hz=0):
    """On an even grid from 0 Hz, where each tone fills its nearest bin."""
    psd = shot_psd(f) + seismic_psd(f) + resonance_psd(f, shift_hz)
    for centre, height in TONES:
        psd[round((centre + shift_hz) / f[1])] += height**2 * shot_psd(centre) / f[1]
    return psd


def gaussian_noise(psd_of, seconds, rng):
    count = seconds * RATE
    psd = psd_of(np.fft.rfftfreq(count, 1 / RATE))
    return np.fft.irfft(np.fft.rfft(rng.normal(size=count)) * np.sqrt(psd * RATE / 2))


def disturbances(seconds, rng, shift_hz=0):
    """All of the noise but the shot noise."""
    strain = gaussian_noise(lambda f: seismic_psd(f) + resonance_psd(f, shift_hz), seconds, rng)
    t = np.arange(len(strain)) / RATE
    for centre, height in TONES:
        cycles = ((centre + shift_hz) * t + rng.uniform()) % 1
        strain += height * np.sqrt(2 * shot_psd(centre)) * np.cos(2 * np.pi * cycles)
    return strain


def oscillators(point, t):
    """h+ + i hx, from the parameters by name."""
    h = np.zeros(len(t), complex)
    for name in [key.removeprefix("f_") for key in point if key.startswith("f_")]:
        angle = 2 * np.pi * point[f"f_{name}"] * t * (1 + point[f"alpha_{name}"] * t)
        decay = t / 10 ** point[f"log10_damping_time_{name}"]
        angle += point[f"phase_{name}"]
        h += 10 ** point[f"log10_amplitude_{name}"] * np.exp(1j * angle - decay)
    return h


def signal_spectrum(detector, waveform, seconds):
    """Time step times DFT of what a detector sees of a waveform that starts at MERGER."""
    site = lal.cached_detector_by_prefix[detector]
    angle = lal.GreenwichMeanSiderealTime(MERGER)
    plus, cross = lal.ComputeDetAMResponse(site.response, RA, DEC, 0, angle)
    arrival = MERGER - START + lal.TimeDelayFromEarthCenter(site.location, RA, DEC, MERGER)
    spectrum = np.fft.rfft(plus * waveform.real + cross * waveform.imag, seconds * RATE) / RATE
    return spectrum * np.exp(-2j * np.pi * np.arange(len(spectrum)) / seconds * arrival)


def signal(detector, waveform, seconds):
    return np.fft.irfft(signal_spectrum(detector, waveform, seconds)) * RATE


def write_gwosc(path, strain, detector="H1", start=START, rate=RATE, flags=None, **storage):
    """The layout that gwosc.org/view_file lists."""
    seconds = len(strain) // rate
    flags = np.full(seconds, 127) if flags is None else flags
    with h5py.File(path, "w") as file:
        file["meta/Detector"], file["meta/GPSstart"] = detector, start
        file["meta/Duration"] = seconds
        file["quality/simple/DQDescriptions"] = [b"data present", b"passes the cbc CAT1 test"]
        file.create_dataset("strain/Strain", data=strain, **storage).attrs["Xspacing"] = 1 / rate
        file.create_dataset("quality/simple/DQmask", data=flags, dtype="u4").attrs["Xspacing"] = 1.0
        for name in ("strain/Strain", "quality/simple/DQmask"):
            file[name].attrs.update(Xstart=start, Xunits="second", Yunits="")
    return path


def gwosc_header(detector, start, seconds):
    return (
        f"# Gravitational wave strain for GW170817_R1 for {detector} (see http://losc.ligo.org)\n"
        f"# This file has {RATE} samples per second\n# starting GPS {start} duration {seconds}\n"
    )


def write_case(folder, detectors, oscillator_names=("peak",), extra=""):
    """`detectors` has the lines of each [[detector]], by its name."""
    text = f"[source]\nchirp_mass = 1.175\nlambda_tilde = 800\ngeocent_time = {MERGER}\n"
    text += f"ra = {RA}\ndec = {DEC}\noscillators = {list(oscillator_names)}\n"
    for name, lines in detectors.items():
        text += f'[[detector]]\nname = "{name}"\n{lines}\n'
    (folder / "case.toml").write_text(text + extra)
    return folder


def write_psd(path, psd_of, step_hz):
    f = np.arange(0, 5100, step_hz)
    psd = psd_of(f)
    # A row in each hertz, and every row near a line.
    keep = (f % 1 == 0) | (abs(np.gradient(np.gradient(psd))) > 1e-4 * psd)
    np.savetxt(path, np.column_stack([f, psd])[keep], "%.10g")
    return path


def segment_of(strain):
    """The default segment, and its first sample's GPS time."""
    first = round((MERGER - START) * RATE) - 1024
    return strain[first : first + 2048], START + first / RATE
