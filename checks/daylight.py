"""Holds the vertical sky component against Radiance's on the exported model, and times both on one core.

With no arguments it checks two presets. Give real towns as basemaps, with --radius where their hills need a larger model.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy
import pandas
import pyradiance
import trimesh
from rig import harness

WINDOWS = 2000
# The windows lie within this many metres, and Radiance looks from this far before them.
NEAR = 200
CLEAR = 0.01
# Rays along each side of the square that a window's view is mapped to: for the truth, and as few as may be.
FINE = 128
COARSE = (16, 20, 24, 28, 32, 40, 48, 64)
RADIANCE = Path(pyradiance.__file__).parent


def radiance(program: str, *arguments: object, given: bytes | None = None) -> bytes:
    command = [str(RADIANCE / "bin" / program), *map(str, arguments)]
    return subprocess.run(command, input=given, check=True, stdout=subprocess.PIPE, env={"RAYPATH": f".:{RADIANCE / 'lib'}"}).stdout


def octree_of(model: Path, folder: Path) -> Path:
    """Everything is black, under a sky that shines."""
    trimesh.load(model).to_mesh().export(folder / "town.obj", include_texture=False, include_normals=False, include_color=False)
    radiance("obj2mesh", "-w", "-r", 65536, folder / "town.obj", folder / "town.rtm")
    scene = f"void plastic black 0 0 5 0 0 0 0 0\nblack mesh town 1 {folder / 'town.rtm'} 0 0\n"
    (folder / "town.rad").write_text(scene + "void glow light 0 0 4 1 1 1 0\nlight source sky 0 0 4 0 1 0 180\n")
    (folder / "town.oct").write_bytes(radiance("oconv", folder / "town.rad"))
    return folder / "town.oct"


def vsc_by_radiance(octree: Path, windows: pandas.DataFrame, side: int) -> tuple[numpy.ndarray, float]:
    """With the seconds that its rays took. They are spread evenly over the upper half of each window's unit disc."""
    rng, vscs, seconds = numpy.random.default_rng(1), [], 0.0
    size = max(1, 4_000_000 // side**2)
    for first in range(0, len(windows), size):
        batch = windows[first : first + size]
        squares = (numpy.indices((side, side)).reshape(2, 1, -1) + rng.random((2, len(batch), side**2))) / side
        right, up = numpy.sqrt(squares[0]) * [numpy.cos(numpy.pi * squares[1]), numpy.sin(numpy.pi * squares[1])]
        ahead, bearing = numpy.sqrt(1 - squares[0]), numpy.radians(batch.bearing_deg.to_numpy())[:, None]
        east, south = numpy.sin(bearing), -numpy.cos(bearing)
        x, y, z = (batch[axis].to_numpy()[:, None] for axis in "xyz")
        rays = numpy.broadcast_arrays(x + CLEAR * east, y, z + CLEAR * south, ahead * east - right * south, up, ahead * south + right * east)
        given = numpy.stack(rays, -1).astype("float32").tobytes()
        began = time.perf_counter()
        seen = radiance("rtrace", "-h", "-ff", "-ov", "-ab", 0, "-w", octree, given=given)
        seconds += time.perf_counter() - began
        is_sky = numpy.frombuffer(seen, "float32")[::3].reshape(up.shape) > 0.5
        vscs.append(100 * (numpy.pi / 2) * (is_sky * (1 + 2 * up) / 3).mean(1) / (7 * numpy.pi / 9))
    return numpy.concatenate(vscs), seconds


def timed(*arguments: object) -> tuple[dict, float]:
    began = time.perf_counter()
    return harness(*arguments, "--threads=1"), time.perf_counter() - began


def check(name: str, flags: list[object], radius: int, folder: Path) -> bool:
    harness("daylight", *flags, "--radius", NEAR, "--out", folder / "windows.csv")
    windows = pandas.read_csv(folder / "windows.csv", usecols=["x", "y", "z", "bearing_deg"]).sample(WINDOWS, random_state=1)
    windows.to_csv(folder / "points.csv", index=False)
    ours = numpy.array(harness("daylight", *flags, "--points", folder / "points.csv")["vsc"])
    harness("export", *flags, "--radius", radius, "--out", folder / "town.glb")
    octree = octree_of(folder / "town.glb", folder)
    theirs, _ = vsc_by_radiance(octree, windows, FINE)
    apart = numpy.abs(ours - theirs)
    print(f"{name}: {(apart <= 0.5).mean():.2%} of {WINDOWS} windows are within 0.5 points; {apart.mean():.3f} on average, {apart.max():.2f} at worst")

    # The time that Radiance takes to load the model is left out, and all of Borough's is counted.
    _, loading = vsc_by_radiance(octree, windows[:1], 1)
    for side in COARSE:
        coarse, seconds = vsc_by_radiance(octree, windows, side)
        if (numpy.abs(coarse - theirs) <= 0.5).mean() >= 0.99:
            break
    whole, our_seconds = timed("daylight", *flags)
    each, our_each = 1e6 * (seconds - loading * -(-WINDOWS * side**2 // 4_000_000)) / WINDOWS, 1e6 * our_seconds / whole["windows"]
    print(f"  µs a window: Radiance {each:.0f} with {side**2} rays; Borough {our_each:.1f} over {whole['windows']} windows, so {each / our_each:.0f} ×")
    return (apart <= 0.5).mean() >= 0.99


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("towns", nargs="*", type=Path)
    parser.add_argument("--radius", type=int, default=750, help="of the model, in metres")
    options = parser.parse_args()
    cases = [(town.name, ["--basemap", town]) for town in options.towns]
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        presets = [(name, ["--scenario", name]) for name in ("old-town", "perimeter")]
        agree = [check(name, flags, options.radius, Path(folder)) for name, flags in cases or presets]
    sys.exit(None if all(agree) else "too few windows agree with Radiance")


if __name__ == "__main__":
    main()
