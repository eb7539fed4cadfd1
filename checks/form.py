"""Holds the built form of four presets against that of real towns. docs/cities.md defines the figures.

The argument is the number of seeds. Needs `borough-harness` on the path.
"""

import itertools
import json
import math
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pyproj
import shapely

SQUARE = shapely.box(-300, -300, 300, 300)
# In metres: between the points of a street that are looked at, the length left out at a junction, and how near a wall fronts it.
STEP, JUNCTION, FRONT = 5, 15, 20
TARGETS = {
    "old-town": {"covered": (0.42, 0.6), "fronted": (0.75, 1), "bend": (12, 35), "winged": (0.18, 1), "spread": (2.3, math.inf)},
    "perimeter": {"covered": (0.35, 0.55), "fronted": (0.7, 1), "bend": (0, 12), "winged": (0.35, 1), "spread": (1.8, math.inf)},
    "manhattan": {"covered": (0.5, 0.65), "fronted": (0.85, 1), "bend": (0, 2), "spread": (2.5, math.inf)},
    "suburb": {"covered": (0.1, 0.25), "bend": (10, 40), "winged": (0.18, 1), "spread": (1.6, math.inf)},
}


def exported(preset: str, seed: int, path: Path) -> tuple[list[shapely.Polygon], list[shapely.LineString]]:
    """Its buildings, and its streets for vehicles from junction to junction."""
    world = ["--scenario", preset, "--seed", str(seed), "--radius", "430"]
    subprocess.run(["borough-harness", "export", *world, "--out", str(path)], check=True, stdout=subprocess.DEVNULL)
    features, to_metres = json.loads(path.read_text())["features"], pyproj.Proj(proj="tmerc", ellps="WGS84")

    def shapes(key: str, values: set[str]) -> list[shapely.Geometry]:
        chosen = [shapely.geometry.shape(it["geometry"]) for it in features if it["properties"].get(key) in values]
        return list(shapely.transform(chosen, to_metres, interleaved=False))

    network = shapely.union_all(shapes("class", {"main", "local"}), grid_size=0.05) & SQUARE
    return shapes("kind", {"building"}), [it for it in shapely.line_merge(network).geoms if it.length > 4 * STEP]


def figures(buildings: list[shapely.Polygon], streets: list[shapely.LineString]) -> dict[str, float]:
    walls, own = shapely.STRtree(buildings), [it for it in buildings if SQUARE.contains(it.centroid)]
    turned, looks = 0.0, []
    for street in streets:
        stations = [complex(*street.interpolate(along).coords[0]) for along in range(0, int(street.length), STEP)]
        strides = [after - before for before, after in itertools.pairwise(stations)]
        turned += sum(abs(math.atan2((b / a).imag, (b / a).real)) for a, b in itertools.pairwise(strides))
        for station, stride in list(zip(stations, strides))[JUNCTION // STEP : 1 - JUNCTION // STEP]:
            ends = [station + side * FRONT * stride / abs(stride) for side in (1j, -1j)]
            looks += [shapely.LineString([(station.real, station.imag), (end.real, end.imag)]) for end in ends]
    deciles = statistics.quantiles([it.area for it in own], n=10, method="inclusive")
    return {
        "covered": sum((it & SQUARE).area for it in buildings) / SQUARE.area,
        "fronted": len(set(walls.query(looks, "intersects")[0])) / len(looks),
        "bend": 100 * math.degrees(turned) / sum(it.length for it in streets),
        "winged": statistics.mean(it.area < 0.9 * it.convex_hull.area for it in own),
        "spread": deciles[8] / deciles[4],
    }


with tempfile.TemporaryDirectory() as folder:
    faults = []
    for preset, targets in TARGETS.items():
        towns = [figures(*exported(preset, seed + 1, Path(folder, "town.geojson"))) for seed in range(int(sys.argv[1]))]
        means = {key: statistics.mean(town[key] for town in towns) for key in towns[0]}
        print(preset, *(f"{key} {value:.2f}" for key, value in means.items()))
        faults += [f"{preset}: {key} is not within {low} to {high}" for key, (low, high) in targets.items() if not low <= means[key] <= high]
    sys.exit("\n".join(faults) or None)
