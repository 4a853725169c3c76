"""A decision table as it stands in its file, with its roles, and the ranking that they give."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit

from tot_gui.errors import InputError
from tot_gui.files.options.cells import find_weight
from tot_gui.files.options.matrix import Matrix, Question
from tot_gui.files.options.roles import LIKE_CRITERIA, ROLES
from tot_gui.files.tables.grid import Axis, Place
from tot_gui.thoughts.text import shorten
from tot_gui.ui.file_preview import FilePreview
from tot_gui.ui.shell.jobs import Jobs
from tot_gui.ui.starting.table_reading import WAYS, Reading, mark_file
from tot_gui.ui.widgets import ElidedLabel, choice, clear, column, holder, label, named, scrolling

_MOST_RANKED, _MOST_WEIGHTS = 6, 100


class OptionsPreview(FilePreview):
    table_chosen = Signal(int)

    def __init__(self, jobs: Jobs) -> None:
        self._ranking, self._weights = QGridLayout(), QGridLayout()
        rows = {"options": "Each row is an option", "criteria": "Each row is a criterion"}
        self.layout_choice = choice("The file's rows", rows)
        lists = column(
            label("Ranking", "heading"),
            self._ranking,
            label("Weights", "heading"),
            self._weights,
            None,
        )
        super().__init__(holder(column(self.layout_choice, (scrolling(holder(lists)), 1))))
        self._jobs = jobs
        self.reading: Reading | None = None  # with the latest choices, which may not be shown yet
        self._weighed: object = None  # what the weights' fields were made for
        for each in (self._ranking, self._weights):
            each.setColumnStretch(0, 1)
            each.setVerticalSpacing(4)
        self.role_chosen.connect(self._choose_role)
        self.layout_choice.activated.connect(lambda at: self._turn(bool(at)))

    def show_reading(self, reading: Reading) -> None:
        self.reading = reading
        self.show_file(mark_file(reading))
        self.layout_choice.setCurrentIndex(int(reading.layout.criteria_in_rows))
        asked = reading.questions[:1]  # an answer often settles the next one too
        texts = [each.text for each in asked] or [str(reading.error)] * bool(reading.error)
        answers = self._offer_answers(asked[0]) if asked else {}
        self.tell(texts or reading.list_doubts(), reading.explain(), answers)
        self._show_ranking(reading)
        self._show_weights(reading.matrix)

    def _change(self, **fields: Any) -> None:
        def show(done: Reading) -> None:
            if self.reading is wanted:
                self.show_reading(done)

        assert self.reading
        self.reading = wanted = replace(self.reading, **fields)
        self._jobs.start(lambda _: wanted.redo(), show, owner=self)

    def _settle(self, **fields: Any) -> None:
        assert self.reading
        self._change(choices=replace(self.reading.choices, **fields))

    def _turn(self, in_rows: bool) -> None:
        assert self.reading
        choices = replace(self.reading.choices, criteria_in_rows=in_rows)
        if in_rows == self.reading.layout.criteria_in_rows:
            self._change(choices=choices)
        else:
            self._change(choices=replace(choices, roles={}, ways={}), weights={})

    def _choose_role(self, axis: Axis, at: int, key: str) -> None:
        self._assign([(axis, at)], key)

    def _assign(self, places: list[Place], key: str) -> None:
        """The roles on offer were those of this layout, so a choice settles that too."""
        assert self.reading
        layout, matrix = self.reading.layout, self.reading.matrix
        roles, ways = dict(self.reading.choices.roles), dict(self.reading.choices.ways)
        factors = {each.at: each for each in matrix.factors} if matrix else {}
        way = next((each for each in WAYS if each == key), None)
        role = next((each for each in ROLES if each == key), LIKE_CRITERIA[0])
        for place in places:
            if role in ("names", "weights", "raters"):  # there is one of each
                roles = {p: r for p, r in roles.items() if (p[0], r) != (place[0], role)}
            roles[place] = role
            ways.pop(place, None)
            factor = factors.get(place[1])
            if way and (factor or way != "score"):
                ways[place] = factor.adapt_way(way) if factor and factor.signs else way
        self._settle(criteria_in_rows=layout.criteria_in_rows, roles=roles, ways=ways)

    def _offer_answers(self, question: Question) -> dict[str, Callable[[], object]]:
        places = list(question.places)
        if places:
            self.grid.reveal(*places[0])
        match question.about:
            case "layout":
                return {
                    "The rows are options": partial(self._turn, False),
                    "The rows are criteria": partial(self._turn, True),
                }
            case "table":
                assert self.reading
                alone = {"Use this table": partial(self._change, is_table_chosen=True)}
                if (joined := self.reading.tables.joined) is None:
                    return {**alone}
                return {"Each is a rater": lambda: self.table_chosen.emit(joined), **alone}
            case "mark":
                marks = {"A comma, as in 7,5": ",", "A point, as in 7.5": "."}
                return {title: partial(self._settle, decimal_mark=m) for title, m in marks.items()}
            case "way":
                assert self.reading
                name = shorten(self.reading.layout.name(*places[0]), 24)
                titles = {"lower": f"Less {name} is better", "higher": f"More {name} is better"}
                return {t: partial(self._assign, places[:1], way) for way, t in titles.items()}
            case "roles":
                title = "Leave it out" if len(places) == 1 else "Leave them out"
                return {title: partial(self._assign, places, "skip")}
        return {}

    def _show_ranking(self, reading: Reading) -> None:
        clear(self._ranking)
        if not (problem := reading.problem):
            self._ranking.addWidget(label("None until the question is settled.", "dim", wrap=True))
            return
        above = {each.id: f"{each.text} › " for each in problem.options if each.id}
        scores = (
            (problem.settings.rubric.score(t), "".join(map(above.__getitem__, t.parents)) + t.text)
            for t in problem.options
            if not t.id  # one with sub-options is judged by those
        )
        ranked = sorted(((s, text) for s, text in scores if s is not None), key=lambda at: -at[0])
        for at, (score, text) in enumerate(ranked[:_MOST_RANKED]):
            role = "good" if score == ranked[0][0] else ""
            self._ranking.addWidget(ElidedLabel(text, role), at, 0)
            self._ranking.addWidget(label(f"{score:.2f}", role), at, 1)
        if (more := len(problem.options) - len(above) - self._ranking.count() // 2) > 0:
            self._ranking.addWidget(label(f"and {more:,} more", "dim"), _MOST_RANKED, 0)

    def _show_weights(self, matrix: Matrix | None) -> None:
        """The fields stay while the user types in them."""
        assert self.reading
        factors = matrix.factors[:_MOST_WEIGHTS] if matrix else ()
        if self._weighed is self.reading.layout:
            return
        self._weighed = self.reading.layout
        clear(self._weights)
        # Fractions are shown in percent, and a number typed among them is one too.
        unit = "%" if 0 < max((each.weight or 0 for each in factors), default=1) < 1 else ""
        for at, factor in enumerate(factors):
            shown = (
                "" if factor.weight is None else f"{factor.weight * (100 if unit else 1):.4g}{unit}"
            )
            field = named(QLineEdit(shown), f"Weight of {factor.name}")
            field.setFixedWidth(64)
            field.textChanged.connect(partial(self._weigh, factor.at, unit))
            self._weights.addWidget(ElidedLabel(factor.name), at, 0)
            self._weights.addWidget(field, at, 1)

    def _weigh(self, row: int, unit: str, text: str) -> None:
        assert self.reading
        weight = find_weight(text if "%" in text else text + unit)
        self._change(weights={**self.reading.weights, row: weight})

    def require_reading(self) -> Reading:
        if self.reading is None or self.isHidden():
            raise InputError("Choose a table first.")
        return self.reading
