"""Khronos's validator, ezdxf, nbtlib and rasterio read Borough's files, and find in them what the GeoJSON has."""

import json
import math
import subprocess
import tempfile
from pathlib import Path

import ezdxf.recover
import nbtlib
import numpy
import rasterio
import rasterio.warp
import shapely
import trimesh
from rig import ON_A_HILL, features_of, harness

VALIDATE = """
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[1]));
require("gltf-validator").validateBytes(bytes).then((report) => console.log(JSON.stringify(report.issues)));
"""
SOUTHERN = ["--set", "site.latitude_deg=-33.9", "--set", "site.longitude_deg=151.2"]
# Each with the nodes that its model has besides the buildings.
WORLDS = [
    ([*ON_A_HILL, "--radius", 150], {"ground", "trees"}),
    (["--scenario", "old-town", *SOUTHERN, "--at", "-130,70", "--radius", 120], {"ground", "trees", "balconies"}),
    (["--scenario", Path(ON_A_HILL[1]).with_name("redrawn.toml"), *ON_A_HILL, "--district", "Yard"], {"ground", "trees"}),
]


def check_glb(path: Path, buildings: dict, others: set[str]) -> None:
    said = subprocess.run(["node", "-e", VALIDATE, path], cwd=Path(__file__).parent, check=True, stdout=subprocess.PIPE).stdout
    assert json.loads(said)["messages"] == [], said[:2000]
    contents = path.read_bytes()
    root = json.loads(contents[20 : 20 + int.from_bytes(contents[12:16], "little")])
    assert {node["name"] for node in root["nodes"]} == {*others, *buildings}
    scene, (east, south) = trimesh.load(path, skip_materials=True), root["asset"]["extras"]["origin"]
    for name, (it, outline) in buildings.items():
        nodes = [name, *scene.graph.transforms.children.get(name, [])]
        solid = trimesh.util.concatenate([scene.geometry[scene.graph[node][1]] for node in nodes if scene.graph[node][1]])
        (west, _, north), (far_east, _, far_south) = solid.bounds + [east, 0, south]
        assert numpy.allclose([west, -far_south, far_east, -north], outline.bounds, atol=0.05), name
        # The faces of a closed solid cancel out, and enclose something only if they face outward.
        assert abs(solid.area_faces @ solid.face_normals).max() < 0.01 * solid.area and solid.volume > outline.area, (name, it)


def check_dxf(path: Path, buildings: dict) -> None:
    drawing, auditor = ezdxf.recover.readfile(path)
    assert not auditor.errors and not auditor.fixes, [it.message for it in auditor.errors + auditor.fixes]
    space = ezdxf.readfile(path).modelspace()
    assert drawing.units == ezdxf.units.M and {it.dxf.layer for it in space} >= {"BUILDINGS", "STREETS", "KERBS", "CONTOURS", "TREES", "TEXT"}
    rings = [(shapely.Polygon(it.get_points("xy")), it.dxf.thickness) for it in space.query("LWPOLYLINE[layer=='BUILDINGS']")]
    for name, (it, outline) in buildings.items():
        heights = [height for ring, height in rings if numpy.allclose(ring.bounds, outline.bounds, atol=0.01)]
        assert any(math.isclose(height, it["height_m"], abs_tol=0.01) for height in heights), name


def check_schematic(path: Path, array: Path) -> None:
    """It has air and slabs where the array of the same area has."""
    file, legend = nbtlib.load(path), json.loads(array.with_suffix(".npy.json").read_text())
    assert file.root_name == "Schematic" and file["Version"] == 2 and len(file["Palette"]) == file["PaletteMax"] < 128
    states = numpy.array(sorted(file["Palette"], key=file["Palette"].get))
    blocks = numpy.array(file["BlockData"]).reshape(file["Height"], file["Length"], file["Width"]).transpose(2, 0, 1)
    (x, y, z), whole = file["Offset"], numpy.load(array)
    ids, shapes = whole[:, y : y + file["Height"]], numpy.array([it["shape"] for it in legend["palette"]])
    assert [x, 0, z] == legend["origin"] and not whole[:, y + file["Height"] :].any()
    is_open = (states == "minecraft:air") | numpy.char.endswith(states, "half=upper]")
    assert is_open[blocks][ids == 0].all() and not is_open[blocks][(shapes == "cube")[ids]].any()
    assert (shapes == "slab")[ids][numpy.char.endswith(states, "_slab[type=bottom]")[blocks]].all()


def check_geotiff(path: Path, array: Path, geojson: Path) -> None:
    """It is the array, north up, and has no data where the GeoJSON has a building."""
    shapes = [shapely.geometry.shape(it["geometry"]) for it in json.loads(geojson.read_text())["features"] if it["properties"]["kind"] == "building"]
    with rasterio.open(path) as raster:
        assert numpy.array_equal(raster.read(1), numpy.load(array).T, equal_nan=True) and math.isnan(raster.nodata)
        insides = numpy.array([shape.point_on_surface().coords[0] for shape in shapes])
        places = [it for it in zip(*rasterio.warp.transform("EPSG:4326", raster.crs, *insides.T)) if shapely.box(*raster.bounds).contains(shapely.Point(it))]
        assert len(places) > 20 and numpy.isnan(list(raster.sample(places))).mean() > 0.97


for world, others in WORLDS:
    with tempfile.TemporaryDirectory() as name:
        town = Path(name) / "town"
        for extension, *flags in [[".geojson"], [".glb", "--trees"], [".dxf", "--trees"], [".schem"], [".npy"]]:
            harness("export", *world, *flags, "--out", town.with_suffix(extension))
        for file in ("sun.npy", "sun.tif"):
            harness("sun", *world, "--out", town.with_name(file))
        site = harness("scenario", *[word for word in world if word not in ("--district", "Yard")])["site"]
        features = features_of(town.with_suffix(".geojson"), site["latitude_deg"], site["longitude_deg"])
        buildings = {it["id"]: (it, outline) for it, outline in features if it["kind"] == "building"}
        check_glb(town.with_suffix(".glb"), buildings, others)
        check_dxf(town.with_suffix(".dxf"), buildings)
        check_schematic(town.with_suffix(".schem"), town.with_suffix(".npy"))
        check_geotiff(town.with_name("sun.tif"), town.with_name("sun.npy"), town.with_suffix(".geojson"))
        print(f"{len(buildings)} buildings in four formats")
