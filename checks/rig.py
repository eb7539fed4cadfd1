"""What the checks of the harness's files share."""

import json
import subprocess
from pathlib import Path

import osmium
import pyproj
import shapely

RIVERSIDE = Path(__file__).parent.parent / "snapshots/towns/riverside.osm"
ON_A_HILL = ["--basemap", str(RIVERSIDE), "--elevation", str(RIVERSIDE.with_suffix(".tif"))]


def harness(*arguments: object) -> dict:
    command = ["borough-harness", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def features_of(path: Path, latitude: float = 0, longitude: float = 0) -> list[tuple[dict, shapely.Geometry]]:
    """Each with its geometry in metres east and north."""
    to_metres = pyproj.Proj(proj="tmerc", ellps="WGS84", lat_0=latitude, lon_0=longitude)
    return [
        (it["properties"], shapely.transform(shapely.geometry.shape(it["geometry"]), to_metres, interleaved=False))
        for it in json.loads(path.read_text())["features"]
    ]


def in_order(town: Path, folder: Path) -> Path:
    """A sorted copy of a map. pyosmium assembles areas only from one that is in order, which Overpass does not promise."""
    ordered, reader = folder / "town.osm.pbf", osmium.MergeInputReader()
    reader.add_file(str(town))
    with osmium.SimpleWriter(ordered) as writer:
        reader.apply(writer, simplify=True)
    return ordered
