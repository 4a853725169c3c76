"""A checker for the bench: an answer must end as the table's column `ending` says."""

from tot_gui import Checker, register


@register("ending")
class Ending(Checker):
    title = "Ends as the table says"

    def is_right(self, row, thought):
        return thought.text.lower().endswith(row["ending"].lower())
