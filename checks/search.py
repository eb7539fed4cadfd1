"""Times `search` on a scenario's district, and holds its front against that of as many designs drawn at random."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from rig import harness

VARIED = ("seed=1..1000", "buildings.max_floors=3..9", "city.park_share=0.05..0.3", "streets.spacing_m=55..120", "streets.orientation_deg=0..90")
SEEDS = 10


def search(flags: list[object], goals: tuple[str, ...], designs: int, *more: object) -> list[tuple[float, ...]]:
    """The goals' figures of each design of the front."""
    asked = [word for flag, values in (("--vary", VARIED), ("--goal", goals)) for value in values for word in (flag, value)]
    with tempfile.TemporaryDirectory() as folder:
        front = harness("search", *flags, *asked, "--designs", designs, "--out", folder, *more)["front"]
    return [tuple(design["figures"][goal] for goal in goals) for design in front]


def hypervolume(front: list[tuple[float, ...]]) -> float:
    """The area that a front of two goals beats, down to 0 on both."""
    points = sorted(front, reverse=True)
    return sum((x - next_x) * y for (x, y), (next_x, _) in zip(points, [*points[1:], (0, 0)], strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["speed", "front"])
    parser.add_argument("scenario", type=Path)
    parser.add_argument("district")
    parser.add_argument("--designs", type=int, default=500)
    options = parser.parse_args()
    flags = ["--scenario", options.scenario, "--district", options.district]
    if options.part == "speed":
        for goals in (("new_dwellings",), ("new_dwellings", "shop_5min_share", "open_2h_share")):
            began = time.perf_counter()
            search(flags, goals, options.designs)
            print(f"{', '.join(goals)}: {60 * options.designs / (time.perf_counter() - began):.0f} designs a minute")
        return
    wins, goals = 0, ("new_dwellings", "park_share")
    for seed in range(1, SEEDS + 1):
        searched, drawn = (hypervolume(search(flags, goals, options.designs, "--search-seed", seed, *more)) for more in ([], ["--random"]))
        print(f"seed {seed}: the hypervolume is {searched / drawn:.3f} × that of chance", flush=True)
        wins += searched > drawn
    sys.exit(None if wins >= SEEDS - 1 else f"it beats chance on only {wins} of {SEEDS} seeds")


if __name__ == "__main__":
    main()
