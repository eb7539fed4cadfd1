"""Hides the mapped floors, or the mapped uses, of each town in a folder, and prints how well Borough guesses them."""

import argparse
import json
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy
import osmium

HEIGHT_KEYS = {"building:levels", "height", "roof:levels", "roof:height", "min_height", "building:min_level"}
USE_KEYS = {"amenity", "shop", "office", "tourism", "leisure", "healthcare", "building:use", "building:flats", "addr:flats", "name"}
HOMES = {"apartments", "residential", "house", "detached", "semidetached_house", "terrace", "bungalow", "dormitory"}
OTHERS = {"industrial", "warehouse", "retail", "commercial", "office", "school", "university", "hospital", "garage", "garages", "shed", "barn"}
# A town counts from this many mapped heights or types on, and its floor area is judged from the second number on.
FEWEST, JUDGED = 20, 100

Tags = dict[str, str]
Buildings = dict[str, dict]


@dataclass
class Guesser:
    """One build of borough-harness on one town."""

    program: str
    town: Path
    bounds: list[str]
    folder: Path

    def buildings(self, change: Callable[[str, Tags], Tags]) -> Buildings:
        """The exported buildings by their ids in the map, after `change` has been applied to the tags of each way and relation."""
        changed, basemap, export = (self.folder / name for name in ("changed.osm.pbf", "town.basemap", "town.geojson"))
        with osmium.SimpleWriter(changed, overwrite=True) as writer:
            for it in osmium.FileProcessor(self.town):
                is_changed = not it.is_node() and ("building" in it.tags or "building:part" in it.tags)
                name = f"{'way' if it.is_way() else 'relation'}/{it.id}"
                writer.add(it.replace(tags=change(name, dict(it.tags))) if is_changed else it)
        for arguments in (["import", changed, *self.bounds, "--out", basemap], ["export", "--basemap", basemap, "--radius", "12000", "--out", export]):
            subprocess.run([self.program, *map(str, arguments)], check=True, capture_output=True)
        features = (it["properties"] for it in json.loads(export.read_text())["features"])
        return {it["osm"]: it for it in features if it["kind"] == "building" and "osm" in it and it["floors"] > 0}

    def without_heights(self, is_hidden: Callable[[str], bool]) -> Buildings:
        # A part would give the height of its building away.
        hide = lambda name, tags: {} if "building" not in tags else {k: v for k, v in tags.items() if k not in HEIGHT_KEYS or not is_hidden(name)}
        return {name: it for name, it in self.buildings(hide).items() if is_hidden(name)}

    def without_uses(self, is_hidden: Callable[[str], bool]) -> Buildings:
        hide = lambda name, tags: {k: v for k, v in tags.items() if k not in USE_KEYS} | {"building": "yes"} if is_hidden(name) and "building" in tags else tags
        return {name: it for name, it in self.buildings(hide).items() if is_hidden(name)}


def by_halves(guess: Callable[[Callable[[str], bool]], Buildings]) -> Buildings:
    """Each half is guessed while the other half is in the map."""
    return guess(lambda name: zlib.crc32(name.encode()) % 2 == 0) | guess(lambda name: zlib.crc32(name.encode()) % 2 == 1)


def floor_errors(truth: Buildings, guessed: Buildings) -> tuple[float, float]:
    """The mean error in floors, and that of the total floor area as a share."""
    pairs = [(it, guessed[name]) for name, it in truth.items() if name in guessed]
    error = numpy.mean([abs(true["floors"] - guess["floors"]) for true, guess in pairs])
    return float(error), sum(guess["floor_area_m2"] for _, guess in pairs) / sum(true["floor_area_m2"] for true, _ in pairs) - 1


def use_error(types: dict[str, str], truth: Buildings, guessed: Buildings) -> float:
    """The share of the floor area that is taken for homes and is not, or the other way round."""
    names = [name for name, kind in types.items() if kind in HOMES | OTHERS and name in guessed and name in truth]
    is_wrong = [(types[name] in HOMES) != (guessed[name]["use"] in ("home", "mixed")) for name in names]
    return float(numpy.average(is_wrong, weights=[truth[name]["floor_area_m2"] for name in names]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("towns", type=Path, help="a folder of .osm and .osm.pbf files, compressed or not")
    parser.add_argument("programs", nargs="+", help="builds of borough-harness: the one to judge, and any to set beside it")
    options = parser.parse_args()
    print(f"{'':20}{'heights':>8}" + f" | {'half hidden':>15}{'all hidden':>15}{'uses':>7}" * len(options.programs))
    rows, misses = [], []
    with tempfile.TemporaryDirectory() as name:
        for town in sorted(options.towns.glob("*.osm*")):
            types = {f"way/{it.id}": it.tags["building"] for it in osmium.FileProcessor(town, osmium.osm.WAY) if "building" in it.tags}
            if len(types) < FEWEST:
                continue
            guessers = [Guesser(program, town, bounds_for(program, town, Path(name)), Path(name)) for program in options.programs]
            truth = guessers[0].buildings(lambda _, tags: {k: v for k, v in tags.items() if k != "roof:levels"})
            mapped = {name: it for name, it in truth.items() if not it["guessed"]}
            if len(mapped) < FEWEST:
                continue
            row = [
                (*floor_errors(mapped, by_halves(it.without_heights)), *floor_errors(mapped, it.without_heights(lambda _: True)), use_error(types, truth, by_halves(it.without_uses)))
                for it in guessers
            ]
            print(f"{town.name.split('.')[0]:20}{len(mapped):8}" + "".join(" | {:8.2f}{:+7.0%}{:8.2f}{:+7.0%}{:7.0%}".format(*it) for it in row), flush=True)
            rows.append(row)
            misses += [town.name] if len(mapped) >= JUDGED and max(abs(row[0][1]), abs(row[0][3])) > 0.2 else []
    print(f"{'mean':28}" + "".join(" | {:8.2f}{:7.0%}{:8.2f}{:7.0%}{:7.0%}".format(*it) for it in numpy.abs(rows).mean(axis=0)))
    if misses:
        sys.exit("the floor area is over 20% off in " + ", ".join(misses))


def bounds_for(program: str, town: Path, folder: Path) -> list[str]:
    """The flag for the bounds that the file has, or for 6 km around the median of its nodes if a program refuses those."""
    done = subprocess.run([program, "import", str(town), "--out", str(folder / "town.basemap"), "--json"], capture_output=True, check=False)
    if done.returncode == 0:
        return ["--bounds=" + ",".join(map(str, json.loads(done.stdout)["bounds"]))]
    middle = numpy.median([(it.lon, it.lat) for it in osmium.FileProcessor(town, osmium.osm.NODE)], axis=0)
    reach = 0.03 / numpy.array([numpy.cos(numpy.radians(middle[1])), 1])
    return ["--bounds=" + ",".join(f"{degrees:.4f}" for degrees in (*middle - reach, *middle + reach))]


if __name__ == "__main__":
    main()
