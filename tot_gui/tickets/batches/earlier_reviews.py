"""A review follows its ticket: into a later export, and when its table is read another way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.text import same_meaning_key
from tot_gui.tickets.batches.batch import TicketBatch, batches_of, recipe_of
from tot_gui.tickets.batches.reviews import Review, reviews_in, standing
from tot_gui.tickets.batches.sources import Export, Sources, export_of, text_of
from tot_gui.tickets.coding.desk import Desk, Example
from tot_gui.tickets.coding.starting import mask_name, name_in, ticket_title
from tot_gui.tickets.coding.threads import ticket_key

_Found = Iterator[tuple[int, Review]]  # by the row that leads its ticket now


def run_with_reviews(batch: TicketBatch, desk: Desk, control: Control) -> None:
    """`desk` has its corrections. Those of this table take the text that their rows have now."""
    tickets = batch.export.tickets
    reviews = reviews_in(batch.log, desk.tree.levels, control, batch.recipe.sources.desk)
    found = [*_of_these_tickets(batch, reviews), *_of_this_table(batch, reviews, control)]
    codes = {
        row: each.code or ()
        for row, each in standing(found).items()
        if tickets[row].text and (not each.code or desk.tree.find_code(each.code))
    }
    replaced = {same_meaning_key(each.text) for _, each in found}
    others = [each for each in desk.corrections if same_meaning_key(each.text) not in replaced]
    restated = [Example(tickets[row].text, code) for row, code in sorted(codes.items()) if code]
    latest = {same_meaning_key(each.text): each for each in (*others, *restated)}
    batch.run(Desk(desk.tree, desk.examples, list(latest.values())), control, codes)


def _of_these_tickets(batch: TicketBatch, reviews: Sequence[Review]) -> _Found:
    """A ticket is the same in any export if it has its name, and the message that came first.

    That may be any of its messages now, as some exports put the newest on top.
    """
    recipe, by_name = batch.recipe, defaultdict(list)
    for review in reviews:
        by_name[review.name].append(review)
    for row, thread in batch.export.threads.items() if reviews else ():
        names = {name_in(ticket_title(each, "")) for each in (thread.name, mask_name(thread.name))}
        if named := [review for name in names for review in by_name.get(name, ())]:
            alone = (replace(thread, messages=(message,)) for message in thread.messages)
            texts = [text_of(each, recipe.sources) for each in alone]
            keys = {*map(ticket_key, (*texts, *map(recipe.method.as_scored, texts)))}
            yield from ((row, each) for each in named if ticket_key(each.text) in keys)


def _of_this_table(batch: TicketBatch, reviews: Sequence[Review], control: Control) -> _Found:
    log, export, now = batch.log, batch.export, batch.recipe.sources
    by_session = {each.session: each for each in reviews}

    @cache
    def read(sources: Sources) -> Export | None:
        try:
            return export_of(sources, export.table)
        except InputError:  # it had other columns
            return None

    for stored in batches_of(log, now.desk) if reviews else ():
        control.check()
        recipe = recipe_of(stored)
        then = read(recipe.sources.reading) if recipe.sources.labels == now.labels else None
        if then and then.digest == recipe.tickets:
            sessions = log.batches.sessions(stored.id)
            for was, lead in dict.fromkeys(zip(then.leads, export.leads, strict=True)):
                if was in sessions and sessions[was] in by_session:
                    yield lead, by_session[sessions[was]]
