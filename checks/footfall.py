"""NetworkX routes a small town's walks over its exported streets, and must get each street's `footfall`."""

import itertools
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import networkx
import numpy
import shapely
from rig import features_of, harness

WORLD = ["--scenario", "old-town", "--set", "terrain.relief_m=0", "--set", "city.radius_m=400"]
# In minutes and in metres, as docs/studies.md has them.
LONGEST, TIE, CENTRE, BESIDE_A_PARK = 15, 0.01, 200, 25


class Town:
    def __init__(self, features: list[tuple[dict, shapely.Geometry]], people: dict[str, float]):
        of_kind = lambda *kinds: [feature for feature in features if feature[0]["kind"] in kinds]
        self.people, self.graph, self.streets = people, networkx.Graph(), of_kind("street")
        self.stations, self.residents, self.goals = defaultdict(list), {}, defaultdict(dict)
        lots = {it["id"]: it for it, _ in of_kind("lot")}
        for it, outline in of_kind("building"):
            door = shapely.Point(it["door_x"] + 0.5, -it["door_z"] - 0.5)
            gate, metres = self.station(door, lots[it["lot"]]["street_id"])
            self.connect(it["id"], gate, metres)
            lived_in = {"home": it["floor_area_m2"], "mixed": it["floor_area_m2"] - outline.area}.get(it["use"], 0)
            homes = 0 if lived_in < 1 else 1 if it["style"] == "cottage" else max(1, round(lived_in / people["dwelling_m2"]))
            self.residents[it["id"]] = homes * people["per_dwelling"]
            kind = ("shop", door.x // CENTRE, -door.y // CENTRE) if it["use"] in ("shop", "mixed") else it["use"]
            self.goals[kind][it["id"]] = 0
        for _, point in of_kind("stop"):
            gate, metres = self.station(point)
            self.goals["stop"][gate] = metres / people["walk_m_per_min"]
        other_lots = shapely.STRtree([outline for _, outline in of_kind("lot")])
        for _, outline in of_kind("park"):
            self.add_entrances(outline, other_lots)
        self.chains = [self.chain(index, line) for index, (_, line) in enumerate(self.streets)]

    def add_entrances(self, park: shapely.Geometry, lots: shapely.STRtree) -> None:
        """From every few metres of each street beside it, unless a lot lies between."""
        for index, (_, line) in enumerate(self.streets):
            for along in numpy.linspace(0, line.length, int(line.length // 10) + 2) if line.distance(park) <= BESIDE_A_PARK else []:
                approach = shapely.shortest_line(line.interpolate(along), park)
                if approach.length <= BESIDE_A_PARK and all(approach.intersection(it).length < 0.1 for it in lots.geometries[lots.query(approach)]):
                    node = ("station", index, len(self.stations[index]))
                    self.stations[index].append((along, node))
                    self.goals["park"][node] = approach.length / self.people["walk_m_per_min"]

    def station(self, point: shapely.Point, street: str | None = None) -> tuple[tuple, float]:
        """A new node at the nearest place of a street, and the metres to that."""
        own = [index for index, (it, _) in enumerate(self.streets) if street in (None, it["street_id"])]
        index = min(own, key=lambda index: self.streets[index][1].distance(point))
        node = ("station", index, len(self.stations[index]))
        self.stations[index].append((self.streets[index][1].project(point), node))
        return node, self.streets[index][1].distance(point)

    def chain(self, index: int, line: shapely.LineString) -> list[tuple]:
        first, last = (tuple(round(metres, 2) + 0.0 for metres in line.coords[end]) for end in (0, -1))
        nodes = [(0, first), *sorted([*self.stations[index], (line.length / 2, ("middle", index, 0))]), (line.length, last)]
        legs = [(a, b, far - near) for (near, a), (far, b) in itertools.pairwise(nodes)]
        for leg in legs:
            self.connect(*leg)
        return legs

    def connect(self, a: object, b: object, metres: float) -> None:
        self.graph.add_edge(a, b, weight=metres / self.people["walk_m_per_min"] + 1e-9)

    def minutes_to(self, goals: dict) -> dict:
        self.graph.add_weighted_edges_from(("goal", node, minutes + 1e-9) for node, minutes in goals.items())
        return networkx.single_source_dijkstra_path_length(self.graph, "goal", cutoff=LONGEST)

    def walk(self, goals: dict, trips: dict, loads: Counter) -> None:
        """Each node's walkers share out equally among the steps that keep them on a shortest way."""
        minutes, walkers = self.minutes_to(goals), Counter(trips)
        for node in sorted(minutes, key=minutes.get, reverse=True)[:-1]:
            nearer = [(other, edge) for other, edge in self.graph[node].items() if minutes.get(other, LONGEST + 1) < minutes[node]]
            onward = [other for other, edge in nearer if minutes[other] + edge["weight"] <= minutes[node] + TIE]
            for other in onward:
                walkers[other] += walkers[node] / len(onward)
                loads[frozenset((node, other))] += 2 * walkers[node] / len(onward)
        self.graph.remove_node("goal")

    def footfall(self) -> list[float]:
        loads, pulls = Counter(), {}
        for kind in ("school", "clinic", "park", "stop"):
            assert self.goals[kind], kind
            self.walk(self.goals[kind], {home: count * self.people[f"{kind}_trips"] for home, count in self.residents.items()}, loads)
        for centre, shops in self.goals.items():
            if centre[0] == "shop":
                pulls[centre] = {node: len(shops) * 0.5 ** (it / self.people["shop_decay_min"]) for node, it in self.minutes_to(shops).items()}
                self.graph.remove_node("goal")
        for centre, pull in pulls.items():
            shares = {home: pull[home] / sum(other.get(home, 0) for other in pulls.values()) for home in self.residents if home in pull}
            trips = {home: self.residents[home] * self.people["shop_trips"] * share for home, share in shares.items()}
            self.walk(self.goals[centre], trips, loads)
        return [sum(loads[frozenset((a, b))] * metres for a, b, metres in legs) / sum(leg[2] for leg in legs) for legs in self.chains]


with tempfile.TemporaryDirectory() as name:
    path = Path(name) / "town.geojson"
    harness("export", *WORLD, "--radius", 900, "--out", path)
    town = Town(features_of(path), harness("scenario", *WORLD)["people"])
    lengths = numpy.array([line.length for _, line in town.streets])
    ours, theirs = numpy.array([it["footfall"] for it, _ in town.streets]), numpy.array(town.footfall())
    apart = abs(ours - theirs) @ lengths / (theirs @ lengths)
    print(f"{len(ours)} streets, {ours @ lengths / 1000:.0f} km walked; by NetworkX {theirs @ lengths / 1000:.0f} km, and {apart:.1%} of it elsewhere")
    sys.exit(None if apart <= 0.03 else "the footfall differs")
