"""A review follows its ticket: into a later export, and when its table is read another way."""

from collections.abc import Iterator
from functools import cache

from tot_gui.errors import InputError
from tot_gui.experiments.tickets.batch import TicketBatch, batches_of, recipe_of
from tot_gui.experiments.tickets.corrections import reviews_in
from tot_gui.experiments.tickets.sources import Export, Sources, export_of
from tot_gui.tasks.ticket.desk import Desk, Example
from tot_gui.tasks.ticket.starting import identity_of, ticket_title
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.text import same_meaning_key

# The row that leads the ticket now, and its text at the time with the user's code.
_Review = tuple[int, Example]


def run_with_reviews(batch: TicketBatch, desk: Desk, control: Control) -> None:
    """`desk` has its corrections. Those of this table take the text that their rows have now."""
    tickets = batch.export.tickets
    reviews = [*_of_these_tickets(batch, desk, control), *_of_this_table(batch, control)]
    codes = {
        row: each.label
        for row, each in reviews
        if tickets[row].text and (not each.label or desk.tree.find_code(each.label))
    }
    replaced = {same_meaning_key(each.text) for row, each in reviews if row in codes}
    others = [each for each in desk.corrections if same_meaning_key(each.text) not in replaced]
    restated = [Example(tickets[row].text, code) for row, code in sorted(codes.items()) if code]
    latest = {same_meaning_key(each.text): each for each in (*others, *restated)}
    batch.run(Desk(desk.tree, desk.examples, list(latest.values())), control, codes)


def _of_these_tickets(batch: TicketBatch, desk: Desk, control: Control) -> Iterator[_Review]:
    """From any export, also where the thread has grown since."""
    recipe, export = batch.recipe, batch.export
    reviews = reviews_in(batch.log, desk.tree, control, recipe.sources.desk)
    for row in export.rows_with_text if reviews else ():
        ticket = export.tickets[row]
        for text in {ticket.text, recipe.method.as_scored(ticket.text)}:
            if found := reviews.get(identity_of(ticket_title(ticket.name, text), text)):
                yield row, found


def _of_this_table(batch: TicketBatch, control: Control) -> Iterator[_Review]:
    """Row by row, oldest first."""
    log, export, now = batch.log, batch.export, batch.recipe.sources

    @cache
    def read(sources: Sources) -> Export | None:
        try:
            return export_of(sources, export.table)
        except InputError:  # it had other columns
            return None

    for stored in reversed(batches_of(log, now.desk)):
        control.check()
        recipe = recipe_of(stored)
        then = read(recipe.sources.reading) if recipe.sources.labels == now.labels else None
        if then and then.digest == recipe.tickets and stored.id != batch.id:
            verdicts = TicketBatch(log, stored.id, recipe, then).verdicts(control)
            for was, lead in dict.fromkeys(zip(then.leads, export.leads, strict=True)):
                if was in verdicts and verdicts[was].is_reviewed:
                    yield lead, Example(then.tickets[was].text, verdicts[was].code)
