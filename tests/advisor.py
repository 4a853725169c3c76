"""A scripted model for open problems, to put behind a `Loopback` server."""

import json
import re
from itertools import count

from msgspec.structs import replace

from tot_gui.session.session import Session
from tot_gui.tasks.problem.starting import open_problem, ready

WORDS = [
    "cache",
    "shard",
    "index",
    "batch",
    "queue",
    "stream",
    "profile",
    "compress",
    "pool",
    "prefetch",
]


def is_proposing(prompt):
    return '{"thoughts"' in prompt


def judged(prompt):
    """The thought that a scoring prompt is about."""
    return re.search(r"^(?:Idea|Possible cause)(?: to judge)?: (.*)", prompt, re.MULTILINE)[1]


def verdict(prompt, *scores):
    """One score for all the criteria that the prompt asks for, or one for each."""
    names = re.findall(r'"([^"]+)": \{"reason"', prompt)
    pairs = zip(names, scores * len(names), strict=False)
    return json.dumps({name: {"reason": "Because.", "score": score} for name, score in pairs})


def advisor(scores=None):
    """Proposes the keys of `scores` and gives them those, or else makes up its own."""
    fresh = count()

    def script(prompt):
        if is_proposing(prompt):
            wanted = int(re.search(r"List (\d+)", prompt)[1])
            numbers = [next(fresh) for _ in range(wanted)]
            return json.dumps(
                {"thoughts": list(scores or (f"{WORDS[n % 10]} {n}" for n in numbers))}
            )
        if '{"text"' in prompt:
            return '{"text": "Try it and see"}'
        if scores:
            return verdict(prompt, *scores[judged(prompt)])
        return verdict(prompt, 9 - WORDS.index(judged(prompt).split()[0]) % 5 / 2)

    return script


def problem_on(server, template=None, text="Our builds are slow", **changes):
    problem = open_problem(text, template)
    settings = problem.settings.changed(proposer=server.choice(), **changes)
    return ready(replace(problem, settings=settings))


def searched(log, server, template=None, steps=None, **changes):
    session = Session.create(log, problem_on(server, template, **changes))
    session.run(steps=steps)
    return session
