"""trimesh finds 99.9% of the buildings in each preset's .glb closed. Arguments are real towns to check instead."""

import sys
import tempfile
from pathlib import Path

import trimesh
from rig import ON_A_HILL, harness

PRESETS = ["default", "grid", "old-town", "suburb", "towers", "perimeter", "eixample", "manhattan", "garden-city", "village"]
LEAST_SHARE = 0.999


def is_closed(scene: trimesh.Scene, building: str) -> bool:
    """A building has a mesh for each material. Together they must enclose something."""
    nodes = [building, *scene.graph.transforms.children.get(building, [])]
    whole = trimesh.util.concatenate([scene.geometry[scene.graph[node][1]] for node in nodes if scene.graph[node][1]])
    return trimesh.Trimesh(whole.vertices, whole.faces).is_volume


def closed_share(flags: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "town.glb"
        harness("export", *flags, "--out", path)
        scene = trimesh.load_scene(path, skip_materials=True)
    buildings = [name for name in scene.graph.transforms.children[scene.graph.base_frame] if name.startswith("building-")]
    left_open = sorted(name for name in buildings if not is_closed(scene, name))
    print(*flags, f"has {len(left_open)} of {len(buildings)} buildings open", *left_open[:5], flush=True)
    return 1 - len(left_open) / len(buildings)


real_towns = [["--basemap", town] for town in sys.argv[1:]]
presets = [["--scenario", preset, "--radius", "400"] for preset in PRESETS]
shares = [closed_share(flags) for flags in real_towns or [*presets, ON_A_HILL]]
assert min(shares) >= LEAST_SHARE, shares
