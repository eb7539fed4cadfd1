"""Embree traces rays through Borough's .glb toward pvlib's sun, and must get the hours that `sun` gives.

With --benchmark, it times both on a square kilometre of each of two towns instead.
"""

import json
import math
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy
import pandas
import pvlib
import trimesh
from embreex import mesh_construction, rtcore_scene
from rig import ON_A_HILL, harness

STEP_HOURS = 0.1
MARGIN = 500
SOUTH = ["--set", "site.latitude_deg=-33.9"]
# The world, the date, and any flag for trees.
CASES = [
    (["--scenario", "perimeter"], "03-21", []),
    (["--scenario", "old-town", "--seed", "3", *SOUTH], "06-21", []),
    (["--scenario", "towers", "--set", "terrain.relief_m=120", "--at", "-300,200"], "12-21", []),
    (["--scenario", "wilderness", "--set", "terrain.relief_m=120", "--at", "-5000,-5000"], "11-01", []),
    (["--scenario", "suburb", "--generator", "1"], "03-21", ["--trees"]),
    (ON_A_HILL, "10-01", []),
]


def suns(latitude: float, date: str) -> numpy.ndarray:
    """Unit vectors, as x east, y up and z south, in the middle of each step of solar time in which the sun is up."""
    midnight = pandas.Timestamp(f"2026-{date}", tz="UTC")
    ahead = pvlib.solarposition.equation_of_time_spencer71(midnight.day_of_year) / 60
    times = midnight + pandas.to_timedelta(numpy.arange(STEP_HOURS / 2, 24, STEP_HOURS) - ahead, unit="h")
    sun = pvlib.solarposition.get_solarposition(times, latitude, 0).query("elevation > 0")
    up, bearing = numpy.radians(sun.elevation.to_numpy()), numpy.radians(sun.azimuth.to_numpy())
    return numpy.stack([numpy.cos(up) * numpy.sin(bearing), numpy.sin(up), -numpy.cos(up) * numpy.cos(bearing)], axis=1)


def scene_of(meshes: list[trimesh.Trimesh]) -> rtcore_scene.EmbreeScene:
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, numpy.concatenate([mesh.triangles for mesh in meshes]).astype("f4"))
    return scene


def along(way: numpy.ndarray, points: numpy.ndarray) -> numpy.ndarray:
    return numpy.tile(way.astype("f4"), (len(points), 1))


def is_lit(scene: rtcore_scene.EmbreeScene, points: numpy.ndarray, sun: numpy.ndarray) -> numpy.ndarray:
    return scene.run(points, along(sun, points), query="OCCLUDED") == -1


class Model:
    """The .glb of an area and its margin, and Borough's own hours on its open ground."""

    def __init__(self, folder: Path, world: list[str], radius: int, date: str, trees: list[str]):
        self.flags = [*world, "--radius", radius, "--date", date, *trees]
        self.figures = harness("sun", *self.flags, "--out", folder / "sun.npy")
        harness("export", *world, "--radius", radius + MARGIN, *trees, "--out", folder / "town.glb")
        meshes = trimesh.load(folder / "town.glb", skip_materials=True).geometry
        self.scene, self.suns = scene_of(list(meshes.values())), suns(self.figures["latitude_deg"], date)
        grid = numpy.load(folder / "sun.npy")
        assert grid.shape == (2 * radius, 2 * radius) and grid.dtype == numpy.float32
        x, z = numpy.nonzero(~numpy.isnan(grid))
        self.hours = grid[x, z]
        # Beside the edges of the ground's triangles, through which a ray may slip.
        self.points = numpy.stack([x - radius + 0.501, numpy.full(len(x), 600), z - radius + 0.503], axis=1).astype("f4")
        down = along(numpy.array([0, -1, 0]), self.points)
        self.points[:, 1] -= scene_of([meshes["ground"]]).run(self.points, down, query="DISTANCE") - 0.1

    def traced_hours(self) -> numpy.ndarray:
        return STEP_HOURS * sum(is_lit(self.scene, self.points, sun).astype(int) for sun in self.suns)


def check_ground(folder: Path, world: list[str], date: str, trees: list[str]) -> list[str]:
    model = Model(folder, world, 100, date, trees)
    errors = model.hours - model.traced_hours()
    report = f"{' '.join(world[:2] + trees)} on {date}: {model.hours.mean():.2f} h, off by {abs(errors).mean():.3f} h, with a bias of {errors.mean():+.3f}"
    print(report)
    # Without shade there would be nothing to agree on.
    return [] if abs(errors).mean() <= (0.4 if trees else 0.2) and model.hours.std() > 0.3 else [report]


