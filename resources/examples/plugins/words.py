"""A provider: it answers one request at a time."""

from tot_gui import Reply, register


@register("word-list")
class WordList:
    def __init__(self, choice):
        self.words = "cold cord card ward warm word worm"

    async def complete(self, request):
        return Reply(self.words, prompt_tokens=len(request.prompt.split()), completion_tokens=7)
