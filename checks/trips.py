"""Holds trips against peers: times by public transport against cafein, cars' turns against pyosmium, flows against AequilibraE.

With no arguments it checks the flows of a made-up town. With --town it checks the turns of a real one, and with --feed too its timetable.
"""

import argparse
import json
import os
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from pathlib import Path

import numpy
import osmium
import pandas
from rig import harness

# The pace of both routers, in km/h.
WALKING = 4.8


def model_of(folder: Path, *flags: object) -> dict:
    harness("traffic", *flags, "--out", folder / "model.json")
    return json.loads((folder / "model.json").read_text())


def check_flows(folder: Path) -> list[str]:
    """AequilibraE gets the same links, turns and trips. A turn is a link of its own there, with a fixed time."""
    os.environ["AEQ_SHOW_PROGRESS"] = "FALSE"
    from aequilibrae.matrix import AequilibraeMatrix
    from aequilibrae.paths import Graph, TrafficAssignment, TrafficClass

    crowded = ["city.radius_m=600", "traffic.reach_m=0", "traffic.work_trips=1", "traffic.peak_share=0.15"]
    model = model_of(folder, "--scenario", "old-town", *(f"--set={setting}" for setting in crowded))
    links, zones = model["links"], model["zones"]
    used = [number for number, link in enumerate(links) if link["seconds"] is not None]
    start, end = (lambda link: len(zones) + 1 + 2 * link), (lambda link: len(zones) + 2 + 2 * link)
    fixed = [(end(link), start(to), seconds) for link in used for to, seconds in model["states"][link]["turns"]]
    for centroid, zone in enumerate(zones, 1):
        fixed += [(centroid, start(link), 0) for link in zone["leaving"]] + [(end(link), centroid, 0) for link in zone["arriving"]]
    # Its search for a step goes astray on flows that are there beforehand. So a link is two in a row: with its own local
    # flow p, (x + p)² is a constant, a term in x on the first, and a term in x² on the second.
    firsts, seconds, middle = [], [], lambda link: len(zones) + 1 + 2 * len(links) + link
    for link in used:
        empty, capacity, delay = links[link]["seconds"], links[link]["capacity"], model["bpr"]["alpha"]
        load = links[link]["local"] / capacity
        half = empty * (1 + delay * load**2) / 2
        firsts.append((start(link), middle(link), half, capacity, 2 * delay * load * empty / half, 1))
        seconds.append((middle(link), end(link), half, capacity, delay * empty / half, model["bpr"]["beta"]))
    rows = firsts + seconds + [(a, b, time + 1e-6, 1e12, 0, 1) for a, b, time in fixed]
    network = pandas.DataFrame(rows, columns=["a_node", "b_node", "time", "capacity", "alpha", "beta"], dtype=float)
    network = network.astype({"a_node": int, "b_node": int})
    network["link_id"], network["direction"] = numpy.arange(1, len(rows) + 1), 1

    graph = Graph()
    graph.network = network
    graph.prepare_graph(numpy.arange(1, len(zones) + 1))
    graph.set_graph("time")
    graph.set_blocked_centroid_flows(True)
    matrix = AequilibraeMatrix()
    matrix.create_empty(zones=len(zones), matrix_names=["cars"], memory_only=True)
    matrix.index[:] = numpy.arange(1, len(zones) + 1)
    matrix.matrices[:, :, 0] = model["trips"]
    matrix.computational_view(["cars"])
    assignment = TrafficAssignment()
    assignment.set_classes([TrafficClass("car", graph, matrix)])
    assignment.set_vdf("BPR")
    assignment.set_vdf_parameters({"alpha": "alpha", "beta": "beta"})
    assignment.set_capacity_field("capacity")
    assignment.set_time_field("time")
    assignment.set_algorithm("bfw")
    assignment.max_iter, assignment.rgap_target = 2000, 1e-5
    assignment.set_cores(1)
    assignment.execute()
    print(f"AequilibraE stopped at a gap of {assignment.assignment.rgap:.1e}")

    theirs = assignment.results()["cars_tot"].reindex(network["link_id"][: len(used)]).fillna(0).to_numpy()
    theirs = theirs + [links[link]["local"] for link in used]
    ours = numpy.array([links[link]["vehicles"] for link in used])
    overall = numpy.abs(ours - theirs).sum() / theirs.sum()
    worst = (numpy.abs(ours - theirs) / theirs)[theirs > 1000].max()
    load = (ours / [links[link]["capacity"] for link in used]).max()
    print(f"flows on {len(used)} links, up to {load:.1f} of capacity: {overall:.3%} apart in all, {worst:.2%} on the worst of over 1,000")
    return [] if overall < 0.01 and load > 1 else ["the flows differ from AequilibraE's, or no street is full"]


