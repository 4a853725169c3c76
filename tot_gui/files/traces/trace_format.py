"""What a reader of another program's searches implements."""

from collections.abc import Iterable, Mapping
from typing import Any

from tot_gui.files.traces.source import Source
from tot_gui.thoughts.snapshot import Snapshot

# A list of thoughts as plain values. Formats with a timeline of their own build a `Trace`.
Search = Mapping[str, Any] | Snapshot


class TraceFormat:
    """A reader of files. Plug-ins are asked before the built-in formats."""

    title = ""
    reads_folders = False  # otherwise it is asked about files only
    has_metrics = False  # that it makes criteria of, when `Choices.criteria` asks

    def accepts(self, source: Source) -> bool:
        """A glance at the name or the shape. Faults are for `read` to name."""
        raise NotImplementedError

    def read(self, source: Source) -> Iterable[Search]:
        """Every search in the source. An `InputError` refuses them all."""
        raise NotImplementedError
