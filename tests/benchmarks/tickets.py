"""The local scorer with its defaults, on the public data under TOT_TEST_DATA.

    python -m tests.benchmarks.tickets [size] [speed] [accuracy] [models]

`accuracy` is of the fast model. `models` is of the other two, and may need the extra `models`.
With TOT_HOME set, embeddings and fits are kept there between runs. It exits with 1 on a miss.

The defaults are the same for every set, and were chosen on the examples alone. The flat regression
is a logistic one (C = 10) on the same embeddings. The calibration error is the mean gap between
confidence and accuracy, over ten equal bands of confidence.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from tests.benchmarks.targets import finish, verdict
from tot_gui.files.tables import read_table, write_table
from tot_gui.log.store import Log
from tot_gui.providers import embeddings
from tot_gui.providers.embeddings import cache
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.settings import LOCAL, ModelChoice
from tot_gui.tickets.batches.batch import TicketBatch
from tot_gui.tickets.batches.results import results_of
from tot_gui.tickets.batches.sources import (
    Sources,
    desk_of,
    export_of,
    read_examples,
    read_tickets,
)
from tot_gui.tickets.coding.local.reliability import commonest_share
from tot_gui.tickets.coding.local.scorer import scorer_for
from tot_gui.tickets.coding.starting import Method, ticket_settings

_CLINC = ("clinc150", ("text",), ("domain", "intent"))
_CFPB = ("cfpb", ("Consumer complaint narrative",), ("Product", "Issue"))
_XSID = ("xsid", ("text",), ("intent",))
# The set, its examples and its tickets.
_SETS = {
    "CLINC, 10 each": (_CLINC, "examples-10-each.csv", "tickets.csv"),
    "CLINC, all": (_CLINC, "examples.csv", "tickets.csv"),
    "CFPB": (_CFPB, "examples.csv", "tickets.csv"),
    "Turkish from Turkish": (_XSID, "examples-tr.csv", "tickets-tr.csv"),
    "Turkish from English": (_XSID, "examples-en.csv", "tickets-tr.csv"),
    "German from English": (_XSID, "examples-en.csv", "tickets-de.csv"),
}
_AIMS = {
    ("accurate", "CLINC, 10 each"): 0.942,
    ("multilingual", "Turkish from English"): 0.82,
}
_TARGET, _LEAST_PRECISION, _LEAST_OF_CLINC = 0.95, 0.935, 0.8
_MOST_TIME = {"CLINC, 10 each": 2, "CLINC, all": 2, "CFPB": 1.5}  # against embedding alone
_MANY, _MOST_MEMORY, _MOST_LOG = 30_000, 1e9, 30_000 * 5e3


def sources_of(name):
    (folder, text, labels), examples, tickets = _SETS[name]
    data = Path(os.environ["TOT_TEST_DATA"], folder)
    return Sources(str(data / tickets), "", text, labels, str(data / examples))


def _timed(work):
    """The result, the seconds on the clock, and the seconds of CPU."""
    cache._recent.clear()
    start, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - start, time.process_time() - cpu


class _Trial:
    """A set and a model, ready to be coded as one batch."""

    def __init__(self, name, model):
        self.name, self.model, self.sources = name, model, sources_of(name)
        self.export = export_of(self.sources, read_tickets(self.sources))
        self.desk = desk_of(self.sources, read_examples(self.sources))
        self.texts = [each.text for each in self.export.tickets]
        self._choice = ModelChoice(LOCAL, model)
        self.scorer = scorer_for(self.desk, self._choice)
        embeddings.fetch(model)

    def fit(self):
        for text in self.texts:  # one that is an example too has a fit of its own
            self.scorer.fit_for(text, Control())

    def code(self, scratch):
        with Log(Path(tempfile.mkdtemp(dir=scratch), "log.db")) as log:
            method = Method(ticket_settings(self.desk, self._choice))
            batch = TicketBatch.begin(log, self.sources, self.export, self.desk, method)
            batch.run(self.desk, Control())
            return batch.verdicts(Control())

    def flat_accuracy(self):
        examples = self.desk.examples
        taught = embeddings.embed([each.text for each in examples], self.model, on_disk=True)
        flat = LogisticRegression(C=10, max_iter=300).fit(taught, [repr(e.label) for e in examples])
        # `speed` must embed the fast model's tickets afresh.
        vectors = embeddings.embed(self.texts, self.model, on_disk=self.model != "fast")
        return flat.score(vectors, [repr(each.label) for each in self.export.tickets])


def accuracy(scratch):
    _measure([("fast", name) for name in list(_SETS)[:3]], scratch)


def models(scratch):
    trials = [("accurate", "CLINC, 10 each"), ("accurate", "CFPB")]
    _measure([*trials, *(("multilingual", name) for name in list(_SETS)[3:])], scratch)


def _measure(trials, scratch):
    scores, acceptances, flags = [], [], []
    for model, name in trials:
        trial = _Trial(name, model)
        flat, verdicts = trial.flat_accuracy(), trial.code(scratch)
        by_level = list(results_of(trial.export, trial.desk.tree, verdicts).accuracy.values())
        commonest = commonest_share(each.label for each in trial.export.tickets)
        aim = _AIMS.get((model, name), flat if model == "fast" else None)
        reached = f"{aim:.1%} | {verdict(by_level[-1] >= aim)}" if aim else " | "
        start = f"| {name}, {model} |"
        scores.append(
            f"{start} {by_level[0]:.1%} | {by_level[-1]:.1%} | {flat:.1%} | {commonest:.1%} "
            f"| {reached} |"
        )
        acceptances.append(f"{start} {_acceptance(trial, verdicts)} |")
        flags.append(f"{start} {_flags(trial, verdicts)} |")
    _table("Top level | Whole code | Flat regression | Commonest code | Aim | Reached", scores)
    _table("Calibration error | Cut-off | Accepted | Of those, right | Holds", acceptances)
    _table("Out of scope, flagged | Tickets flagged | Of those, coded rightly", flags)


def _acceptance(trial, verdicts):
    appraisals = trial.scorer.appraise_all([trial.texts[row] for row in verdicts], Control())
    codes = [trial.desk.tree.find_code(each.code) for each in verdicts.values()]
    chances = np.array([a.confidence(code) for a, code in zip(appraisals, codes, strict=True)])
    is_right = np.array([each.diagnosis == "solved" for each in verdicts.values()])
    tenths = np.array_split(np.argsort(chances), 10)
    error = sum(abs(chances[each].sum() - is_right[each].sum()) for each in tenths) / len(chances)
    cutoff = trial.scorer.reliability(Control()).cutoff(_TARGET)
    taken = is_right[chances >= cutoff.confidence] if cutoff else is_right[:0]
    share = len(taken) / len(is_right)
    is_enough = share >= _LEAST_OF_CLINC or not trial.name.startswith("CLINC")
    if not len(taken):
        return f"{error:.1%} | none | 0% | | {verdict(is_enough)}"
    holds = verdict(is_enough and taken.mean() >= _LEAST_PRECISION)
    return f"{error:.1%} | {cutoff.confidence:.1%} | {share:.1%} | {taken.mean():.1%} | {holds}"


def _flags(trial, verdicts):
    caught = "none in the set"
    if (path := Path(trial.sources.tickets).with_name("out-of-scope.csv")).exists():
        appraisals = trial.scorer.appraise_all([row[1] for row in read_table(path).rows], Control())
        caught = f"{sum(each.is_unfamiliar for each in appraisals)} of {len(appraisals)}"
    flagged = [each for each in verdicts.values() if each.fits_none]
    right = sum(each.diagnosis == "solved" for each in flagged)
    return f"{caught} | {len(flagged)} ({len(flagged) / len(verdicts):.1%}) | {right}"


def speed(scratch):
    times = []
    for name, most in _MOST_TIME.items():
        trial = _Trial(name, "fast")
        _, fitting, _ = _timed(partial(trial.scorer.fit_for, "", Control()))
        trial.fit()
        _, embedding, embedding_cpu = _timed(partial(embeddings.embed, trial.texts))
        _, coding, coding_cpu = _timed(partial(trial.code, scratch))
        times.append(
            f"| {name} | {fitting:.1f} | {embedding:.1f} | {coding:.1f} "
            f"| {coding_cpu / embedding_cpu:.2f} "
            f"| {coding / embedding:.2f} | {most} | {verdict(coding <= most * embedding)} |"
        )
    _table(
        "Fitting, s | Embedding, s | Logged batch, s | CPU ratio | Ratio | At most | Holds", times
    )


def size(scratch):
    """Through `tot triage`, so the memory is that of a whole run, fitting and export included."""
    sources = sources_of("CLINC, 10 each")
    short = read_table(Path(sources_of("CLINC, all").examples)).rows
    rows = [(key, f"{word} {text}", *code) for word in ("hi,", "so") for key, text, *code in short]
    assert len(rows) == _MANY
    write_table(scratch / "many.csv", ("id", "text", "domain", "intent"), rows)
    log = scratch / "many.db"
    command = ["triage", scratch / "many.csv", "--text", "text", "--labels", "domain,intent"]
    command += ["--examples", sources.examples, "--out", scratch / "coded.csv", "--log", log]
    _, seconds, _ = _timed(
        lambda: subprocess.run(
            [sys.executable, "-m", "tot_gui.cli", *command], check=True, capture_output=True
        )
    )
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    memory = peak if sys.platform == "darwin" else peak * 1024
    stored = sum(each.stat().st_size for each in scratch.glob("many.db*") if each.is_file())
    line = (
        f"| {_MANY:,} short tickets | {seconds:.0f} | {memory / 1e6:.0f} "
        f"| {verdict(memory < _MOST_MEMORY)} | {stored / 1e6:.0f} | {verdict(stored < _MOST_LOG)} |"
    )
    _table("Seconds | Memory, MB | Under 1 GB | Log, MB | Under 150 MB", [line])


def _table(headings, lines):
    print(f"| | {headings} |\n| --- |{' --- |' * (headings.count('|') + 1)}")
    print(*lines, "", sep="\n", flush=True)


if __name__ == "__main__":
    # Size comes first, because a child's peak memory starts from its parent's.
    parts = {each.__name__: each for each in (size, speed, accuracy, models)}
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("TOT_HOME", folder)
        for part in sorted(sys.argv[1:] or parts, key=list(parts).index):
            parts[part](Path(folder))
    finish()
