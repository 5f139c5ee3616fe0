"""Scores a sample of the recorded suites, and fails if a figure is under its floor in floors.json.

Usage: floors.py PATH_OF_SCORE [--record]. Recording rounds each figure down, for use after an improvement.
"""

import json
import math
import subprocess
import sys
from pathlib import Path

FLOORS = Path(__file__).with_name("floors.json")


def measure(score: str, arguments: str) -> dict[str, float]:
    by_suite = json.loads(subprocess.check_output([score, "--json", *arguments.split()]))
    return {f"{suite} {name}": figure for suite, figures in by_suite.items() for name, figure in figures.items()}


def main() -> int:
    floors: dict[str, dict[str, float]] = json.loads(FLOORS.read_text())
    failures = 0
    for arguments, wanted in floors.items():
        figures = measure(sys.argv[1], arguments)
        if "--record" in sys.argv:
            # Size is a ratio, where less is better, and a floor of zero would check nothing.
            shares = {name: figure for name, figure in figures.items() if "size" not in name and figure >= 1}
            floors[arguments] = {name: math.floor(figure) for name, figure in shares.items()}
            continue
        for name, floor in wanted.items():
            figure = figures.get(name, 0)
            failures += figure < floor
            print(f"score {arguments}: {name} {figure:.2f}{f' IS UNDER {floor}' if figure < floor else ''}")
    if "--record" in sys.argv:
        FLOORS.write_text(json.dumps(floors, indent=2) + "\n")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
