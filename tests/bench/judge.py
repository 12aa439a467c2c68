"""Compares fits with a reference, by the criteria of the reference data's tools/check_case.py."""

import math
import runpy
import statistics
from pathlib import Path
from typing import Any

from measure import fit

REQUIRED_SHARE = 0.9


class Judge:
    def __init__(self, build: Path, shared: Path, seed_count: int) -> None:
        self.build = build
        self.seeds = range(1, seed_count + 1)
        checker = runpy.run_path(str(shared / "tools/check_case.py"))
        self.find_faults, self.levels = checker["faults"], checker["LEVELS"]

    def mass_error(self, reference: Any, result: Any) -> float:
        """The largest error in the posterior mass below one of the reference's quantiles."""
        posterior = result["posterior"]["content"]
        errors: list[float] = [
            abs(statistics.fmean(draw <= quantile for draw in posterior[name]) - level)
            for name, quantiles in reference["quantiles"].items()
            for quantile, level in zip(quantiles, self.levels, strict=True)
        ]
        return max(errors)

    def passes(self, name: str, case_file: Path, reference: Any) -> bool:
        """Fits with each seed, prints how that went, and says whether enough fits passed."""
        failures, evidence_errors, mass_errors, seconds = [], [], [], []
        for seed in self.seeds:
            done, result = fit(self.build, case_file, seed)
            seconds.append(done.cpu_seconds)
            if result is None:
                failures.append(f"  seed {seed}: {done.complaint}")
                continue
            if faults := self.find_faults(reference, result):
                failures.append(f"  seed {seed}: {'; '.join(faults)}")
            evidence_errors.append(result["log_bayes_factor"] - reference["log_bayes_factor"])
            mass_errors.append(self.mass_error(reference, result))
        pass_count = len(self.seeds) - len(failures)
        print(
            f"{name}: {pass_count} of {len(self.seeds)} pass; at worst ln B is off by "
            f"{max(evidence_errors, key=abs, default=math.nan):+.2f} and a mass by "
            f"{max(mass_errors, default=math.nan):.3f}; {statistics.mean(seconds):.1f} CPU s a fit",
            *failures,
            sep="\n",
            flush=True,
        )
        return pass_count >= REQUIRED_SHARE * len(self.seeds)
