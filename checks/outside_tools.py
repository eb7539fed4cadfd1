"""OSMnx and Shapely read Borough's exports, offline, and must agree with `measure`."""

import itertools
import json
import math
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import networkx
import osmnx
import pyproj
import shapely
from rig import features_of, harness

RADIUS = 600
WGS84 = pyproj.Geod(ellps="WGS84")
CASES = [("grid", "0,0"), ("old-town", "41.9,12.5"), ("suburb", "-33.9,151.2"), ("default", "69.6,-19")]


def street_figures(path: Path) -> dict[str, float]:
    """Lengths come from the geometry on the globe, because OSMnx would simply trust the file's own."""
    graph = osmnx.load_graphml(path)
    for start, end, edge in graph.edges(data=True):
        ends = [(graph.nodes[node]["x"], graph.nodes[node]["y"]) for node in (start, end)]
        line = list(edge["geometry"].coords) if "geometry" in edge else ends
        length = WGS84.line_length(*zip(*line))
        assert math.isclose(length, edge["length"], rel_tol=0.0001, abs_tol=0.02), (length, edge)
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


def land_budget(features: list[dict], origin: str) -> dict[str, float]:
    """Each use takes what the ones before it have left of the disc."""
    latitude, longitude = origin.split(",")
    to_metres = pyproj.Proj(proj="tmerc", ellps="WGS84", lat_0=latitude, lon_0=longitude)
    left, shares = shapely.Point(0, 0).buffer(RADIUS, 64), {}
    for kind in ("street", "water", "park", "lot"):
        own = [it for it in features if it["properties"]["kind"].replace("turning_circle", "street") == kind]
        shapes = shapely.transform([shapely.geometry.shape(it["geometry"]) for it in own], to_metres, interleaved=False)
        reaches = [it["properties"].get("width_m", 0) / 2 + it["properties"].get("pavement_m", 0) for it in own]
        ground = shapely.union_all(shapely.buffer(shapes, [max(reach, 0.01) for reach in reaches])) if own else shapely.Polygon()
        shares[kind] = left.intersection(ground).area / (math.pi * RADIUS**2)
        left = left.difference(ground)
    return shares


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

    shares = {kind: ours[f"{kind}_land_share"] for kind in ("street", "water", "park", "lot")}
    faults += [f"{kind} land is {shares[kind]}, and in Shapely {value}" for kind, value in land_budget(features, origin).items() if abs(shares[kind] - value) > 0.005]

    parts = {element.get("class") for element in ElementTree.parse(folder / "city.svg").iter()}
    assert parts >= {"streets", "lots", "buildings", "legend", "scale", "north"}
    print(f"{preset} at {origin}: {len(theirs)} street figures, {len(features)} geometries, {len(faults)} faults")
    return faults


def check_walks(folder: Path) -> list[str]:
    """The share of residents within five minutes of a clinic, by shortest paths over the exported centre lines."""
    world, path = ["--scenario", "grid", "--set", "terrain.relief_m=0"], folder / "walks.geojson"
    harness("export", *world, "--radius", "1100", "--out", str(path))
    settings, features = harness("scenario", *world), features_of(path)
    graph, lines = networkx.Graph(), {}
    ends = lambda line: [tuple(round(metres, 2) for metres in line.coords[index]) for index in (0, -1)]
    for it, line in (feature for feature in features if feature[0]["kind"] == "street"):
        graph.add_edge(*ends(line), length=line.length)
        lines.setdefault(it["street_id"], []).append(line)
    lots = {it["id"]: (it, outline) for it, outline in features if it["kind"] == "lot"}
    homes, clinics, stops = {}, [], {}
    for it, outline in (feature for feature in features if feature[0]["kind"] == "building"):
        (lot, ground), door = lots[it["lot"]], shapely.Point(it["door_x"] + 0.5, -it["door_z"] - 0.5)
        if lot["street_id"] not in lines:
            continue
        line = min(lines[lot["street_id"]], key=door.distance)
        stops.setdefault(line, []).append((line.project(door), ("gate", it["id"])))
        graph.add_edge(it["id"], ("gate", it["id"]), length=line.distance(door))
        lived_in = {"home": it["floor_area_m2"], "mixed": it["floor_area_m2"] - outline.area}.get(it["use"], 0)
        homes[it["id"]] = (100 if it["style"] == "cottage" else lived_in) * (ground.centroid.distance(shapely.Point(0, 0)) <= RADIUS)
        clinics += [it["id"]] * (it["use"] == "clinic")
    for line, gates in stops.items():
        chain = [(0, ends(line)[0]), *sorted(gates), (line.length, ends(line)[1])]
        graph.add_edges_from((a, b, {"length": far - near}) for (near, a), (far, b) in itertools.pairwise(chain))
    reach = 5 * next(value for key, value in settings["people"].items() if key.startswith("walk"))
    near = networkx.multi_source_dijkstra_path_length(graph, clinics, cutoff=reach, weight="length")
    theirs = sum(area for home, area in homes.items() if home in near) / sum(homes.values())
    ours = harness("measure", *world)["clinic_5min_share"]
    print(f"within five minutes of a clinic: {ours:.1%}, and by NetworkX {theirs:.1%}")
    return [] if abs(ours - theirs) <= 0.015 else ["the walks to a clinic differ"]


with tempfile.TemporaryDirectory() as name:
    faults = [fault for case in CASES for fault in check(Path(name), *case)] + check_walks(Path(name))
    sys.exit("\n".join(faults) or None)
