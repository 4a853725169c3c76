"""Results for other programs: JSON, spreadsheets with plain numbers, and typeset tables."""

import re
from pathlib import Path
from typing import Any

from tot_gui.errors import InputError
from tot_gui.experiments.bench import report
from tot_gui.experiments.bench.results import Results, Row
from tot_gui.files.tables import write_table
from tot_gui.paths import replacing

TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".md", ".tex")

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "−": "$-$",
    "·": r"$\cdot$",
    "“": "``",
    "”": "''",
} | {sign: f"\\{sign}" for sign in "&%$#_{}"}


def document(results: Results) -> list[dict[str, Any]]:
    """For each arrangement, the first run's figures and the statistics over all runs."""
    seeds = results.design.seeds
    return [
        _figures(results, row)
        | {
            "runs": [
                {"seed": seed} | run._asdict() for seed, run in zip(seeds, row.runs, strict=False)
            ]
        }
        for row in results.rows
    ]


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in TABLE_ENDINGS:
        raise InputError(
            f"The table cannot be saved as {path.name}.",
            f"End the name in one of: {', '.join(TABLE_ENDINGS)}.",
        )


def write_results(results: Results, path: Path) -> None:
    check_ending(path)
    if not results.rows:
        raise InputError("This experiment has no results yet.")
    if typeset := {".md": _markdown, ".tex": _latex}.get(path.suffix.lower()):
        with replacing(path) as scratch:
            scratch.write_text(typeset(results), "utf-8")
        return
    rows = [_figures(results, row) for row in results.rows]
    write_table(path, list(rows[0]), [list(row.values()) for row in rows])


def _figures(results: Results, row: Row) -> dict[str, Any]:
    """It also has the first run's `correct`, `total`, `calls`, `tokens` and `failed`."""
    design = results.design
    gain, gain_low, gain_high = row.gain or (None, None, None)
    first, chosen = row.runs[0], row.arrangement
    figures = {
        "name": row.arrangement.name,
        **{key: value for key, value in first._asdict().items() if key != "undetermined"},
        # With only the seed changed.
        "second_correct": row.runs[1].correct if len(row.runs) > 1 else None,
        "second_difference": row.second_run_change,  # from the first run, which is noise
        "run_count": len(row.runs),
        "accuracy": row.accuracy.value,  # the mean over all runs
        "accuracy_low": row.accuracy.low,  # its 95% interval
        "accuracy_high": row.accuracy.high,
        "accuracy_sd": row.spread,  # between runs, from three runs on
        "mean_calls": row.mean_calls,  # for one problem
        "mean_tokens": row.mean_tokens,
        "all_failed": row.overall.failed,
        "baseline": design.arrangements[results.baseline].name,
        "gain": gain,  # in accuracy over the baseline, on the same problems and seeds
        "gain_low": gain_low,  # its 95% interval
        "gain_high": gain_high,
        "verdict": row.verdict,  # one of better, worse and not shown
        "model": chosen.proposer.title if chosen.proposer else design.model,
        "simulated": design.is_simulated,
        "complete": results.experiment.is_complete,
        "experiment": results.experiment.id,
        # Answers that may or may not mean the expected one, and do not count as right.
        "undetermined": first.undetermined,
        "all_undetermined": row.overall.undetermined,
        "template": chosen.template or None,
        "scorer": chosen.scorer and chosen.scorer.title,
    }
    return {key: round(v, 6) if isinstance(v, float) else v for key, v in figures.items()}


def _markdown(results: Results) -> str:
    columns = report.columns_of(results)
    titles, group = [], ""
    for column in columns:
        titles.append(f"{column.group}: {column.title}" if column.group != group else column.title)
        group = column.group
    cells = [titles, *([column.text(row) for column in columns] for row in results.rows)]
    lines = [f"| {' | '.join(map(_as_markdown, line))} |" for line in cells]
    lines.insert(1, f"| {' | '.join('--:' if each.is_number else '---' for each in columns)} |")
    return "\n".join([*lines, "", _as_markdown(report.legend(results)), ""])


def _latex(results: Results) -> str:
    columns = report.columns_of(results)
    spans, rules, start = [], [], 1
    for title, width in report.groups_of(columns):
        spans.append(rf"\multicolumn{{{width}}}{{c}}{{{_as_latex(title)}}}")
        rules += [rf"\cmidrule(lr){{{start}-{start + width - 1}}}"] * bool(title)
        start += width

    def line(cells: list[str]) -> str:
        return " & ".join(map(_as_latex, cells)) + r" \\"

    lines = [
        r"% Needs \usepackage{booktabs,graphicx}.",
        r"\begin{table*}",
        rf"\caption{{{_as_latex(report.legend(results))}}}",
        r"\resizebox{\linewidth}{!}{%",
        rf"\begin{{tabular}}{{{''.join('r' if each.is_number else 'l' for each in columns)}}}",
        r"\toprule",
        " & ".join(spans) + r" \\",
        " ".join(rules),
        line([column.title for column in columns]),
        r"\midrule",
        *(line([column.text(row) for column in columns]) for row in results.rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _as_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#&~]", r"\\\g<0>", text)


def _as_latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)
