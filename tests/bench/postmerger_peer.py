"""Times bilby with pocoMC, and then knell, on the reference case bhblp-snr50.

The peer's fit takes about a quarter of an hour.
"""

import json
from pathlib import Path
from typing import Any

from measure import make_parser, run_script, shared_or_skip, time_fits, time_likelihood

PEER_SEED = 1


def time_peer(shared: Path, case: Path, with_fit: bool) -> Any:
    seed = [PEER_SEED] if with_fit else []
    peer = run_script(shared / "tools/postmerger_peer.py", case, *seed)
    print(f"bilby's likelihood: {1e6 * peer['likelihood_seconds']:.0f} µs a point", flush=True)
    if with_fit:
        print(
            f"bilby with pocoMC: {peer['cpu_seconds']:.0f} CPU s, {peer['calls']} calls, "
            f"ln B {peer['log_bayes_factor']:.2f}",
            flush=True,
        )
    return peer


def main() -> None:
    arguments = make_parser(__doc__, with_peer=True).parse_args()
    shared = shared_or_skip()
    case = shared / "postmerger/cases/bhblp-snr50"
    reference = json.loads((case / "reference.json").read_text())
    print(f"{case.name}, whose reference ln B is {reference['log_bayes_factor']:.2f}", flush=True)

    peer = {} if arguments.knell_only else time_peer(shared, case, not arguments.no_peer_fit)
    rows = time_likelihood(arguments.build, case / "case.toml", case / "points.txt")
    batched, single = rows["batch"]["microseconds"], rows["single"]["microseconds"]
    print(f"knell's likelihood: {batched:.2f} µs a point in batches, {single:.1f} µs alone")
    fit_seconds = time_fits(arguments.build, case).cpu_seconds

    if "likelihood_seconds" in peer:
        theirs = 1e6 * peer["likelihood_seconds"]
        print(
            f"bilby's likelihood over knell's: {theirs / batched:.0f} in batches, "
            f"{theirs / single:.0f} alone"
        )
    if "cpu_seconds" in peer:
        print(f"bilby with pocoMC over knell fit: {peer['cpu_seconds'] / fit_seconds:.0f}")


if __name__ == "__main__":
    main()
