"""Fits each reference case with several seeds, and judges every fit by tools/check_case.py.

Exits with status 1 if fewer than nine fits in ten pass on any case.
"""

import json
import sys

from judge import Judge
from measure import make_parser, shared_or_skip


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="fits for each case (default: 10)")
    parser.add_argument("--only", default="", help="only the cases with this in their name")
    arguments = parser.parse_args()
    shared = shared_or_skip()
    judge = Judge(arguments.build, shared, arguments.seeds)

    passed = []
    for path in sorted(shared.glob(f"*/cases/*{arguments.only}*/reference.json")):
        reference = json.loads(path.read_text())
        passed.append(judge.passes(path.parent.name, path.with_name("case.toml"), reference))
    if not passed:
        parser.error(f"no case has '{arguments.only}' in its name")
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
