"""The problem that a decision table poses, and what to tell the user about how it was read."""

from itertools import compress
from pathlib import PurePath

import numpy as np
from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.files.options.cells import is_blank
from tot_gui.files.options.figures import Numbers
from tot_gui.files.options.matrix import Factor, Matrix, Question, QuestionError, Result
from tot_gui.files.options.raters import combine_ratings, nest_options
from tot_gui.files.options.scales import scaled
from tot_gui.shell_words import quote_word
from tot_gui.tasks.templates import load_template
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.ratings import OWN, rate
from tot_gui.thoughts.rubric import Criterion, Rubric, Scale
from tot_gui.thoughts.text import counted, in_words
from tot_gui.thoughts.thought import Thought


def options_problem(matrix: Matrix, question: str = "") -> Problem:
    """Raises `QuestionError` while anything is unsettled, or the table's own result differs."""
    questions = list(matrix.questions)
    if unweighted := [each.name for each in matrix.factors if each.weight is None]:
        text = f"{matrix.name} gives no number as the weight of {in_words(unweighted)}."
        if matrix.raters:
            text = f"The raters' sheets give no one weight for {in_words(unweighted)}."
        flag = f"--weights {quote_word(f'{unweighted[0]}=1')}"
        questions.append(Question("weight", f"{text} Give one, or 0 to leave it out.", flag))
    if questions:
        raise QuestionError(questions)
    problem = _make_problem(matrix, question)
    scores = _list_scores(problem)
    if questions := [q for each in matrix.totals if (q := _compare(matrix, each, scores))]:
        raise QuestionError(questions)
    options = combine_ratings(problem.options, matrix.raters) if matrix.raters else problem.options
    return replace(problem, options=nest_options(options))


def find_leaders(matrix: Matrix) -> list[str]:
    """The options with the best score, as far as the table is read. None if it cannot be scored."""
    try:
        scores = _list_scores(_make_problem(matrix, ""))
    except InputError:
        return []
    return list(compress(matrix.options, scores == scores.max(initial=-1)))


def _list_scores(problem: Problem) -> Numbers:
    scores = map(problem.settings.rubric.score, problem.options)
    return np.array([-1 if each is None else round(each, 9) for each in scores], float)


def _compare(matrix: Matrix, result: Result, scores: Numbers) -> Question | None:
    """A total that was not worked out as we would must at least give the same order."""
    known = np.flatnonzero(np.isfinite(result.values) & (scores >= 0))
    if len(known) < 2:
        return None
    given, own = result.values[known] * (-1 if result.is_rank else 1), scores[known]
    ours, theirs = int(own.argmax()), int(given.argmax())
    if given[own == own[ours]].max() < given[theirs]:
        first, other = (matrix.options[known[at]] for at in (theirs, ours))
        text = f"puts {first} first, but these scores and weights put {other} first"
    elif matrix.is_checked or (np.diff(given[np.lexsort((given, own))]) >= 0).all():
        return None
    else:
        text = "does not follow from these scores and weights"
    return Question(
        "roles",
        f"The table's own {'ranking' if result.is_rank else 'total'}, in {result.title}, {text}. "
        "Correct the reading, or leave that out.",
        f"--role {result.address}=skip",
        [result.place],
    )


def _make_problem(matrix: Matrix, question: str) -> Problem:
    """Measurements and columns of text become each option's subtitle."""
    criteria = (
        Criterion(each.name, each.weight or 0, _description(each)) for each in matrix.factors
    )
    read = scaled(matrix)
    columns = {f.name: each.scores for f, each in zip(matrix.factors, read, strict=True)}
    highs = {f.name: e.highs for f, e in zip(matrix.factors, read, strict=True) if e.highs}
    options = []
    for at, name in enumerate(matrix.options):
        measured = {
            f.name: f.cells[at]
            for f in matrix.factors
            if f.is_measured and not is_blank(f.cells[at])
        }
        facts = [f"{criterion} {cell}" for criterion, cell in measured.items()]
        reasons = {criterion: f"Measured: {cell}" for criterion, cell in measured.items()}
        reasons |= {
            f.name: f"Rated: {f.cells[at]}" for f in matrix.factors if f.signs and f.cells[at]
        }
        remarks = {each.name: each.remarks[at] for each in matrix.factors if each.remarks[at]}
        thought = Thought(
            name,
            gloss=" · ".join(filter(None, [*facts, matrix.glosses[at]])),
            criteria={n: score for n, own in columns.items() if (score := own[at]) is not None},
            rationale=reasons or None,
            user_rationale=remarks or None,
        )
        ranges = {
            n: (min(ends), max(ends))
            for n, own in highs.items()
            if (high := own[at]) is not None and (ends := (thought.criteria[n], high))
        }
        options.append(rate(thought, OWN, ranges) if ranges else thought)
    problem = load_template("options").problem(
        question.strip() or f"Compare {PurePath(matrix.name).stem}"
    )
    settings = problem.settings.changed(
        rubric=Rubric(tuple(criteria), scale=Scale(high=read[0].top))
    )
    return replace(problem, settings=settings, options=tuple(options))


def explanation(matrix: Matrix) -> list[str]:
    """Sentences on how the table was read."""
    options, criteria = (
        counted(len({*matrix.options}), "option"),
        counted(len(matrix.factors), "criterion", "criteria"),
    )
    rows, columns = (criteria, options) if matrix.criteria_in_rows else (options, criteria)
    said = [f"Read as {rows} in rows and {columns} in columns."]
    if raters := list(dict.fromkeys(matrix.raters)):
        said.append(f"Each score is the mean of the raters who gave one: {in_words(raters)}.")
    if matrix.weights_from:
        said.append(f"The weights come from {matrix.weights_from}.")
    else:
        is_equal = len({each.weight for each in matrix.factors}) == 1
        said.append(
            f"It has no weights, so {'all count the same' if is_equal else 'the usual ones apply'}."
        )
    if all(each.way == "score" and not each.signs for each in matrix.factors):
        said.append("A high score is good in every criterion.")
    for each in matrix.totals:
        if each.is_worked_out:
            said.append(f"That gives the table's own totals, in {each.title}.")
    if matrix.left_out:
        said.append(f"Left out: {in_words(matrix.left_out)}.")
    if all(each.way for each in matrix.factors):
        alike: dict[str, list[str]] = {}
        for factor, read in zip(matrix.factors, scaled(matrix), strict=True):
            alike.setdefault(read.note, []).append(factor.name)
        said += [note.replace("{}", in_words(names), 1) for note, names in alike.items() if note]
    return said


def warnings(matrix: Matrix) -> list[str]:
    """What was assumed, and the table has nothing to check against."""
    said = list(matrix.doubts)
    assumed = [f.name for f in matrix.factors if f.way == "score" and _is_assumed(f)]
    if assumed and not matrix.is_checked:
        said.append(f"A Yes or a tick is taken to be good for {in_words(assumed)}.")
    return said


def _is_assumed(factor: Factor) -> bool:
    return factor.signs is not None and factor.signs.is_assumed


def _description(factor: Factor) -> str:
    if factor.is_measured:
        return f"Measured: 10 is the {'least' if factor.way == 'lower' else 'most'} in the table."
    return factor.description
