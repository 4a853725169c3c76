"""GEPA's run folder. Its pickle is never opened: the JSON has the tree, and the log the scores."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.files.traces.description import describe
from tot_gui.files.traces.entries import Fields, below_problem, drop_missing_links
from tot_gui.files.traces.source import Source, read_json
from tot_gui.files.traces.trace_format import Search, TraceFormat
from tot_gui.files.traces.values import Shape, as_score, has_keys, typed_without_nulls
from tot_gui.thoughts.text import counted

_CANDIDATES, _ROUNDS, _LOG = "candidates.json", "run_log.json", "run_log.txt"
_STATED = re.compile(
    r"Iteration \d+: (?:(?P<seed>Base program full valset score)"
    r"|(?P<new>(?:Full v|V)alset score for new program)|(?P<index>New program candidate index)"
    r"|(?P<best>Best program as per aggregate score on valset)|(?P<top>Best score on valset)"
    r"|Selected program (?P<selected>\d{1,9}) score): (?=(?P<number>\S+))"
)


class _Task(Struct):
    parent_idx: int
    subsample_scores: list[float] = []
    new_subsample_scores: list[float] = []


class _Round(Struct):
    selected_program_candidate: int | None = None
    merged_entities: list[int] = []  # two parents, and their common ancestor
    new_program_idx: int | None = None
    new_program_indices: list[int] = []
    tasks: list[_Task] = []
    proposed_candidate: dict[str, Any] | None = None


class Gepa(TraceFormat):
    """The folder, or its `candidates.json`. The score is the mean on the validation set.

    The winner is the one that its log names. An older run has only a pickle: save its result's
    `to_dict()` as JSON, and import that.
    """

    title = "a GEPA run"
    reads_folders = True

    def accepts(self, source: Source) -> bool:
        folder = _find_folder(source.path)
        has_state = (folder / "gepa_state.bin").is_file()
        return has_state or all((folder / each).is_file() for each in (_CANDIDATES, _ROUNDS))

    def read(self, source: Source) -> list[Search]:
        folder = _find_folder(source.path)
        if not (folder / _CANDIDATES).is_file():
            raise InputError(
                f"It is a GEPA run without {_CANDIDATES}, and its pickle is not read.",
                "Save its result's to_dict() as JSON, and import that.",
            )
        candidates = _check(read_json(folder / _CANDIDATES), list[dict[str, Any]], _CANDIDATES)
        rows = read_json(folder / _ROUNDS) if (folder / _ROUNDS).is_file() else []
        scores, best = _read_scores(folder, len(candidates))
        entries: list[Fields] = [
            {"id": str(at), "parents": [], "text": _join(each), "score": scores.get(at)}
            | {"inferred": at > 0, "data": {"candidate": at}}
            for at, each in enumerate(candidates)
        ]
        told = _link(entries, _check(rows, list[_Round], _ROUNDS), rows)
        told += drop_missing_links(entries)
        if unscored := len(candidates) - len(scores):
            told.append(
                f"The score of {counted(unscored, 'candidate')} is not in {_LOG}"
                + (", so nothing wins." if best is None else ".")
            )
        listing = {
            "thoughts": below_problem(entries, folder.resolve().name),
            "winner": best,
            "winner_rule": "answer" if unscored and best is None else "any",
            "assumptions": told,
        }
        return [listing]


def _find_folder(path: Path) -> Path:
    """One of its files stands for the run, as file dialogs open no folder."""
    return path.parent if path.name in (_CANDIDATES, _ROUNDS, _LOG, "gepa_state.bin") else path


def _check(value: Any, shape: type[Shape], name: str) -> Shape:
    try:
        return typed_without_nulls(value, shape)
    except InputError as error:
        raise InputError(f"In {name}: {error.message}") from error


def _join(components: Fields) -> str:
    texts = {name: x if isinstance(x, str) else describe(x) for name, x in components.items()}
    return "\n\n".join(x if len(texts) == 1 else f"{name}:\n{x}" for name, x in texts.items())


def _link(entries: list[Fields], rounds: list[_Round], rows: list[Fields]) -> list[str]:
    """Give the candidates their parents, and add the rejected ones whose text was kept."""
    candidates, lost = {each["id"]: each for each in entries}, 0
    tried: dict[str, list[Fields]] = defaultdict(list)
    for number, (each, row) in enumerate(zip(rounds, rows, strict=True), 1):
        made = each.new_program_indices or [x for x in [each.new_program_idx] if x is not None]
        for index, (parents, is_guess) in zip(made, _list_parents(each, len(made)), strict=False):
            if entry := candidates.get(str(index)):
                entry |= {"parents": parents, "inferred": is_guess, "data": entry["data"] | row}
        parents, _ = next(_list_parents(each, 1))
        if not made and parents and each.proposed_candidate:
            text = _join(each.proposed_candidate)
            entry = {"id": f"rejected-{number}", "parents": parents, "text": text, "data": row}
            entries.append(entry | {"state": "pruned"})
        elif not made and parents:
            tried[parents[0]].append(row)
            lost += bool(row.get("new_subsample_scores") or each.merged_entities)
    for id_ in tried.keys() & candidates.keys():
        candidates[id_]["data"]["fruitless iterations"] = tried[id_]
    if orphans := sum(not each["parents"] for each in entries[1:]):
        # A round that names no new candidate may then have made one, so none counts as rejected.
        return [
            f"The parent of {counted(orphans, 'candidate')} is not in {_ROUNDS}."
            " A dotted line from the problem stands for the missing link."
        ]
    return [
        f"Left out, as the JSON lacks their text: {counted(lost, 'rejected proposal')}."
    ] * bool(lost)


def _list_parents(round_: _Round, count: int) -> Iterator[tuple[list[str], bool]]:
    """Of each new candidate, and whether it is a guess. A round of many does not say which won."""
    named: list[int | None] = [*round_.merged_entities[:2]] or [round_.selected_program_candidate]
    better = [x for x in round_.tasks if sum(x.new_subsample_scores) > sum(x.subsample_scores)]
    has_choice = len({each.parent_idx for each in round_.tasks}) > 1
    for at in range(count):
        parents = [better[at].parent_idx] if has_choice and at < len(better) else named
        is_guess = has_choice and len({each.parent_idx for each in better}) != 1
        yield [str(each) for each in parents if each is not None], is_guess


def _read_scores(folder: Path, count: int) -> tuple[dict[int, float], int | None]:
    """The means on the validation set, and the best.

    The log may be a round ahead of the JSON. If it is behind, its best may have been beaten since.
    """
    scores: dict[Any, float | None] = {}
    new, named, best, newest = None, None, None, 0.0
    for line in _STATED.finditer(Source(folder / _LOG).text if (folder / _LOG).is_file() else ""):
        number = as_score(line["number"])
        if line["seed"] or line["selected"]:
            scores[int(line["selected"] or 0)] = number
        elif line["new"]:
            new = number
        elif line["index"]:
            newest = number or 0.0
            if new is not None:
                scores[number], new = new, None
        elif line["best"]:
            named = number
            best = int(named) if named is not None and 0 <= named < count else best
        elif line["top"]:
            scores[named] = number
    for about in map(read_json, sorted(folder.glob("iterations/*/meta.json"))):
        if has_keys(about, "candidate_idx", "avg_val_score"):
            scores[as_score(about["candidate_idx"])] = as_score(about["avg_val_score"])
    known = {at: score for at in range(count) if (score := scores.get(at)) is not None}
    return known, best if newest >= count - 1 else None