def check_facades(folder: Path) -> list[str]:
    """On level land, each whole floor of each wall, at three points along it."""
    model = Model(folder, ["--scenario", "perimeter", "--set", "terrain.relief_m=0"], 100, "03-21", [])
    harness("sun", *model.flags, "--out", folder / "facades.csv")
    walls = pandas.read_csv(folder / "facades.csv").query("area_m2 > 15")
    bearing = numpy.radians(walls.facing_deg.to_numpy())
    outward, sideways = (numpy.stack([numpy.sin(it), 0 * it, -numpy.cos(it)], axis=1) for it in (bearing, bearing + math.pi / 2))
    middles = numpy.stack([walls.x, 64 + 3 * walls.floor + 1.5, walls.z], axis=1) + 0.1 * outward
    points = [(middles + sideways * share * walls.area_m2.to_numpy()[:, None] / 3).astype("f4") for share in (-1 / 3, 0, 1 / 3)]
    theirs = STEP_HOURS / 3 * sum((is_lit(model.scene, it, sun) & (outward @ sun > 0)).astype(int) for it in points for sun in model.suns)
    # A neighbour may hide a part of a wall, and the table does not say which.
    is_open = numpy.all([is_lit(model.scene, it + outward.astype("f4") / 2, numpy.array([0, 1, 0])) for it in points], axis=0)
    walls, theirs, errors = walls[is_open], theirs[is_open], (walls.hours.to_numpy() - theirs)[is_open]
    report = f"{len(walls)} floors of walls: {theirs.mean():.2f} h, off by {abs(errors).mean():.3f} h, with a bias of {errors.mean():+.3f}"
    print(report)
    return [] if len(walls) > 300 and abs(errors).mean() <= 0.25 else [report]


def check_a_lone_wall(folder: Path) -> list[str]:
    """At the equinox, a long wall from east to west shades a strip as wide as its height × tan(latitude), all day."""
    wall = "[[building]]\npolygon = [[-240, 0], [240, 0], [240, 10], [-240, 10]]\nfloors = 8\nuse = 'office'"
    (folder / "wall.toml").write_text(f"version = 2\nbase = 'flat'\nsite.latitude_deg = 50\n{wall}")
    world = ["--scenario", folder / "wall.toml", "--radius", 60]
    harness("sun", *world, "--date", "03-20", "--out", folder / "wall.npy")
    harness("export", *world, "--out", folder / "wall.geojson")
    features = json.loads((folder / "wall.geojson").read_text())["features"]
    height = next(it["properties"]["top_m"] for it in features if it["properties"]["kind"] == "building") - 0.1
    north, ours = numpy.arange(59.5, 0, -1), numpy.load(folder / "wall.npy")[60, :60]
    # In that strip the sun gets round the wall's ends while it is less than this far from east or west.
    low_hours = 24 / math.pi * numpy.arctan(north / 240 / math.sin(math.radians(50)))
    exact = numpy.where(north < height * math.tan(math.radians(50)), low_hours, 12)
    report = f"a lone wall: off by {abs(ours - exact).mean():.3f} h"
    print(report)
    return [] if abs(ours - exact).mean() <= 0.2 else [report]


def seconds_of(*arguments: object) -> tuple[float, float]:
    """The median CPU time and wall time of five runs."""

    def run() -> tuple[float, float]:
        used = lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        before, start = used(), time.perf_counter()
        harness(*arguments)
        return used() - before, time.perf_counter() - start

    return tuple(numpy.median([run() for _ in range(5)], axis=0))


def benchmark(folder: Path, world: list[str]) -> None:
    model = Model(folder, world, 500, "03-21", [])
    start = time.process_time()
    errors = model.hours - model.traced_hours()
    theirs = time.process_time() - start
    (ours, one), (_, every) = seconds_of("sun", *model.flags, "--threads", 1), seconds_of("sun", *model.flags)
    print(f"{' '.join(world)}: {ours:.2f} s beside Embree's {theirs:.1f} s, or 1/{theirs / ours:.0f}; ", end="")
    print(f"{one / every:.2f} × as fast on every core; off by {abs(errors).mean():.3f} h")


with tempfile.TemporaryDirectory() as name:
    if sys.argv[1:2] == ["--benchmark"]:
        for world in [sys.argv[2:]] if sys.argv[2:] else [["--scenario", "default"], ["--scenario", "old-town"]]:
            benchmark(Path(name), world)
    else:
        faults = [fault for case in CASES for fault in check_ground(Path(name), *case)]
        sys.exit("\n".join(faults + check_facades(Path(name)) + check_a_lone_wall(Path(name))) or None)
