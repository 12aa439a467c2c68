"""Default fits of 64 s of NumPy noise that starts at 10 Hz and has lines, in H1, L1 and V1.

With a signal, each is set beside a fit that is given the true PSD, and beside one of the same shot
noise with no lines. Exits with status 1 if a mean moves by the first's standard deviation, or if
noise alone has ln B over 5.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from measure import Run, fit, make_parser

sys.path.append(str(Path(__file__).parents[1] / "cli"))
import real_strain as real

SECONDS = 64
SNR = 50
# So that no two detectors have the same lines.
SHIFTS_HZ = {"H1": 0, "L1": 7, "V1": 30}
FIELDS = ("log10_amplitude", "log10_damping_time", "f", "alpha", "phase")
OSCILLATORS = {
    "peak": (-21.0, -2.1, 2680, 0.5, 1.0),
    "spiral": (-20.9, -2.8, 2050, 0.0, -2.0),
    "2m0": (-21.3, -2.6, 1520, 0.0, 0.5),
    "high": (-21.3, -2.7, 3650, 0.0, 2.0),
}
TRUTH = {
    f"{field}_{name}": value
    for name, values in OSCILLATORS.items()
    for field, value in zip(FIELDS, values, strict=True)
}
REFERENCES = {
    "true PSD": 'strain = "{0}.hdf5"\npsd_file = "{0}_true.txt"',
    "no lines": 'strain = "{0}_ideal.hdf5"\npsd_file = "shot.txt"',
}


def signals() -> dict[str, Any]:
    """Each detector's, scaled to the network's SNR in the shot noise."""
    waveform = real.oscillators(TRUTH, np.arange(1024) / real.RATE)
    spectra = {name: real.signal_spectrum(name, waveform, SECONDS) for name in SHIFTS_HZ}
    f = np.fft.rfftfreq(SECONDS * real.RATE, 1 / real.RATE)
    weight = 4 / SECONDS / real.shot_psd(f) * (f >= 500) * (f <= 4990)
    scale = SNR / np.sqrt(sum(weight @ abs(h) ** 2 for h in spectra.values()))
    return {name: scale * real.RATE * np.fft.irfft(h) for name, h in spectra.items()}


def write_strain(folder: Path, seed: int, signal: dict[str, Any]) -> None:
    rng = np.random.default_rng(seed)
    for name, shift_hz in SHIFTS_HZ.items():
        ideal = real.gaussian_noise(real.shot_psd, SECONDS, rng) + signal.get(name, 0)
        strain = ideal + real.disturbances(SECONDS, rng, shift_hz)
        real.write_gwosc(folder / f"{name}.hdf5", strain, name)
        segment, start = real.segment_of(ideal)
        real.write_gwosc(folder / f"{name}_ideal.hdf5", segment, name, start)


def fit_with(build: Path, folder: Path, lines: str = 'strain = "{0}.hdf5"') -> tuple[Run, Any]:
    real.write_case(folder, {name: lines.format(name) for name in SHIFTS_HZ}, OSCILLATORS)
    done, result = fit(build, folder / "case.toml", seed=1)
    return done.checked(), result


def compare(result: Any, reference: Any) -> tuple[Any, Any]:
    """The shifts of the means and the ratios of the widths, over the reference's widths."""
    names = [name for name in TRUTH if not name.startswith("phase")] + ["spectral_peak"]
    ours, theirs = (
        np.array([one["posterior"]["content"][name] for name in names])
        for one in (result, reference)
    )
    width = theirs.std(axis=1)
    return abs(ours.mean(axis=1) - theirs.mean(axis=1)) / width, ours.std(axis=1) / width


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--signals", type=int, default=3, help="noise draws with the signal")
    parser.add_argument("--noise", type=int, default=20, help="noise draws without it")
    arguments = parser.parse_args()
    passed = True
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        real.write_psd(folder / "shot.txt", real.shot_psd, 1)
        for detector, shift_hz in SHIFTS_HZ.items():
            psd_of = partial(real.true_psd, shift_hz=shift_hz)
            real.write_psd(folder / f"{detector}_true.txt", psd_of, 1 / SECONDS)
        for seed in range(arguments.signals):
            write_strain(folder, seed, signals())
            done, result = fit_with(arguments.build, folder)
            print(f"draw {seed}: ln B {result['log_bayes_factor']:.1f} in {done.cpu_seconds:.1f} s")
            for label, lines in REFERENCES.items():
                reference = fit_with(arguments.build, folder, lines)[1]
                shifts, widths = compare(result, reference)
                passed &= label != "true PSD" or shifts.max() < 1
                print(
                    f"  {label}: ln B {reference['log_bayes_factor']:.1f}, means within "
                    f"{shifts.max():.2f} sigma, widths {widths.min():.2f} to {widths.max():.2f}",
                    flush=True,
                )
        factors = []
        for seed in range(arguments.noise):
            write_strain(folder, 1000 + seed, {})
            factors.append(fit_with(arguments.build, folder)[1]["log_bayes_factor"])
    if factors:
        print(f"noise alone, {len(factors)} draws: ln B {min(factors):.2f} to {max(factors):.2f}")
    sys.exit(not passed or max(factors, default=0) > 5)


if __name__ == "__main__":
    main()
