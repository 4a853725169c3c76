"""The codes that the user has confirmed, as examples for later tickets."""

from tot_gui.experiments.tickets.kept_examples import memorise, recall
from tot_gui.experiments.tickets.reviews import reviews_in, standing
from tot_gui.log.store import Log
from tot_gui.tasks.ticket.desk import Desk, Example
from tot_gui.tasks.ticket.threads import ticket_key
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.text import same_meaning_key


def with_corrections(desk: Desk, log: Log, control: Control, desk_id: str = "") -> Desk:
    """A named desk also keeps a copy of them, which serves when another log is in use."""
    tree = desk.tree
    reviews = reviews_in(log, tree, control, desk_id)
    latest = standing(((each.name, ticket_key(each.text)), each) for each in reviews).values()
    here = [Example(r.text, r.code) for r in latest if r.code and tree.find_code(r.code)]
    place = str(log.file.path.resolve())
    others = {path: some for path, some in recall(desk_id).corrections.items() if path != place}
    if desk_id:
        memorise(desk_id, corrections=others | ({place: here} if here else {}))
    elsewhere = [each for some in others.values() for each in some if tree.find_code(each.label)]
    by_text = {same_meaning_key(each.text): each for each in (*elsewhere, *here)}
    return Desk(tree, desk.examples, list(by_text.values()))
