"""Kill fit, update and review at random moments, and count what is lost. The sources change in between."""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

import samekind
from samekind.demo import draw, write_synthetic

# Python's start is no test of anything, so the clock starts once it has finished.
COMMAND = "import samekind.cli, samekind.library; print(flush=True); samekind.cli.main()"


def run(arguments, kill_after=None):
    """The seconds that it took, or None if it was killed."""
    with subprocess.Popen([sys.executable, "-c", COMMAND, *arguments], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        started = time.perf_counter()
        try:
            process.communicate(timeout=kill_after)
        except subprocess.TimeoutExpired:
            process.kill()
            return None
    if process.returncode:
        raise SystemExit(f"{arguments[0]} failed")
    return time.perf_counter() - started


def stored(library):
    """Every item's label by id, and the reviewed ones', once a search has worked."""
    with samekind.Library(library) as opened:
        entries = opened.audit().entries
        query = next(entry for entry in entries if entry.path.exists())
        assert opened.search(query.path)[0].id == query.id
    return {e.id: e.path for e in entries}, {e.id: e.label for e in entries if e.reviewed}


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--kills", type=int, default=50)
    arguments.add_argument("--encoder", default="test_resnet.r160_in1k")
    options, chance = arguments.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder).resolve()
        os.environ["SAMEKIND_CACHE"] = str(work / "cache")
        classes = sorted(set(write_synthetic(work / "shop", 20, ["icon", "sketch"]).values()))
        library, table = work / "library", work / "decided.csv"
        commands = [["fit", work / "shop", "-o", library, "--encoder", options.encoder]]
        commands += [["update", library], ["review", library, table]]
        run(commands[0])
        seconds, outcomes, turn = {}, Counter(), 0
        while outcomes.total() < options.kills:
            command, (paths, reviews), turn = commands[turn % 3], stored(library), turn + 1
            decided, encodes = {}, command[0] != "review" and turn % 4 == 0
            if command[0] == "review":
                decided = {id_: chance.choice(classes) for id_ in chance.sample(sorted(paths), 20)}
                with table.open("w", newline="", encoding="utf-8") as file:
                    csv.writer(file).writerows(
                        [("path", "label"), *((paths[i], c) for i, c in decided.items())]
                    )
            else:
                path = paths[chance.choice(sorted(reviews or paths))]
                path.rename(path.with_name(f"renamed{turn}.png"))
            if encodes:
                draw("car", "icon", np.random.default_rng(turn)).save(work / "shop" / "icon" / f"{turn}.png")
            usual = seconds.get((command[0], encodes))
            if (taken := run(command, usual and chance.uniform(0, usual))) is None:
                now = stored(library)
                assert now[0].keys() >= paths.keys(), "items were lost"
                assert now[1] in (reviews, reviews | decided), "reviews were lost"
                outcomes[command[0], "as it was" if now == (paths, reviews) else "finished"] += 1
                run(command)
            else:
                seconds[command[0], encodes] = taken
            assert stored(library)[1] == reviews | decided, "reviews were lost"
    for (name, outcome), count in sorted(outcomes.items()):
        print(f"{name}: {count} kills left the library {outcome}")
    print("No item or review was lost, and every rerun finished.")


if __name__ == "__main__":
    main()
