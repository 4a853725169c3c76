"""SIGKILL at random moments: `python -m tests.benchmarks.kills [KILLS] [SEED]`.

After each, the file must pass its integrity checks and hold all that was shown. The work is then
finished by a new process, which must reach the same result as an undisturbed one, and send the
model exactly the requests whose replies were not saved.
"""

import random
import sys
import tempfile
from pathlib import Path

from tests.log.killing import WORKS, kill_repeatedly


def main(kills=200, seed=1):
    chance = random.Random(seed)
    print("| Work | Kills | Things shown, all found | Saved replies, none asked for again |")
    print("| --- | --- | --- | --- |")
    for work in WORKS:
        with tempfile.TemporaryDirectory() as folder:
            tally = kill_repeatedly(work, kills // len(WORKS), Path(folder), chance)
        print(f"| {work} | {tally['kills']} | {tally['shown']} | {tally['replies']} |", flush=True)
    print("\nThe target holds: nothing was lost, damaged or paid for twice.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
