"""`tot export`: images and reports, told apart by the ending of the file's name."""

from pathlib import Path
from typing import Any, get_args

import click

from tot_gui.cli.console import SESSION_ID, Console, with_console
from tot_gui.errors import InputError
from tot_gui.files.exports import TEXT_FORMATS, write_text
from tot_gui.files.images_options import (
    IMAGE_ENDINGS,
    WEB_PAGE,
    ImageOptions,
    PageName,
    Pruned,
    Theme,
    diagnosis_caption,
)
from tot_gui.files.options.blank_sheet import write_blank_sheet
from tot_gui.files.stored_inputs import has_tables

_DEFAULT = ImageOptions()
_PICTURES = (*IMAGE_ENDINGS, WEB_PAGE)
_WITH_TABLES = "The file holds the text of the example tickets too."
_WITHOUT_TABLES = "The example tickets are left out. --with-inputs adds them."


@click.command()
@click.argument("session_id", metavar="ID", type=SESSION_ID)
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@click.option("--scale", default=_DEFAULT.scale, show_default=True, help="Of a PNG, 0.25 to 8.")
@click.option("--subtree", metavar="THOUGHT", help="Only this thought and what came of it.")
@click.option("--best-path", is_flag=True, help="Only the best path.")
@click.option(
    "--theme", type=click.Choice(get_args(Theme)), default=_DEFAULT.theme, help="Colours."
)
@click.option(
    "--pruned",
    type=click.Choice(get_args(Pruned)),
    default=_DEFAULT.pruned,
    help="Show every pruned thought, fold many into one box, or hide them.",
)
@click.option("--top-down", is_flag=True, help="Levels run down the page.")
@click.option("--full-text", is_flag=True, help="Cards grow to hold all of their text.")
@click.option("--title/--no-title", default=_DEFAULT.title, help="Show the title.")
@click.option("--legend/--no-legend", default=_DEFAULT.legend, help="Show the key to the signs.")
@click.option("--weights/--no-weights", default=_DEFAULT.weights, help="Show the weights.")
@click.option(
    "--page",
    type=click.Choice(get_args(PageName)),
    help="Lay it out for 16:9, A4 or one 85 mm column, folding what matters least.",
)
@click.option("--caption", default="", metavar="TEXT", help="Words below the image.")
@click.option("--diagnosis", is_flag=True, help="Add the diagnosis to the caption.")
@click.option("--each-step", is_flag=True, help="One numbered image for each step.")
@click.option("--plan", is_flag=True, help="The brief as .pdf, or with an appendix as .md.")
@click.option("--blank", is_flag=True, help="For .xlsx: a score sheet for a colleague to fill in.")
@click.option("--with-inputs", is_flag=True, help="For .json: add the example tickets behind it.")
@with_console
def export(
    console: Console,
    session_id: int,
    file: Path,
    each_step: bool,
    plan: bool,
    blank: bool,
    with_inputs: bool,
    diagnosis: bool,
    **chosen: Any,
) -> None:
    """Write a session as png, svg, pdf, html, json, md, txt, dot, graphml or mmd.

    An .md file is a journal, which keeps all that is written in it. Any other file is replaced once
    the new one is whole. With --json it prints `files` and a `note`.
    """
    options, ending = ImageOptions(**chosen), file.suffix.lower()
    has_image_options = each_step or diagnosis or options != _DEFAULT
    if blank:
        if has_image_options or plan or with_inputs:
            raise InputError("--blank goes with no other option.")
        write_blank_sheet(console.session(session_id).record, file)
        console.show({"files": [str(file)], "note": None}, f"Wrote {file}")
        return
    _check_choices(file, has_image_options=has_image_options, plan=plan)
    if with_inputs and ending != ".json":
        raise InputError("--with-inputs is for JSON.", "End the file's name in .json.")
    record = console.session(session_id).record
    note = ""
    if diagnosis:
        if not (words := diagnosis_caption(record)):
            raise InputError(f"Session {session_id} has no diagnosis.", "Use --caption instead.")
        chosen["caption"] = f"{options.caption} {words}".strip()
        options = ImageOptions(**chosen)
    if ending in _PICTURES and not plan:
        from tot_gui.files.images import write_image, write_steps  # only images need Qt

        if each_step:
            written = write_steps(record, file, options, console.control)
        else:
            written = write_image(record, file, options)
        paths, note = written.paths, written.note
    elif ending == ".pdf":
        from tot_gui.drawing.lettering import note_letters
        from tot_gui.drawing.missing_letters import describe_missing

        with note_letters() as letters:
            paths = write_text(record, file, plan=True)
        note = describe_missing(letters)
    else:
        paths = write_text(record, file, plan=plan, with_inputs=with_inputs)
        if ending == ".json" and has_tables(record):
            note = _WITH_TABLES if with_inputs else _WITHOUT_TABLES
    if note:
        console.say(note)
    document = {"files": list(map(str, paths)), "note": note or None}
    console.show(document, "\n".join(f"Wrote {path}" for path in paths))


def _check_choices(file: Path, *, has_image_options: bool, plan: bool) -> None:
    ending, endings = file.suffix.lower(), (*_PICTURES, *TEXT_FORMATS)
    if ending not in endings:
        raise InputError(
            f"The format of “{file.name}” is not known.",
            f"End its name in one of: {', '.join(endings)}. For a score sheet, add --blank.",
        )
    if plan and has_image_options:
        raise InputError("Image options do not apply to a brief.", "Leave them out.")
    if has_image_options and ending not in _PICTURES:
        raise InputError(
            f"Image options do not apply to a {ending} file.",
            "Leave them out, or end the file's name in .png, .svg or .pdf.",
        )
