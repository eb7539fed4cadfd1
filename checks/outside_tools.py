"""OSMnx and Shapely read Borough's exports, offline, and must agree with `measure`."""

import json
import math
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import networkx
import osmnx
import shapely

RADIUS = 600
CASES = [("grid", "0,0"), ("old-town", "41.9,12.5"), ("suburb", "-33.9,151.2"), ("default", "69.6,-19")]


def harness(*arguments: str) -> dict[str, float]:
    return json.loads(subprocess.run(["borough-harness", *arguments, "--json"], check=True, stdout=subprocess.PIPE).stdout)


def street_figures(path: Path) -> dict[str, float]:
    """Lengths come from the geometry on the globe, because OSMnx would simply trust the file's own."""
    graph = osmnx.load_graphml(path)
    for start, end, edge in graph.edges(data=True):
        ends = [(graph.nodes[node]["x"], graph.nodes[node]["y"]) for node in (start, end)]
        line = list(edge["geometry"].coords) if "geometry" in edge else ends
        length = sum(osmnx.distance.great_circle(a[1], a[0], b[1], b[0]) for a, b in zip(line, line[1:]))
        assert math.isclose(length, edge["length"], rel_tol=0.002, abs_tol=0.02), (length, edge)
        edge["length"] = length
    stats = osmnx.basic_stats(graph, area=math.pi * RADIUS**2)
    undirected = osmnx.convert.to_undirected(osmnx.bearing.add_edge_bearings(graph))
    # Only at the rim may a node have streets that the file leaves out.
    drawn = [undirected.degree(node) == count for node, count in networkx.get_node_attributes(graph, "street_count").items()]
    assert sum(drawn) > 0.7 * len(drawn)
    return {
        "intersections": stats["intersection_count"],
        "intersections_per_km2": stats["intersection_density_km"],
        "street_km": stats["street_length_total"] / 1000,
        "link_node_ratio": stats["streets_per_node_avg"] / 2,
        "dead_end_share": stats["streets_per_node_proportions"].get(1, 0),
        "four_way_share": stats["streets_per_node_proportions"].get(4, 0),
        "circuity": stats["circuity_avg"],
        "orientation_entropy": osmnx.bearing.orientation_entropy(undirected),
    }


def check(folder: Path, preset: str, origin: str) -> list[str]:
    world = ["--scenario", preset, "--radius", str(RADIUS)]
    for extension in ("graphml", "geojson", "svg"):
        harness("export", *world, "--origin", origin, "--out", str(folder / f"city.{extension}"))
    ours, theirs = harness("measure", *world), street_figures(folder / "city.graphml")
    faults = [f"{key} is {ours[key]}, and in OSMnx {value}" for key, value in theirs.items() if not math.isclose(ours[key], value, rel_tol=0.01)]

    features = json.loads((folder / "city.geojson").read_text())["features"]
    assert len(features) > 1000
    for feature in features:
        geometry = shapely.geometry.shape(feature["geometry"])
        if geometry.is_empty or not geometry.is_valid:
            faults.append(f"{feature['id']}: {shapely.is_valid_reason(geometry)}")

    parts = {element.get("class") for element in ElementTree.parse(folder / "city.svg").iter()}
    assert parts >= {"streets", "lots", "buildings", "legend", "scale", "north"}
    print(f"{preset} at {origin}: {len(theirs)} street figures, {len(features)} geometries, {len(faults)} faults")
    return faults


with tempfile.TemporaryDirectory() as name:
    sys.exit("\n".join(fault for case in CASES for fault in check(Path(name), *case)) or None)
