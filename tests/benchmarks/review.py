"""What reviews are worth, with the labels as the reviewer, on the data under TOT_TEST_DATA.

    python -m tests.benchmarks.review [examples] [keywords]

It codes `tickets.csv` with its labels hidden. With `examples` it codes a part of the examples
instead, which is how to choose a method or a constant. `keywords` uses no embedding model.
It exits with 1 if learning loses, or if accepted codes fall short of their precision.

The reviewer works from the top of the queue. One review is one ticket read: in a group, the ticket
in view and each ticked one. In the second CLINC set, 15 of the 150 codes have no examples.
"""

import dataclasses
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from tests.benchmarks.targets import finish, table, verdict
from tests.benchmarks.tickets import sources_of
from tot_gui.files.tables import write_table
from tot_gui.log.store import Log
from tot_gui.providers import embeddings
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.settings import LOCAL, ModelChoice
from tot_gui.tickets.batches.batch import TicketBatch
from tot_gui.tickets.batches.outcome import outcome_of, reliability_of
from tot_gui.tickets.batches.queues import list_waiting
from tot_gui.tickets.batches.revisions import is_revised, revise
from tot_gui.tickets.batches.settling import settle
from tot_gui.tickets.batches.sources import desk_of, export_of, read_examples, read_tickets
from tot_gui.tickets.batches.study import Study
from tot_gui.tickets.coding.categories import Category, CategoryTree, path_key
from tot_gui.tickets.coding.desk import Desk, Example
from tot_gui.tickets.coding.starting import Method, ticket_settings

_STOPS = (0, 50, 100, 200)
_TARGET = 0.95
_NOISE = 8  # tickets: twice the spread of the difference over splits of the CFPB examples
_PLAIN, _LEARNING, _GROUPS = "No learning", "Learning", "Learning and groups"
_ACCEPTING = "The same, after accepting"


def _read(name):
    sources = sources_of(name)
    tickets = export_of(sources, read_tickets(sources)).tickets
    desk = desk_of(sources, read_examples(sources))
    return sources, list(desk.examples), [Example(each.text, each.label) for each in tickets]


def _list_trials(on_examples):
    """Each one's title, sources, examples and tickets."""
    clinc, cfpb, chance = _read("CLINC, 10 each"), _read("CFPB"), random.Random(0)
    if on_examples:
        taught = set(clinc[1])
        others = [each for each in _read("CLINC, all")[1] if each not in taught]
        clinc = (*clinc[:2], chance.sample(others, 3000))
        mixed = chance.sample(cfpb[1], len(cfpb[1]))
        cfpb = (cfpb[0], mixed[::2], mixed[1::2])
    new = sorted({each.label for each in clinc[1]})[::10]
    fewer = (clinc[0], [each for each in clinc[1] if each.label not in new], clinc[2])
    return [("CLINC", *clinc), ("CLINC, 15 new codes", *fewer), ("CFPB", *cfpb)]


class _Reviewer:
    """Reads from the top of the queue, and is always right. Each ticket read is one review."""

    def __init__(self, batch, tree, labels, way):
        self.batch, self.tree, self.labels, self.way = batch, tree, labels, way
        self.read = self.gestures = self.ticked = self.left_out = self.written = 0
        self.rounds = []  # the seconds of CPU that each took
        self.measured = reliability_of(batch, Control())
        self._refresh()
        self.study = Study(self.coded, Control())
        self.advice = self.study.learn(self.coded, {}, Control())

    def review_until(self, count):
        while self.read < count:
            sureness = None if self.way == _PLAIN else self.advice.sureness
            row = list_waiting(self.coded, self.coded.target, sureness)[0]
            if self.way != _PLAIN:
                self._learn(row)
            self._settle(row, count - self.read - 1)

    def is_right(self, row):
        return path_key(self.coded.finals[row].code) == path_key(self.labels[row])

    def _learn(self, in_view):
        """As in the window, the next ticket is in view before a round ends, and is spared."""
        reviews = self.study.collect_reviews(self.coded)
        if self.advice.is_outdated(self.tree, reviews):
            start = time.process_time()
            self.advice = self.study.learn(self.coded, reviews, Control())
            for row, code in self.advice.find_changes(self.coded).items():
                if row != in_view:
                    log, found = self.batch.log, self.coded.verdicts[row]
                    self.written += revise(log, found, code, self.tree)
            self.rounds.append(time.process_time() - start)

    def _settle(self, row, room):
        coded, code = self.coded, self.labels[row]
        if not self.tree.find(code):
            self.tree = CategoryTree([*self.tree.categories, Category(code)], self.tree.levels)
        has_groups = self.way in (_GROUPS, _ACCEPTING)
        group = self.study.find_group(coded, self.advice, row) if has_groups else []
        ticked = [each for each in group if self.advice.is_plausible(coded, each, code)][:room]
        same = [each for each in ticked if self.labels[each] == code]
        sessions = [coded.verdicts[each].session for each in (row, *same)]
        settle(self.batch.log, sessions, code, self.tree)
        self.read += 1 + len(ticked)
        self.gestures += 1
        self.ticked += len(ticked)
        self.left_out += len(ticked) - len(same)
        self._refresh()

    def _refresh(self):
        found, target = outcome_of(self.batch, self.tree, Control()), self.way == _ACCEPTING
        self.coded = dataclasses.replace(found, reliability=self.measured, target=_TARGET * target)


