"""A thread's name is a cell of the export, so masking must reach it too."""

import json

import pytest

from tests.desks import new_batch
from tests.loopback import Loopback
from tot_gui.files.exports import TEXT_FORMATS, as_text
from tot_gui.files.tables import write_table
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.tickets.batches.earlier_reviews import run_with_reviews
from tot_gui.tickets.batches.sources import Sources
from tot_gui.tickets.batches.verdicts import rule
from tot_gui.tickets.coding.categories import CategoryTree
from tot_gui.tickets.coding.desk import EXAMPLES, Desk, Example

NAMES = ("jo@example.org", "Ring 555 123 4567", "555 765 4321")


@pytest.fixture
def code(log, tmp_path):
    def run(rows, name="a.csv"):
        write_table(path := tmp_path / name, ["Sender", "Body", "Code"], rows)
        sources = Sources(str(path), "", ("Body",), ("Code",), str(path), group="Sender")
        with Loopback() as server:
            batch, desk = new_batch(log, sources, server.choice(), mask=True)
            run_with_reviews(batch, desk, Control())
        return batch.verdicts(Control()), server.prompts

    return run


def test_a_threads_name_reaches_no_prompt_and_no_export(log, code):
    verdicts, prompts = code(zip(NAMES, ["it jams"] * 3, "ABA", strict=True))
    records = [log.load(each.session) for each in verdicts.values()]
    exports = [as_text(r, ending, with_inputs=True) for r in records for ending in TEXT_FORMATS]
    assert not [name for name in NAMES for text in (*prompts, *exports) if name in text]
    assert records[1].title.endswith(" Ring [phone]: it jams")


def test_a_review_keeps_to_its_own_ticket_among_names_that_are_masked_alike(log, code):
    rows = [("20260001", "it jams", "A"), ("20260002", "it jams", "A"), ("3", "refund", "B")]
    rule(Session.open(log, code(rows)[0][0].session), ("B",))
    later, _ = code([*rows[::-1], ("20260001", "any news?", "")], "b.csv")
    assert {row: each.code for row, each in later.items() if each.is_reviewed} == {2: ("B",)}


def test_masked_examples_keep_their_kin_without_its_checksum():
    examples = [Example("it jams", ("A",), kin) for kin in (31337, 0, 4242, 31337)]
    desk = Desk(CategoryTree.of_labels([("A",)], ("Code",)), examples)
    stored = json.loads(desk.masked_inputs[EXAMPLES].content)
    assert [each[2:] for each in stored] == [[1], [], [2], [1]]
