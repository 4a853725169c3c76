"""A task: from one word to another, a letter at a time. The model proposes, and code checks."""

import re
from typing import ClassVar

from tot_gui import InputError, Outcome, Request, Task, Thought, register


@register("ladder")
class Ladder(Task):
    title = "Word ladder"
    input_hint = "Two words of one length, such as: cold warm"
    defaults: ClassVar = {"depth": 6, "keep": 2, "winner_rule": "verified"}

    def start(self, text):
        words = text.lower().split()
        if len(words) != 2 or len(words[0]) != len(words[1]):
            raise InputError("That is not a ladder's two ends.", self.input_hint)
        return super().start(" ".join(words))

    def generate(self, step, moves):
        goal = step.problem.split()[1]
        words = [move.parents[0].text.split()[0] for move in moves]
        prompts = [f"List words one letter away from '{w}', on the way to '{goal}'." for w in words]
        asked = [
            Request("propose", p, sample=m.first_sample)
            for p, m in zip(prompts, moves, strict=True)
        ]
        return [self.read(*each, goal) for each in zip(step.ask(asked), words, strict=True)]

    def read(self, reply, before, goal):
        if reply.fault:
            return Outcome(fault=reply.fault, calls=(reply.call,))
        thoughts = []
        for word in re.findall(rf"\b[a-z]{{{len(goal)}}}\b", reply.text.lower()):
            if sum(a != b for a, b in zip(word, before, strict=False)) == 1:
                score = 10 * sum(a == b for a, b in zip(word, goal, strict=True)) / len(goal)
                thoughts.append(
                    Thought(word, overall=score, verified=word == goal, calls=(reply.call,))
                )
        return Outcome(thoughts)
