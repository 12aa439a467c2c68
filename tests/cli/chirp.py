"""An inspiral and its remnant as detectors see them, made without knell."""

import lal
import numpy as np
import real_strain as real
from real_strain import MERGER, RATE, START

REMNANT = {
    "log10_amplitude_peak": -20.0,
    "log10_damping_time_peak": -2.3,
    "f_peak": 2700.0,
    "alpha_peak": 0.0,
    "phase_peak": 1.0,
}


def geometry(detector):
    """F+, Fx, and the merger's arrival in seconds after START."""
    site = lal.cached_detector_by_prefix[detector]
    angle = lal.GreenwichMeanSiderealTime(MERGER)
    plus, cross = lal.ComputeDetAMResponse(site.response, real.RA, real.DEC, 0, angle)
    delay_s = lal.TimeDelayFromEarthCenter(site.location, real.RA, real.DEC, MERGER)
    return plus, cross, MERGER - START + delay_s


def inspiral(detector, seconds, late_s=0.0):
    """A Newtonian chirp of 4 s that stops at 1.6 kHz, with the phase that REMNANT starts with."""
    plus, cross, arrival_s = geometry(detector)
    before_s = arrival_s + late_s - np.arange(seconds * RATE) / RATE
    is_on = (before_s > 0) & (before_s < 4)
    to_go_s, last_s = before_s[is_on] + 0.0013, 0.0013
    cycles = 134 * 8 / 5 * (last_s ** (5 / 8) - to_go_s ** (5 / 8))
    height = 1e-20 * (to_go_s / last_s) ** -0.25 * np.minimum(1, 4 - before_s[is_on])
    h = height * np.exp(2j * np.pi * cycles + 1j * REMNANT["phase_peak"])
    strain = np.zeros(seconds * RATE)
    strain[is_on] = plus * h.real + cross * h.imag
    return strain


def remnant(detector, seconds):
    return real.signal(detector, real.oscillators(REMNANT, np.arange(1024) / RATE), seconds)


def with_unit_snr(signals):
    """Scales each detector's strain so that together they have an SNR of 1 in the default band."""
    count = len(next(iter(signals.values())))
    f = np.fft.rfftfreq(count, 1 / RATE)
    weight = 4 / (count * RATE) / real.shot_psd(f) * (f >= 500) * (f <= 4990)
    snr = np.sqrt(sum(weight @ abs(np.fft.rfft(strain)) ** 2 for strain in signals.values()))
    return {name: strain / snr for name, strain in signals.items()}