def check_turns(town: Path, folder: Path) -> list[str]:
    """No link and no turn that a car's route can be made of may break a rule of the map."""
    one_ways: dict[str, dict[str, int]] = {}
    bans: list[tuple[str, list[str], str, bool]] = []
    for thing in osmium.FileProcessor(town, osmium.osm.WAY | osmium.osm.RELATION):
        tags = dict(thing.tags)
        if thing.is_way() and "highway" in tags:
            implied = "yes" if tags.get("junction") == "roundabout" or tags["highway"] == "motorway" else "no"
            direction = {"yes": 1, "true": 1, "1": 1, "-1": -1}.get(tags.get("oneway", implied))
            nodes = [f"node/{node.ref}" for node in thing.nodes]
            if direction and len(set(nodes)) == len(nodes):
                one_ways[f"way/{thing.id}"] = {node: direction * place for place, node in enumerate(nodes)}
        elif tags.get("type") == "restriction" and "restriction" in tags and "motorcar" not in tags.get("except", ""):
            members = defaultdict(list)
            for member in thing.members:
                members[member.role].append(f"{'node' if member.type == 'n' else 'way'}/{member.ref}")
            if len(members["from"]) == len(members["to"]) == 1 and members["via"]:
                bans.append((members["from"][0], members["via"], members["to"][0], tags["restriction"].startswith("only_")))

    model = model_of(folder, "--basemap", town, "--set=traffic.reach_m=10000")
    links, states = model["links"], model["states"]
    link_of = [links[state["link"]] for state in states]
    onward = [[to for to, _ in state["turns"]] for state in states]
    driven = [number for number, turns in enumerate(onward) if turns]
    faults, on_way = [], defaultdict(list)
    for state in driven:
        link = link_of[state]
        on_way[link["osm"]].append(state)
        places = [one_ways.get(link["osm"], {}).get(node) for node in link["nodes"]]
        if None not in places and places[0] > places[1]:
            faults.append(f"{link['osm']} is driven the wrong way")
    ways, tried = {link["osm"] for link in links}, 0
    for start, via, to, is_only in (ban for ban in bans if ban[2] in ways):
        if via[0].startswith("node"):
            last = [state for state in on_way[start] if link_of[state]["nodes"][1] == via[0]]
        else:
            last, seen = on_way[start], set()
            while fresh := {it for state in last for it in onward[state] if link_of[it]["osm"] in via} - seen:
                seen |= fresh
                last = list(fresh)
            last = [state for state in seen if not is_only]
        tried += bool(last)
        for state, turn in ((it, turn) for it in last for turn in onward[it]):
            is_back = states[turn]["link"] == states[state]["link"] ^ 1
            is_meant = link_of[turn]["osm"] == to and (is_only or link_of[state]["osm"] != to or is_back)
            if is_meant != is_only:
                faults.append(f"from {start} by {via[0]} a car may turn into {link_of[turn]['osm']}")
    print(f"{town.name}: {len(driven)} directed links and {tried} turn bans; {len(faults)} are broken")
    return faults


def check_transit(town: Path, feed: Path, departure: str, folder: Path) -> list[str]:
    import cafein
    import geopandas

    os.sched_setaffinity(0, {0})
    ways = osmium.FileProcessor(town).with_locations().with_filter(osmium.filter.TagFilter(("highway", "residential")))
    places = [(way.nodes[0].lon, way.nodes[0].lat) for way in ways if way.is_way() and way.nodes[0].location.valid()]
    summary = harness("import", town, "--out", folder / "town.basemap")
    west, south, east, north = summary["bounds"]
    places = sorted({(lon, lat) for lon, lat in places if west < lon < east and south < lat < north})
    rng = numpy.random.default_rng(1)
    points = pandas.DataFrame(rng.permutation(places)[:1000], columns=["lon", "lat"]).rename_axis("id").reset_index()
    points.to_csv(folder / "points.csv", index=False)

    began = time.perf_counter()
    flags = ["--basemap", folder / "town.basemap", "--transit", feed, f"--set=people.walk_m_per_min={WALKING * 1000 / 60}", "--threads=0"]
    table = harness("travel", *flags, "--points", folder / "points.csv", "--mode=transit", "--depart", departure)["minutes"]
    ours, our_seconds = numpy.array(table, float), time.perf_counter() - began

    began = time.perf_counter()
    network = cafein.TransportNetwork.from_gtfs(feed, osm_pbf=str(town), walking_speed_kmph=WALKING, trip_distances=False)
    built = time.perf_counter()
    frame = geopandas.GeoDataFrame(points[["id"]], geometry=geopandas.points_from_xy(points.lon, points.lat), crs=4326)
    # Borough sets no limit to a walk.
    options = {"walking_speed_kmph": WALKING, "max_walking_time": 600, "output_time_units": "seconds", "workers": 1}
    found = cafein.TravelTimeMatrix(network, frame, frame, departure.replace("T", " "), **options)
    routed = time.perf_counter()
    theirs = numpy.full(ours.shape, numpy.nan)
    theirs[found.from_id.to_numpy(), found.to_id.to_numpy()] = found.travel_time / 60

    pairs = rng.integers(len(points), size=(2, 1000))
    ours, theirs = ours[*pairs], theirs[*pairs]
    agrees = (numpy.abs(ours - theirs) <= 2) | (numpy.isnan(ours) & numpy.isnan(theirs))
    for pair in numpy.flatnonzero(~agrees)[:60]:
        print(*(f"{points.lat[end]:.6f},{points.lon[end]:.6f}" for end in pairs[:, pair]), f"Borough {ours[pair]:.1f} cafein {theirs[pair]:.1f}")
    print(f"{agrees.mean():.1%} of 1,000 pairs are within 2 minutes; the median difference is {numpy.nanmedian(ours - theirs):+.2f}")
    print(f"{len(points)} × {len(points)} on one core: Borough {our_seconds:.1f} s in all; cafein {built - began:.1f} s to build and {routed - built:.1f} s to route")
    return [] if agrees.mean() >= 0.95 else ["too few times agree with cafein's"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--town", type=Path, help="an OpenStreetMap file; for --feed, a .osm.pbf")
    parser.add_argument("--feed", type=Path, help="its GTFS timetable")
    parser.add_argument("--depart", default="2023-06-13T08:00")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.feed:
            faults = check_transit(arguments.town, arguments.feed, arguments.depart, Path(scratch))
        else:
            faults = check_turns(arguments.town, Path(scratch)) if arguments.town else check_flows(Path(scratch))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
