"""Holds Borough's import of each town in a folder against pyosmium's and Shapely's reading of the same file."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy
import osmium
import pyproj
import shapely
from rig import in_order
from shapely.geometry import shape

ROADS = {"motorway", "trunk", "primary", "secondary", "tertiary", "unclassified", "residential", "living_street", "road"}
# The least that each share must reach.
TARGETS = {"footprint": 0.99, "street km": 0.99, "with door": 0.95, "doors": 0.99, "floors": 0.99}

Projection = Callable[[shapely.Geometry], shapely.Geometry]


def harness(*arguments: object) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([os.environ["HARNESS"], "--json", *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1, 2):
        sys.exit(f"borough-harness crashed on {arguments}:\n{done.stderr}")
    return done


def result(*arguments: object) -> dict:
    done = harness(*arguments)
    return json.loads(done.stdout) if done.stdout else sys.exit(done.stderr)


def projection(latitude: float, longitude: float) -> Projection:
    to_metres = pyproj.Proj(proj="tmerc", lat_0=latitude, lon_0=longitude, k=1, ellps="WGS84")
    return lambda geometry: shapely.transform(geometry, lambda points: numpy.column_stack(to_metres(*points.T)))


def exported(basemap: Path, radius: float, project: Projection) -> list[tuple[dict, shapely.Geometry]]:
    path = basemap.with_suffix(".geojson")
    result("export", "--basemap", basemap, "--radius", radius, "--out", path)
    features = json.loads(path.read_text())["features"]
    return [(it["properties"], shapely.make_valid(project(shape(it["geometry"])))) for it in features]


def as_mapped(town: Path, project: Projection) -> tuple[list[shapely.Geometry], list[shapely.Geometry]]:
    """The footprints and the roads. A way that lacks nodes is the stretches that it has."""
    with tempfile.TemporaryDirectory() as folder:
        footprints, roads, factory = [], [], osmium.geom.WKBFactory()
        for it in osmium.FileProcessor(in_order(town, Path(folder))).with_areas():
            if it.is_area() and it.tags.get("building", "no") != "no" and it.num_rings()[0]:
                footprints.append(project(shapely.from_wkb(factory.create_multipolygon(it))))
            elif it.is_way() and it.tags.get("highway", "").removesuffix("_link") in ROADS:
                legs = zip(list(it.nodes), list(it.nodes)[1:])
                whole = [[(a.lon, a.lat), (b.lon, b.lat)] for a, b in legs if a.location.valid() and b.location.valid()]
                roads.append(project(shapely.MultiLineString(whole)))
    return footprints, roads


def share_found(footprints: list[shapely.Geometry], buildings: list[shapely.Geometry], inside: shapely.Geometry) -> float | None:
    grown = shapely.STRtree(shapely.buffer(buildings, 0.5))
    wanted = [shapely.make_valid(it).intersection(inside) for it in footprints]
    missing = sum(it.difference(shapely.union_all(grown.geometries[grown.query(it)])).area for it in wanted)
    whole = sum(it.area for it in wanted)
    return 1 - missing / whole if whole else None


def share_with_a_door(features: list[tuple[dict, shapely.Geometry]], inside: shapely.Geometry) -> float | None:
    is_a_walk = lambda it: it["kind"] == "street" and it.get("walkable") and it["structure"] in ("ground", "passage")
    ways = shapely.STRtree([line for it, line in features if is_a_walk(it)])
    large = [(it, outline) for it, outline in features if it["kind"] == "building" and outline.area > 40 and inside.intersects(outline)]
    doors = [it["door"] is not None for it, outline in large if len(ways.query(outline, "dwithin", 10))]
    return sum(doors) / len(doors) if doors else None


def middle_of(town: Path) -> str:
    """Bounds of a few kilometres around the median of the nodes."""
    middle = numpy.median([(it.lon, it.lat) for it in osmium.FileProcessor(town, osmium.osm.NODE)], axis=0)
    return ",".join(f"{degrees:.4f}" for degrees in (*middle - 0.025, *middle + 0.025))


def check_town(town: Path, heights: list[Path], audits: bool, basemap: Path) -> dict[str, float | None]:
    # Heights that miss the town are refused, so the first that is taken is its own.
    is_too_large = "--bounds" in harness("import", town, "--out", basemap).stderr
    part = [f"--bounds={middle_of(town)}"] if is_too_large else []
    attempts = (harness("import", town, *part, *flags, "--out", basemap) for flags in [*(["--elevation", it] for it in heights), []])
    imported = next((json.loads(done.stdout) for done in attempts if done.returncode == 0), None)
    imported = imported or result("import", town, *part, "--out", basemap)
    project = projection(*imported["origin"])
    inside = project(shapely.box(*imported["bounds"]).segmentize(0.001))
    reach = max(abs(edge) for edge in inside.bounds) * 1.42
    (footprints, roads), features = as_mapped(town, project), exported(basemap, min(reach, 16000), project)

    radius = round(inside.boundary.distance(shapely.Point(0, 0)) * 0.9)
    disc = shapely.Point(0, 0).buffer(radius, quad_segs=256)
    true_km = sum(road.intersection(disc).length for road in roads) / 1000
    own_km = result("measure", "--basemap", basemap, "--radius", radius)["street_km_within"]
    shares = {
        "footprint": share_found(footprints, [outline for it, outline in features if it["kind"] == "building"], inside),
        "street km": 1 - abs(own_km / true_km - 1) if true_km else float(own_km == 0),
        "with door": share_with_a_door(features, inside),
    }
    if audits:
        audit = result("audit", "--basemap", basemap, "--radius", min(reach, 16000))
        shares |= {key: audit[f"{key}_reached"] / audit[key] if audit[key] else None for key in ("doors", "floors")}
    return shares


def wrong_multipolygons(folder: Path, basemap: Path) -> list[int]:
    """osmcode's osm-testdata: `all.osm`, and in `tests.json` the areas that each case should give."""
    wrong, cases = [], json.loads((folder / "tests.json").read_text())
    valid = [(case["test_id"], area) for case in cases for area in case.get("areas", {}).get("default", []) if area["wkt"] != "INVALID"]
    for number, area in (it for it in valid if it[1]["tags"].get("landuse") == "forest"):
        wanted = shapely.from_wkt(area["wkt"])
        edges = ",".join(map(str, wanted.buffer(0.002).bounds))
        project = projection(*result("import", folder / "all.osm", "--bounds", edges, "--out", basemap)["origin"])
        name, wanted = f"{area['from_type']}/{area['from_id']}", project(wanted)
        own = shapely.union_all([outline for it, outline in exported(basemap, 6000, project) if it.get("osm") == name])
        if own.symmetric_difference(wanted).area > 0.001 * wanted.area:
            wrong.append(number)
        print(f"multipolygon {number}: {own.area / 1e6:.3f} of {wanted.area / 1e6:.3f} km2", flush=True)
    return wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("towns", type=Path, help="a folder of .osm and .osm.pbf files, compressed or not")
    parser.add_argument("--heights", type=Path, help="a folder of heights; each town gets the first that covers it")
    parser.add_argument("--multipolygons", type=Path, help="a folder with osm-testdata's all.osm and tests.json")
    parser.add_argument("--no-audit", action="store_true")
    options = parser.parse_args()
    heights = sorted(options.heights.iterdir()) if options.heights else []
    towns = sorted(options.towns.glob("*.osm*")) or sys.exit(f"{options.towns} holds no towns")
    misses = []
    with tempfile.TemporaryDirectory() as folder:
        basemap = Path(folder, "town.basemap")
        print(f"{'':32}" + "".join(f"{key:>11}" for key in TARGETS))
        for town in towns:
            shares = check_town(town, heights, not options.no_audit, basemap)
            print(f"{town.name:32}" + "".join("          -" if it is None else f"{it:11.2%}" for it in shares.values()), flush=True)
            misses += [f"{town.name}: {key}" for key, share in shares.items() if share is not None and share < TARGETS[key]]
        if options.multipolygons:
            misses += [f"multipolygon {number}" for number in wrong_multipolygons(options.multipolygons, basemap)]
    if misses:
        sys.exit("missed: " + ", ".join(misses))


if __name__ == "__main__":
    main()
