"""A plan of graph operations, as a template gives it."""

from msgspec import Struct

from tot_gui.thoughts.thought import Operation


class Stage(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    operation: Operation
    after: tuple[str, ...] = ()
