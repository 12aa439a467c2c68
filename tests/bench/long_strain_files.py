"""What it costs to read an hour of strain at 16384 Hz, estimate its noise and condition it.

The merger is 32 s before the end, which is the worst place in a text. Needs 4 GB of disk.
"""

import multiprocessing
import sys
import tempfile
import zlib
from pathlib import Path

from measure import knell, make_parser

SECONDS = 3600
FILES = {
    "H1.hdf5": "GWOSC's HDF5, compressed",
    "gwosc.txt": "GWOSC's text",
    "times.txt": "Text with times to a microsecond",
}
POINT = "log10_amplitude_peak log10_damping_time_peak f_peak alpha_peak phase_peak\n-21 -2 2700 0 0"


def write_files(folder: Path, duration_s: int, seed: int) -> None:
    """Repeats a second of noise up to the last 64 s. It runs in a process of its own."""
    sys.path.append(str(Path(__file__).parents[1] / "cli"))
    import h5py
    import numpy as np
    import real_strain as real

    rng = np.random.default_rng(seed)
    last = real.gaussian_noise(real.shot_psd, 64, rng) + real.disturbances(64, rng)
    seconds = last.reshape(64, real.RATE)
    start = real.START + 64 - duration_s
    storage = {"chunks": (real.RATE,), "maxshape": (None,), "compression": "gzip"}
    flags = [127] * duration_s
    real.write_gwosc(folder / "H1.hdf5", seconds[0], "H1", start, flags=flags, **storage)
    chunks = [zlib.compress(second.tobytes()) for second in seconds]
    values = ["".join(f"{value:.16e}\n" for value in second) for second in seconds]
    fractions = [f"@{n / real.RATE:.6f} ".replace("@0", "@") for n in range(real.RATE)]
    rows = ["".join(map(str.__add__, fractions, text.splitlines(True))) for text in values]
    with (
        h5py.File(folder / "H1.hdf5", "a") as hdf5,
        (folder / "gwosc.txt").open("w") as gwosc,
        (folder / "times.txt").open("w") as timed,
    ):
        strain = hdf5["strain/Strain"]
        strain.resize((duration_s * real.RATE,))
        gwosc.write(real.gwosc_header("H1", start, duration_s))
        for second in range(duration_s):
            which = max(start + second - real.START, 0)
            strain.id.write_direct_chunk((second * real.RATE,), chunks[which])
            gwosc.write(values[which])
            timed.write(rows[which].replace("@", str(start + second)))
    for name in FILES:
        real.write_case(folder, {"H1": f'strain = "{name}"'})
        (folder / "case.toml").rename(folder / f"{name}.toml")


def main() -> None:
    build = make_parser(__doc__).parse_args().build
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        writer = multiprocessing.Process(target=write_files, args=(folder, SECONDS, 1))
        writer.start()
        writer.join()
        (folder / "point.txt").write_text(POINT)
        for name, label in FILES.items():
            done = knell(build, "loglike", folder / f"{name}.toml", folder / "point.txt").checked()
            print(
                f"{label}, {(folder / name).stat().st_size / 1e9:.2f} GB: {done.cpu_seconds:.2f} "
                f"CPU s, {done.peak_megabytes:.0f} MB, ln L {float(done.output):.4f}"
            )


if __name__ == "__main__":
    main()