def _count_bytes(log):
    with log.file.reading() as db:
        names = ("page_count", "freelist_count", "page_size")
        pages, free, size = (db.execute(f"pragma {name}").fetchone()[0] for name in names)
    return (pages - free) * size


def _share(flags):
    return f"{sum(flags) / len(flags):.1%}" if flags else ""


def _run(title, sources, examples, tickets, model, scratch):
    """A row of each table, for each way of reviewing."""
    write_table(scratch / "tickets.csv", ["text"], [[each.text] for each in tickets])
    desk = Desk.of_examples(examples, sources.labels)
    sources = replace(sources, tickets=str(scratch / "tickets.csv"), text=("text",))
    export = export_of(sources, read_tickets(sources))
    method = Method(ticket_settings(desk, ModelChoice(LOCAL, model)))
    plain = None
    for way in (_PLAIN, _LEARNING, _GROUPS, _ACCEPTING):
        with tempfile.TemporaryDirectory() as folder, Log(Path(folder, "log.db")) as log:
            batch = TicketBatch.begin(log, sources, export, desk, method)
            batch.run(desk, Control())
            size = _count_bytes(log)
            reviewer = _Reviewer(batch, desk.tree, [each.label for each in tickets], way)
            whole, rest = [], []
            for stop in _STOPS:
                reviewer.review_until(stop)
                whole.append([reviewer.is_right(row) for row in reviewer.coded.finals])
                rest.append([reviewer.is_right(row) for row in list_waiting(reviewer.coded, 0)])
            plain = plain or whole
            losses = (sum(a) - sum(b) for a, b in zip(plain, whole, strict=True))
            holds = verdict(max(losses) <= _NOISE) if way == _LEARNING else ""
            start, rounds = (title, way), reviewer.rounds
            yield (
                (*start, *map(_share, whole), holds),
                (*start, *map(_share, rest)),
                (*start, *_check_honesty(reviewer)),
                (
                    *start,
                    *(reviewer.gestures, reviewer.ticked, reviewer.left_out, reviewer.written),
                    f"{1000 * sum(rounds) / len(rounds):.0f}" if rounds else "",
                    f"{(_count_bytes(log) - size) / len(tickets):.0f}",
                ),
            )


def _check_honesty(reviewer):
    coded = dataclasses.replace(reviewer.coded, target=_TARGET)
    accepted = [reviewer.is_right(row) for row in coded.accepted]
    waiting = {row: coded.verdicts[row] for row in list_waiting(coded, 0)}
    claimed = {row: each.confidence for row, each in waiting.items() if each.confidence is not None}
    revised = [row for row, each in waiting.items() if is_revised(each)]
    was_right = [waiting[row].own_code == reviewer.labels[row] for row in revised]
    # The promise is for tickets like the examples, which those of a new code are not.
    is_promised = reviewer.tree.codes == reviewer.batch.stored_desk().tree.codes and accepted
    return (
        len(accepted),
        _share(accepted),
        verdict(sum(accepted) >= _TARGET * len(accepted)) if is_promised else "",
        _share([*claimed.values()]),
        _share([*map(reviewer.is_right, claimed)]),
        len(revised),
        sum(was_right),
        sum(map(reviewer.is_right, revised)),
    )


_TABLES = {
    "Whole batch right, after so many reviews": (*map(str, _STOPS), "No worse"),
    "Unreviewed tickets right": (*map(str, _STOPS),),
    "The unreviewed, after 200": (
        *("Accepted at 95%", "Right", "Holds", "Mean confidence", "Right"),
        *("Changed", "Were right", "Are right"),
    ),
    "The cost of 200": (
        *("Gestures", "Like tickets read", "Left out", "Changes written"),
        *("CPU a round, ms", "Log for each ticket of the batch, bytes"),
    ),
}

if __name__ == "__main__":
    chosen = "keywords" if "keywords" in sys.argv else "fast"
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("TOT_HOME", home)
        if chosen == "fast":
            embeddings.fetch(chosen)
        trials = _list_trials("examples" in sys.argv)
        found = [rows for trial in trials for rows in _run(*trial, chosen, Path(home))]
    for (name, headings), rows in zip(_TABLES.items(), zip(*found, strict=True), strict=True):
        table(name, ("Set", "Review", *headings), rows)
    finish()
