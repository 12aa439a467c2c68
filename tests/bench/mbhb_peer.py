"""Times knell, and then BBHx with Eryn, on the black-hole reference case table4.

knell's fit is blind. Eryn starts at the truth, and runs to as many effective draws.
"""

import json
import os
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from measure import (
    FitCost,
    knell,
    make_parser,
    run_script,
    shared_or_skip,
    time_fits,
    time_likelihood,
)

PEER_LIMIT_SECONDS = 300


def time_our_likelihoods(build: Path, case: Path) -> dict[str, Any]:
    reference_time = tomllib.loads((case / "case.toml").read_text())["source"]["reference_time"]
    files = case / "case.toml", case / "posterior.txt", case / "data.txt"
    rows = time_likelihood(build, *files, reference_time)
    times = {name: row["microseconds"] for name, row in rows.items()}
    fast = rows["fast_batch"]
    print(
        f"knell's full likelihood: {times['batch']:.1f} µs a point in batches, "
        f"{times['single']:.0f} µs alone\n"
        f"knell's fast likelihood: {times['fast_batch']:.2f} µs a point in batches, "
        f"{times['fast_single']:.1f} µs alone; "
        f"{fast['nodes']:.0f} nodes, error {fast['error']:.3f}"
    )
    return {"full": times["batch"], "heterodyned": times["fast_batch"]}


def time_peer(build: Path, shared: Path, case: Path, draws: float, limit_seconds: float) -> Any:
    os.environ["PYTHONPATH"] = str(shared / "tools")
    exact = knell(build, "loglike", case / "case.toml", case / "posterior.txt").checked().output
    with tempfile.NamedTemporaryFile("w") as file:
        print(exact, file=file, flush=True)
        script = Path(__file__).with_name("bbhx_run.py")
        return run_script(script, case, file.name, draws, limit_seconds)


def report_fit(peer: Any, ours: FitCost, case: Path) -> None:
    low, high = peer["chirp_mass_interval"]
    reference = json.loads((case / "reference.json").read_text())["quantiles"]["chirp_mass"]
    bound = "at least " if peer["effective_draws"] < ours.effective_draws else ""
    print(
        f"BBHx with Eryn: {peer['cpu_seconds']:.0f} CPU s, {peer['proposals']} proposals, "
        f"{peer['effective_draws']:.0f} effective draws; chirp mass {low:.0f} to {high:.0f} "
        f"(reference {reference[0]:.0f} to {reference[-1]:.0f})\n"
        f"BBHx with Eryn over knell fit: {bound}{peer['cpu_seconds'] / ours.cpu_seconds:.0f}"
    )


def main() -> None:
    arguments = make_parser(__doc__, with_peer=True).parse_args()
    shared = shared_or_skip()
    case = shared / "mbhb/cases/table4"
    our_microseconds = time_our_likelihoods(arguments.build, case)
    our_fit = time_fits(arguments.build, case)
    if arguments.knell_only:
        return

    limit_seconds = 0 if arguments.no_peer_fit else PEER_LIMIT_SECONDS
    peer = time_peer(arguments.build, shared, case, our_fit.effective_draws, limit_seconds)
    for name, ours in our_microseconds.items():
        theirs = peer[name]
        print(
            f"BBHx's {name} likelihood: {theirs['microseconds']:.0f} µs a point in batches; "
            f"{theirs['nodes']} nodes, error {theirs['error']:.3f}; "
            f"{theirs['microseconds'] / ours:.1f} times knell's"
        )
    if "fit" in peer:
        report_fit(peer["fit"], our_fit, case)


if __name__ == "__main__":
    main()
