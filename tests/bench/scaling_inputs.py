"""The inputs of scaling.py, each made from its seed when a row first asks for it."""

import sys
from pathlib import Path

from measure import run

DAY_S = 86400
QUICK = "particles = 256\neffective_draws = 1000"
FILE_WRITER = Path(__file__).with_name("scaling_files.py")


def path_for(*words: object) -> Path:
    return Path("_".join(str(word).strip("-").replace("/", "_") for word in words))


class Inputs:
    def __init__(self, command: Path, seed: int) -> None:
        self.command = command
        self.seed = seed

    def knell(self, *arguments: object) -> list[object]:
        threads = [] if arguments[0] == "simulate" else ["--threads", 1]
        return [self.command, *arguments, *threads]

    def simulate(self, *options: object) -> Path:
        folder = path_for(*options)
        if not (folder / "case.toml").exists():
            run(*self.knell("simulate", *options, "--seed", self.seed, "--out", folder)).checked()
        return folder / "case.toml"

    def remnant(self, *options: object) -> Path:
        return self.simulate("--snr", 25, "--oscillators", "peak,spiral", *options)

    def black_holes(self, *options: object, days: float = 1) -> Path:
        return self.simulate("--model", "mbhb", "--draw", "--duration", days * DAY_S, *options)

    def varied(self, case: Path, name: object, old: str, new: str) -> Path:
        """A copy of a case beside it, with some of its text replaced."""
        text = case.read_text()
        assert old in text
        copy = case.with_stem(f"{case.stem}_{name}")
        copy.write_text(text.replace(old, new, 1))
        return copy

    def with_sampler(self, case: Path, settings: str = QUICK) -> Path:
        table = f"[sampler]\nseed = {self.seed}\n{settings}\n\n[source]"
        return self.varied(case, "".join(filter(str.isalnum, settings)), "[source]", table)

    def points(self, case: Path, count: float) -> Path:
        """Draws from the case's posterior, repeated as need be."""
        draws = case.with_name("draws.dat")
        if not draws.exists():
            run(*self.knell("fit", self.with_sampler(case), "--out", draws)).checked()
        header, *rows = draws.read_text().splitlines(keepends=True)
        path = case.with_name(f"points_{count}.txt")
        with path.open("w") as file:
            file.write(header)
            file.writelines(rows[i % len(rows)] for i in range(int(count)))
        return path

    def finished_fit(self, case: Path, draws: float) -> tuple[Path, Path, Path]:
        """A case with so many effective draws, the checkpoint of its end, and its result."""
        case = self.with_sampler(case, f"effective_draws = {draws}")
        checkpoint, result = case.with_suffix(".checkpoint"), case.with_suffix(".json")
        if not result.exists():
            run(*self.knell("fit", case, "--checkpoint", checkpoint, "--out", result)).checked()
        return case, checkpoint, result

    def files(self, kind: str, size: float) -> Path:
        """A folder that scaling_files.py fills. NumPy here would count in the command's memory."""
        folder = path_for(kind, size)
        if not folder.exists():
            run(sys.executable, FILE_WRITER, kind, size, self.seed, folder).checked()
        return folder.resolve()

    def study(self, fit_count: float) -> Path:
        path = Path(f"study_{fit_count}.toml")
        path.write_text(
            f"[simulation]\nseed = {self.seed}\nnoise_draws = {fit_count}\nsnr = 15\n"
            'oscillators = "peak"\n[sampler]\nparticles = 64\neffective_draws = 100\n'
        )
        return path
