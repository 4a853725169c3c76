from tot_gui.session.session import Session
from tot_gui.tasks.templates import shipped_template
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.thought import Thought

RUBRIC = shipped_template("decision").settings.rubric


def option(text, score):
    """`score` is four criteria, one overall score, or None."""
    if isinstance(score, tuple):
        return Thought(text, criteria=dict(zip(RUBRIC.names, score, strict=True)))
    return Thought(text, overall=score)


def decision(log, scores, **settings):
    options = tuple(option(*entry) for entry in scores.items())
    settings = Settings(task="options", rubric=RUBRIC).changed(**settings)
    return Session.create(log, Problem(Thought("Which one?"), settings, options=options))


def add(session, parent, **scores):
    session.add(parent, [option(*entry) for entry in scores.items()])


def cuts(session):
    return {thought.text: thought.cut for thought in session.graph if thought.cut}


def configure(session, **settings):
    session.configure(session.graph.settings.changed(**settings))
