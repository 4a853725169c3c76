"""How a batch's codes compare with the tickets' own labels, and the coded spreadsheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tot_gui.errors import InputError
from tot_gui.experiments.tickets.sources import Export, Sources
from tot_gui.experiments.tickets.verdicts import Verdict
from tot_gui.files.tables import write_table
from tot_gui.files.tables.table import name_key
from tot_gui.files.tables.writing import Cell
from tot_gui.tasks.ticket.categories import CategoryTree, CodePath, code_text, path_key, trimmed
from tot_gui.thoughts.record import DiagnosisKind


@dataclass(frozen=True)
class Results:
    """The lists hold rows of the export. What is right or wrong is the search's own code."""

    coded: int
    flagged: int
    reviewed: int
    labelled: int  # without those whose answer a correction had given away
    unlisted: int  # of the labelled: their code is not in the tree, so they cannot be right
    right: dict[str, int]  # by level: right down to there
    confusions: list[tuple[CodePath, CodePath, list[int]]]  # label, code; commonest first
    misses: dict[DiagnosisKind, list[int]]
    by_code: list[tuple[CodePath, list[int]]]  # as the codes stand; commonest first

    @property
    def accuracy(self) -> dict[str, float]:
        """By level, so the last is that of the whole code. Empty without labels."""
        return {name: right / self.labelled for name, right in self.right.items() if self.labelled}


def results_of(export: Export, tree: CategoryTree, verdicts: Mapping[int, Verdict]) -> Results:
    right = [0] * tree.depth
    labelled = unlisted = 0
    confusions: dict[tuple[CodePath, CodePath], list[int]] = defaultdict(list)
    misses: dict[DiagnosisKind, list[int]] = defaultdict(list)
    by_code: dict[CodePath, list[int]] = defaultdict(list)
    pairs: dict[tuple[CodePath, CodePath], list[int]] = defaultdict(list)
    for row, verdict in verdicts.items():
        by_code[verdict.code].append(row)
        if (label := export.tickets[row].label) and not verdict.is_taught:
            pairs[label, verdict.own_code].append(row)
    for (typed, code), rows in pairs.items():
        label = trimmed(tree.find(typed) or typed)
        labelled += len(rows)
        unlisted += 0 if tree.find_code(label) else len(rows)
        for level in range(tree.depth):
            depth = level + 1 if level + 1 < tree.depth else None
            right[level] += len(rows) * (path_key(label[:depth]) == path_key(code[:depth]))
        if path_key(label) != path_key(code):
            confusions[label, code] += rows
            for row in rows:
                misses[verdicts[row].diagnosis or "never_proposed"].append(row)
    return Results(
        sum(bool(each.code) for each in verdicts.values()),
        sum(each.fits_none for each in verdicts.values()),
        sum(each.is_reviewed for each in verdicts.values()),
        labelled,
        unlisted,
        dict(zip(tree.levels, right, strict=True)),
        sorted(((*pair, rows) for pair, rows in confusions.items()), key=lambda c: -len(c[2])),
        {kind: sorted(rows) for kind, rows in sorted(misses.items(), key=lambda m: -len(m[1]))},
        sorted(by_code.items(), key=lambda item: -len(item[1])),
    )


def review_queue(verdicts: Mapping[int, Verdict]) -> list[int]:
    """The rows that nobody has settled, closest call first."""
    waiting = (row for row, each in verdicts.items() if not each.is_reviewed)
    return sorted(waiting, key=lambda row: verdicts[row].margin)


def check_target(path: Path, sources: Sources) -> None:
    """Before the work, so that a slip in the name costs no batch and no file."""
    if path.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise InputError(
            f"A table cannot be saved as {path.name}.", "End the name in .csv, .tsv or .xlsx."
        )
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    inputs = (Path(each) for each in (sources.tickets, sources.examples) if each)
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path.name} is one of the inputs.", "Give the result another name.")


def write_coded(
    path: Path,
    export: Export,
    levels: Sequence[str],
    verdicts: Mapping[int, Verdict],
    *,
    notes: bool = False,
) -> None:
    """Every row of the export, then its code. The columns of an earlier run are replaced."""
    added = [*(f"tot_{name}" for name in levels), "tot_score", "tot_session"]
    added += ["tot_note"] * notes
    table, taken = export.table, {*map(name_key, added), "tot note"}
    kept = [at for at, name in enumerate(table.columns) if name_key(name) not in taken]

    def rows() -> Iterator[list[Cell]]:
        for index, row in enumerate(table.rows):
            cells: list[Cell] = [row[at] for at in kept]
            if verdict := verdicts.get(index):
                score = None if verdict.score is None else round(verdict.score, 2)
                cells += [*_spread(verdict.code, len(levels)), score, verdict.session]
            else:
                cells += [None] * (len(levels) + 2)
            yield cells + [_note(verdict, export.tickets[index].text)] * notes

    write_table(path, [*(table.columns[at] for at in kept), *added], rows())


def code_columns(sources: Sources, tree: CategoryTree) -> Sequence[str]:
    """One label column that holds whole paths gets whole paths back."""
    return sources.labels if len(sources.labels) == 1 and sources.examples else tree.levels


def _spread(code: CodePath, columns: int) -> list[str]:
    """The last column takes whatever lies deeper."""
    names = [*code, *[""] * (columns - len(code))]
    return [*names[: columns - 1], code_text(tuple(names[columns - 1 :]))]


def _note(verdict: Verdict | None, text: str) -> str:
    if verdict is None:
        return "not coded" if text else "no text"
    if verdict.fits_none:
        return "perhaps none of these" if verdict.code else "none of these"
    if verdict.is_reviewed:
        return "confirmed" if verdict.code == verdict.own_code else "corrected"
    return ""
