"""Puts bare prompts to a session's model, through the real runner and log."""

from msgspec.structs import replace

from tot_gui.session.session import Session
from tot_gui.tasks.problem.starting import open_problem
from tot_gui.thoughts.calls import Request
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.thought import Thought


def session_on(log, choice, **settings):
    settings = Settings(task="options", proposer=choice, **settings)
    return Session.create(log, Problem(Thought("A question"), settings))


def ask(session, *prompts, control=None, **fields):
    replies = []

    def change(draft, step):
        replies.extend(step.ask([Request("propose", prompt, **fields) for prompt in prompts]))
        return "Ask"

    session.commit("step", change, control)
    return replies


def configure(session, **settings):
    session.configure(session.graph.settings.changed(**settings))


def in_turn(*answers):
    """A script that gives these answers in order, and then the last for ever."""
    waiting = list(answers)
    return lambda prompt: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def problem_for(choice, text="Our API is too slow", **settings):
    """An open problem under the default template."""
    problem = open_problem(text)
    return replace(problem, settings=problem.settings.changed(proposer=choice, **settings))
