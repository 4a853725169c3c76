"""Keeps a spreadsheet from running a CSV cell as a formula, in a way that reading undoes."""

import re

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"-?\d*\.?\d*")
_QUOTED_AS_FORMULA = re.compile(r'="([^"]*)"')  # how exports keep leading zeros


def escaped(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unescaped(cell: str) -> str:
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    if cell.startswith("=") and (quoted := _QUOTED_AS_FORMULA.fullmatch(cell)):
        return quoted[1]
    return cell
