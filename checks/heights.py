"""Writes one slope as many kinds of GeoTIFF, and checks that the harness reads the same land from each, or says why it cannot."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy
import pyproj
import rasterio
from rig import RIVERSIDE, harness

SIDE, CELL_M = 160, 10.0
FOOT = 0.3048006096


def write(path: Path, crs: str = "EPSG:32632", unit: float = 1, scale: float = 1, offset: float = 0, **profile: object) -> None:
    """Land at 400 m that rises 3% to the east. Its north-west corner, far from the town, has no heights."""
    east, north = pyproj.Transformer.from_crs(4326, 32632, always_xy=True).transform(8, 47)
    reach = SIDE * CELL_M / 2
    metres = numpy.tile(400 + 0.03 * (numpy.arange(SIDE) * CELL_M + CELL_M / 2 - reach), (SIDE, 1))
    values, is_known = (metres / unit - offset) / scale, numpy.ones((SIDE, SIDE), bool)
    is_known[:16, :16] = False
    profile = {"dtype": "float32", "count": 1, "nodata": 0, "tiled": True, "blockxsize": 16, "blockysize": 16} | profile
    place = rasterio.Affine(CELL_M, 0, east - reach, 0, -CELL_M, north + reach)
    with rasterio.open(path, "w", "GTiff", SIDE, SIDE, crs=crs, transform=place, **profile) as file:
        file.write((values if profile["dtype"] == "float32" else values.round()) * is_known, 1)
        if file.count == 2:
            file.write(is_known * 65535, 2)
        file.scales, file.offsets = [scale] * file.count, [offset] * file.count


KINDS: dict[str, dict] = {
    "plain": {},
    "US feet": {"crs": "EPSG:32632+6360", "unit": FOOT},
    "decimetres above 300 m": {"dtype": "int16", "scale": 0.1, "offset": 300},
    "sparse": {"sparse_ok": True},
    
    "an alpha band": {"dtype": "uint16", "count": 2, "alpha": "yes", "nodata": None, "scale": 0.01},
}

with tempfile.TemporaryDirectory() as name:
    heights, basemap, found = Path(name) / "heights.tif", Path(name) / "town.basemap", {}
    for kind, settings in KINDS.items():
        write(heights, **settings)
        datum = harness("import", RIVERSIDE, "--elevation", heights, "--out", basemap)["datum_m"]
        found[kind] = datum, harness("measure", "--basemap", basemap)["shop_median_min"]
        print(f"{kind}: datum {datum} m, {found[kind][1]:.3f} min to a shop")
    for packing in ("LZMA", "LERC"):
        write(heights, compress=packing)
        command = ["borough-harness", "import", RIVERSIDE, "--elevation", heights, "--out", basemap]
        refusal = subprocess.run(command, capture_output=True, text=True, check=False)
        assert refusal.returncode == 2 and f"compressed with {packing}" in refusal.stderr, refusal.stderr
    wrong = [kind for kind, figures in found.items() if not numpy.allclose(figures, found["plain"], atol=0.01)]
    sys.exit(f"read otherwise than the plain file: {', '.join(wrong)}" if wrong or not 300 < found["plain"][0] < 345 else None)
