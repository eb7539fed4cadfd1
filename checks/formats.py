"""Holds what Borough reads and writes against GDAL and cjio.

Each town of a folder, as ogr2ogr converts it to every vector format and to its national grid, must give the same buildings. A
site's boundary must come out where it went in. The roofs of each CityJSON file that is named must come out as they are there.
"""

import argparse
import gzip
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy
import pyproj
import shapely
import trimesh
from rig import RIVERSIDE, features_of, harness, in_order

# In metres: how far a converted building, a boundary and a roof may lie from the original.
BUILDING, BOUNDARY, ROOF = 0.1, 0.05, 0.05
# The first whose area of use holds a town is its grid. The others get their zone of UTM.
NATIONAL_GRIDS = [2056, 27700, 3067, 2154, 25832, 2263, 2913, 24878]
DRIVERS = {"gpkg": "GPKG", "shp": "ESRI Shapefile", "fgb": "FlatGeobuf", "geojson": "GeoJSON"}
OSM_LAYERS = ["multipolygons", "lines"]

faults: list[str] = []


def report(what: str, found: float, bound: float) -> None:
    print(f"{what:<64} {found:8.4f} m", flush=True)
    if not found <= bound:
        faults.append(f"{what}: {found:.3f} m is more than {bound} m")


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def grid_at(latitude: float, longitude: float) -> int:
    for code in NATIONAL_GRIDS:
        area = pyproj.CRS(code).area_of_use
        if area and area.west < longitude < area.east and area.south < latitude < area.north:
            return code
    return (32601 if latitude > 0 else 32701) + int((longitude + 180) // 6)


def converted(source: Path, suffix: str, grid: int, folder: Path) -> list[Path]:
    """The files that ogr2ogr makes of a GeoPackage."""
    folder.mkdir()
    flags = ["-f", DRIVERS[suffix], "-t_srs", f"EPSG:{grid}", *(["-lco", "ENCODING=UTF-8"] if suffix == "shp" else [])]
    if suffix == "gpkg":
        run("ogr2ogr", *flags, folder / "town.gpkg", source)
        return [folder / "town.gpkg"]
    for layer in OSM_LAYERS:
        run("ogr2ogr", *flags, folder / f"{layer}.{suffix}", source, layer)
    if suffix == "shp":
        return [Path(shutil.make_archive(str(folder), "zip", folder))]
    return sorted(folder.iterdir())


def buildings_of(files: list[Path], bounds: str, folder: Path) -> dict[str, shapely.Geometry]:
    """Each building's outline in metres, by the object that it was made from."""
    summary = harness("import", *files, f"--bounds={bounds}", "--out", folder / "town.basemap")
    harness("export", "--basemap", folder / "town.basemap", "--radius", 1000, "--out", folder / "town.geojson")
    latitude, longitude = summary["origin"]
    outlines: dict[str, shapely.Geometry] = {}
    for properties, shape in features_of(folder / "town.geojson", latitude, longitude):
        if properties["kind"] == "building":
            outlines[properties["osm"]] = outlines.get(properties["osm"], shapely.Polygon()).union(shape)
    return outlines


def check_twins(town: Path, folder: Path) -> None:
    summary = harness("import", town, "--out", folder / "town.basemap")
    latitude, longitude = summary["origin"]
    bounds = ",".join(map(str, summary["bounds"]))
    originals = buildings_of([town], bounds, folder)
    run("ogr2ogr", folder / "source.gpkg", in_order(town, folder), *OSM_LAYERS)
    in_source = run("ogrinfo", "-q", "-geom=no", "-sql", "select osm_id, osm_way_id from multipolygons", folder / "source.gpkg")
    converted_ids = {word for word in in_source.split() if word.isdigit()}
    # GDAL leaves out some areas, such as those whose ways lack nodes.
    originals = {name: shape for name, shape in originals.items() if name.split("/")[1] in converted_ids}
    for suffix in DRIVERS:
        for grid in [grid_at(latitude, longitude), *([4326] if suffix == "gpkg" else [])]:
            files = converted(folder / "source.gpkg", suffix, grid, folder / f"{suffix}-{grid}")
            twins = buildings_of(files, bounds, folder)
            apart = {name: shape.hausdorff_distance(twins[name]) if name in twins else numpy.inf for name, shape in originals.items()}
            worst = max(apart, key=lambda name: apart[name])
            astray = sum(metres > BUILDING for metres in apart.values())
            report(f"{town.name} .{suffix} EPSG:{grid}: {astray} of {len(apart)} off; {worst}", apart[worst], BUILDING)


def read_by_gdal(path: Path, *selection: str) -> list[shapely.Geometry]:
    features = json.loads(run("ogr2ogr", "-f", "GeoJSON", "/vsistdout/", path, *selection))["features"]
    return [shapely.force_2d(shapely.geometry.shape(feature["geometry"])) for feature in features]


def check_boundary(folder: Path) -> None:
    """A site by the Usk on the British grid, 0.77° off true north, through every format of drawing."""
    site = shapely.Polygon([(331500.25, 187200.5), (331980.75, 187230.1), (331950.3, 187610.9), (331520.6, 187560.2)])
    crs = {"type": "name", "properties": {"name": "EPSG:27700"}}
    feature = {"type": "Feature", "properties": {}, "geometry": shapely.geometry.mapping(site)}
    (folder / "site.geojson").write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": [feature]}))
    for suffix in ["shp", "gpkg", "fgb", "dxf"]:
        run("ogr2ogr", folder / f"site.{suffix}", folder / "site.geojson")
        scenario = folder / "site.toml"
        scenario.write_text(f'version = 3\ncrs = "EPSG:27700"\ndrawing = "site.{suffix}"\n[site]\nlatitude_deg = 51.58\nlongitude_deg = -2.98')
        for name, selection in [("out.gpkg", ["district"]), ("out.dxf", ["-where", "Layer = 'DISTRICTS'"])]:
            harness("export", "--scenario", scenario, "--district", "site", "--out", folder / name)
            [found] = read_by_gdal(folder / name, *selection)
            corners = shapely.MultiPoint(shapely.get_coordinates(found))
            report(f"a boundary from .{suffix} to {name}", corners.hausdorff_distance(shapely.MultiPoint(site.exterior.coords)), BOUNDARY)


def check_exports(folder: Path) -> None:
    world = ["--basemap", RIVERSIDE, "--radius", 300]
    for name in ["a.gpkg", "a.dxf", "a.city.json"]:
        harness("export", *world, "--out-crs", "EPSG:25832", "--out", folder / name)
    harness("export", *world, "--out", folder / "a.geojson")
    harness("sun", *world, "--out-crs", "EPSG:25832", "--out", folder / "a.tif")
    to_grid = pyproj.Transformer.from_crs(4326, 25832, always_xy=True).transform
    wanted = shapely.union_all(read_by_gdal(folder / "a.geojson", "-where", "kind = 'building'"))
    wanted = shapely.transform(wanted, to_grid, interleaved=False)
    report("buildings of a GeoPackage", wanted.hausdorff_distance(shapely.union_all(read_by_gdal(folder / "a.gpkg", "building"))), BOUNDARY)
    assert read_by_gdal(folder / "a.dxf"), "GDAL finds nothing in the DXF"
    raster = json.loads(run("gdalinfo", "-json", folder / "a.tif"))
    assert raster["stac"]["proj:epsg"] == 25832, "the GeoTIFF is not on the grid"
    assert shapely.Point(raster["cornerCoordinates"]["center"]).distance(wanted.centroid) < 200, "the GeoTIFF lies elsewhere"
    assert "EPSG = 25832" in run(Path(sys.executable).with_name("cjio"), folder / "a.city.json", "info")


def roofs_of(city: dict) -> Iterator[numpy.ndarray]:
    """The triangles that face up, at each object's best level of detail."""
    vertices = numpy.reshape(city["vertices"], (-1, 3)) * city["transform"]["scale"] + city["transform"]["translate"]
    for thing in city["CityObjects"].values():
        if thing["type"].startswith("Building") and thing.get("geometry"):
            best = max(thing["geometry"], key=lambda it: float(it["lod"]))
            for rings in best["boundaries"][0] if best["type"] == "Solid" else best["boundaries"]:
                outer, *holes = (vertices[ring] for ring in rings)
                plan = shapely.Polygon(outer, holes)
                if plan.is_valid and plan.area > 1e-4 and plan.exterior.is_ccw:
                    triangles = shapely.constrained_delaunay_triangles(plan).geoms
                    yield from (numpy.array(it.exterior.coords[:3]) for it in triangles)


def check_roofs(survey: Path, folder: Path) -> None:
    with (gzip.open if survey.suffix == ".gz" else open)(survey, "rt") as file:
        surveyed = numpy.array(list(roofs_of(json.load(file))))
    harness("import", survey, "--out", folder / "survey.basemap")
    world, found = ["--basemap", folder / "survey.basemap", "--radius", 2000], []
    # An export has a limit, and a survey may be wider.
    reach = round(numpy.ptp(surveyed[:, :, :2], axis=(0, 1)).max() / 5000)
    for x, z in itertools.product(range(-reach, reach + 1), repeat=2):
        harness("export", *world, f"--at={2500 * x},{2500 * z}", "--out", folder / "out.city.json")
        found.extend(roofs_of(json.loads((folder / "out.city.json").read_text())))
    exported = numpy.array(found)
    origin = surveyed.mean(axis=(0, 1))
    # The middle of a sliver is too near its edge to tell.
    middles = surveyed[shapely.area(shapely.polygons(surveyed)) > 0.25].mean(axis=1)

    def tops(triangles: numpy.ndarray) -> numpy.ndarray:
        """The height of the topmost roof over the middle of each surveyed triangle."""
        starts = (middles - origin) * [1, 1, 0] + [0, 0, 1000]
        mesh = trimesh.Trimesh(**trimesh.triangles.to_kwargs(triangles - origin))
        caster = trimesh.ray.ray_triangle.RayMeshIntersector(mesh)
        hits, rays, _ = caster.intersects_location(starts, numpy.tile([0, 0, -1], (len(starts), 1)))
        heights = numpy.full(len(starts), -numpy.inf)
        numpy.maximum.at(heights, rays, hits[:, 2])
        return heights

    apart = numpy.abs(tops(surveyed) - tops(exported))
    report(f"{survey.name}: {(apart > ROOF).sum()} of {len(apart)} points of roofs off", apart.max(), ROOF)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--towns", type=Path, nargs="*", default=[RIVERSIDE], help="OpenStreetMap files")
    parser.add_argument("--surveys", type=Path, nargs="*", default=[], help="CityJSON files")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for survey in arguments.surveys:
            check_roofs(survey, Path(tempfile.mkdtemp(dir=scratch)))
        for town in arguments.towns:
            check_twins(town, Path(tempfile.mkdtemp(dir=scratch)))
        check_boundary(Path(tempfile.mkdtemp(dir=scratch)))
        check_exports(Path(tempfile.mkdtemp(dir=scratch)))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
