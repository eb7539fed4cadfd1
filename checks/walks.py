"""Holds `travel --mode walk` against NetworkX, on a graph that pyosmium reads from the same file.

The outside graph follows the usual rules of routers. It walks round a square, and Borough across it. So where Borough is
quicker, the pair is tried once more with a straight line between any two points of a square that see each other.
"""

import argparse
import itertools
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import networkx
import numpy
import osmium
import pyproj
import shapely
from rig import in_order

PACE_M_PER_MIN = 80
STARTS, ENDS_OF_EACH = 100, 10
WALKED = {"footway", "path", "pedestrian", "steps", "living_street", "residential", "service", "unclassified", "track", "cycleway"}
WALKED |= {"bridleway", "corridor", "road", "platform", "elevator"}
WALKED |= {kind + link for kind in ("trunk", "primary", "secondary", "tertiary") for link in ("", "_link")}
CLOSED = {"no", "private", "customers", "permit", "use_sidepath", "military"}
WALLS = {"wall", "fence", "hedge", "retaining_wall", "city_wall", "yes"}
GEOID = pyproj.Geod(ellps="WGS84")

Place = tuple[float, float]


def is_open(tags: osmium.osm.TagList, usually: bool) -> bool:
    if "foot" in tags:
        return tags["foot"] not in CLOSED
    return usually and tags.get("access") not in CLOSED and tags.get("motorroad") != "yes"


def join(graph: networkx.Graph, first: int, second: int) -> None:
    graph.add_edge(first, second, metres=GEOID.inv(*graph.nodes[first]["at"], *graph.nodes[second]["at"])[2])


def read(town: Path) -> tuple[networkx.Graph, list[shapely.Geometry]]:
    """The ways that anybody may walk, and the squares."""
    graph, blocked, squares, shapes = networkx.Graph(), set(), [], osmium.geom.WKBFactory()
    with tempfile.TemporaryDirectory() as folder:
        for it in osmium.FileProcessor(in_order(town, Path(folder))).with_areas():
            if isinstance(it, osmium.osm.Node) and "barrier" in it.tags:
                if not is_open(it.tags, it.tags["barrier"] not in WALLS) or it.tags.get("locked") == "yes":
                    blocked.add(it.id)
            elif isinstance(it, osmium.osm.Way) and "highway" in it.tags and is_open(it.tags, it.tags["highway"] in WALKED):
                graph.add_nodes_from((node.ref, {"at": (node.lon, node.lat)}) for node in it.nodes if node.location.valid())
                if any(it.tags.get(key, "0") not in ("0", "no") for key in ("tunnel", "bridge", "layer", "level", "indoor")):
                    networkx.set_node_attributes(graph, {node.ref: True for node in it.nodes}, "is_off_the_ground")
                for first, second in itertools.pairwise(it.nodes):
                    if first.location.valid() and second.location.valid():
                        join(graph, first.ref, second.ref)
            elif isinstance(it, osmium.osm.Area) and is_a_square(it) and it.num_rings()[0]:
                squares.append(shapely.from_wkb(shapes.create_multipolygon(it)))
    graph.remove_nodes_from(blocked)
    return graph, squares


def is_a_square(area: osmium.osm.Area) -> bool:
    is_paved = area.tags.get("highway") in ("pedestrian", "footway") and (area.tags.get("area") == "yes" or not area.from_way())
    return (is_paved or area.tags.get("place") == "square" or area.tags.get("amenity") == "marketplace") and is_open(area.tags, True)


def across_squares(graph: networkx.Graph, squares: list[shapely.Geometry]) -> networkx.Graph:
    crossed, nodes = graph.copy(), list(graph)
    points = shapely.STRtree(shapely.points([graph.nodes[node]["at"] for node in nodes]))
    for square in shapely.get_parts(shapely.union_all([it.buffer(3e-6) for it in squares])):
        pairs = list(itertools.combinations([nodes[index] for index in points.query(square, "contains")], 2))
        lines = [shapely.LineString([graph.nodes[node]["at"] for node in pair]) for pair in pairs]
        shapely.prepare(square)
        for pair in itertools.compress(pairs, shapely.contains(square, lines)):
            join(crossed, *pair)
    return crossed


def harness(program: str, *arguments: object) -> dict:
    return json.loads(subprocess.run([program, *map(str, arguments), "--json"], check=True, capture_output=True).stdout)


def compare(program: str, town: Path, folder: Path, listed: int) -> float:
    """Prints what was found, and gives the share of pairs that agree."""
    basemap, table = folder / "town.basemap", folder / "points.csv"
    west, south, east, north = harness(program, "import", town, "--out", basemap)["bounds"]
    graph, squares = read(town)
    graph = graph.subgraph(node for node, (lon, lat) in graph.nodes(data="at") if west < lon < east and south < lat < north)
    crossed = across_squares(graph, squares)
    draw = random.Random(1)
    # A latitude and a longitude mean the ground, and not the tunnel under it.
    joined = max(networkx.connected_components(graph), key=len)
    points = draw.sample(sorted(node for node in joined if "is_off_the_ground" not in graph.nodes[node]), STARTS)
    places: list[Place] = [graph.nodes[node]["at"] for node in points]
    table.write_text("id,lat,lon\n" + "".join(f"{node},{lat},{lon}\n" for node, (lon, lat) in zip(points, places)))
    own = harness(program, "travel", "--basemap", basemap, "--points", table)["minutes"]
    rows = []
    for start, node in enumerate(points):
        round_, across = (networkx.single_source_dijkstra_path_length(it, node, weight="metres") for it in (graph, crossed))
        for end in draw.sample([other for other in range(STARTS) if other != start], ENDS_OF_EACH):
            minutes = own[start][end] if own[start][end] is not None else numpy.inf
            rows.append((minutes * PACE_M_PER_MIN, round_[points[end]], across[points[end]], node, points[end]))
    metres, round_, across = numpy.array(rows).T[:3]
    agrees = abs(metres / round_ - 1) <= 0.1
    is_by_a_square = ~agrees & (metres < round_) & (metres >= 0.9 * across)
    print(
        f"{town.name}: {(abs(metres / across - 1) <= 0.1).mean():.1%} agree if it crosses squares, and {agrees.mean():.1%} if not. Of those others, "
        f"{is_by_a_square.sum()} cross a square, {(~agrees & ~is_by_a_square & (metres < round_)).sum()} are shorter otherwise, "
        f"and {(~agrees & (metres > round_)).sum()} are longer"
    )
    for row in list(itertools.compress(rows, ~agrees & ~is_by_a_square))[:listed]:
        print("  Borough {:.0f} m, NetworkX {:.0f} m or {:.0f} m across squares, from node {} to {}".format(*row))
    return float((agrees | is_by_a_square).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="borough-harness")
    parser.add_argument("towns", type=Path, nargs="+", help=".osm or .osm.pbf files, compressed or not")
    parser.add_argument("--list", type=int, default=0, metavar="N", help="also prints N pairs that disagree")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        shares = {town.name: compare(options.program, town, Path(folder), options.list) for town in options.towns}
    if misses := [name for name, share in shares.items() if share < 0.95]:
        sys.exit("under 95% of the pairs agree in " + ", ".join(misses))


if __name__ == "__main__":
    main()
