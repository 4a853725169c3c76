"""Finds the whole answer that a text declares or ends on, and compares it with the expected one.

Everything around the answer must be accounted for. Whatever is not makes the reading unclear.

Nothing is rounded and no algebra is done. The words that add nothing, such as “therefore”, are
English and a few Chinese ones.
"""

import re
from typing import Literal, NamedTuple

from tot_gui.search.expected import Comparison, Expected, normalise, read_quantity, tidy
from tot_gui.search.question import has_modifier, is_filler, list_words, split_sentences
from tot_gui.thoughts.numbers import NUMBER

Match = (
    Comparison
    | Literal[
        "unsettled",  # it declares the expected answer, but says more that may take it back
        "mentioned",  # it has the expected one among other words
        "silent",
    ]
)

_LONGEST = 4000  # an answer stands at the end of a long text
_LONGEST_SENTENCE = 400
_DECLARED = re.compile(
    r"\\boxed\{(?P<boxed>(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+)\}"
    r"|<answer>(?P<tagged>[^<]+)</answer>"
    r"|(?:^|(?<=\s))####[ \t]*(?P<marked>[-$]?\d\S*)[ \t]*$"
    r"|(?:\banswer\b[ *]{0,3}(?:(?:is|would be|must be)\b:?|[:=])|答案[是为:：]+)(?:\s|\*\*|\\\[)*"
    r"(?![^\n]*(?:\\boxed|\banswer is\b))(?=[^\s*\\]|\*[^*\s]|\\[^[])"
    r"(?P<said>(?:[^\n.。]|\.(?=[^\s*])|(?<=\.)\."  # the stop of 2.5, and of “St. Louis”
    r"|(?:(?<=\b[a-z])|(?<=\b[a-z]{2}))\.(?= \S+$))+)",
    re.IGNORECASE | re.MULTILINE,
)
_SIGN_OFF = re.compile(r"(?:i )?hope (?:it|this|that) (?:is correct|helps)")
_AMOUNT = re.compile(rf"(?<!\w)-?[$€£¥₹]?{NUMBER}(?:/\d+)?[%°]?", re.ASCII)
_PROSE = re.compile(
    r"(?:[\w ,:'’\"，：]|(?<=[^\W\d])[-/](?=[^\W\d])|\$(?=\d)|(?<=\d)%|\.(?=[\w ]))*"
)
_ALGEBRA = re.compile(
    r"(?<![a-z'’/])[b-z] ?[-+*/^]|[-+*^] ?\d*[b-z]\b|[\d/] ?[a-z] ?$|\\sqrt|[<>!] ?$"
)
_VERB = re.compile(r" (?:is|are|was|were) ")


class Reading(NamedTuple):
    match: Match
    answer: str = ""  # as written, if the text gives one


class AnswerReader:
    def __init__(self, expected: str, problem: str = "") -> None:
        self._key = tidy(expected)
        self._expected = Expected(expected, problem[-_LONGEST:])
        self._question = self._expected.question
        self.is_in_words = not self._expected.number

    def is_exactly(self, text: str) -> bool:
        return tidy(text) == self._key

    def read(self, text: str) -> Reading:
        if self.is_exactly(text):
            return Reading("same", text)
        ending = text[-_LONGEST:]
        if declarations := [*_DECLARED.finditer(ending)]:
            return self._read_declared(ending, declarations)
        whole, sentences = normalise(ending), _list_statements(ending) or [""]
        match = self._expected.compare(whole) if ending == text else "incomparable"
        if match == "same" or (not self.is_in_words and read_quantity(whole)):
            return Reading(match, text)
        if found := self._compare_sentence(normalise(sentences[-1])):
            return Reading(found, sentences[-1])
        if self._expected.is_mentioned_in(whole):
            return Reading("mentioned")
        return Reading(match if match == "different" else "silent")

    def _read_declared(self, text: str, declarations: list[re.Match[str]]) -> Reading:
        boxes = {normalise(each["boxed"]): each["boxed"] for each in declarations if each["boxed"]}
        if len(boxes) > 1:  # they may be the parts of one answer
            return Reading("incomparable", ", ".join(boxes.values()))
        last = declarations[-1]
        answer = last[last.lastgroup or 0].strip()
        match = self._compare_answer(normalise(answer))
        answer = answer.removesuffix("**")
        lead = re.split(r"[\n.,:;!?。，]|\bbut\b", text[: last.start()])[-1]
        is_part = _is_denial(lead) or re.search(r"[^*][-+/^\d] ?$", lead)
        is_affirmed = self._question.explains(lead) if last["said"] else not is_part
        rest = text[last.end() :]
        if match == "same" and not (is_affirmed and self._adds_nothing(rest)):
            return Reading("unsettled", answer)
        beside = normalise(rest if is_affirmed else text)
        if match == "different" and self._expected.is_mentioned_in(beside):
            return Reading("mentioned")
        return Reading(match, answer)

    def _adds_nothing(self, rest: str) -> bool:
        """Whether the sentence ends in the problem's words, and any that follow end as it did."""
        tail, *more = re.split(r"[.。\n]", rest, maxsplit=1)
        tail = normalise(tail).strip("$*! ")
        if not (self._is_plain(tail) and not re.search(r"\d", tail)):
            return False
        later = _list_statements("".join(more))
        return not later or self._compare_sentence(normalise(later[-1])) == "same"

    def _compare_answer(self, answer: str) -> Comparison:
        """A declared answer may be a sentence, or give its reason."""
        match = self._expected.compare(answer)
        return (self._compare_sentence(answer) or match) if match == "incomparable" else match

    def _compare_sentence(self, sentence: str) -> Comparison | None:
        """None unless it is an answer with nothing unexplained around it."""
        if len(sentence) > _LONGEST_SENTENCE:
            return None
        claim, *reason = re.split(r",? (?:because|since) ", sentence, maxsplit=1)
        if reason:
            return None if has_modifier(reason[0]) else self._compare_answer(normalise(claim))
        if not self.is_in_words:
            return self._compare_amount(re.sub(r"\$([^$\s]+|[^$a-z]+)\$(?!\d)", r"\1", sentence))
        word, _, rest = sentence.partition(", ")
        if word in ("yes", "no") and self._is_plain(rest):
            return self._expected.compare(word)
        sentence = re.sub(r"^(?:so|thus|hence|therefore),? ", "", sentence)
        for verb in _VERB.finditer(sentence):
            sides = sentence[: verb.start()], sentence[verb.end() :]
            for answer, other in (sides, sides[::-1]):
                is_same = self._expected.compare(normalise(answer)) == "same"
                if is_same and self._is_plain(other) and not has_modifier(other):
                    return "same"
        return None

    def _compare_amount(self, sentence: str) -> Comparison | None:
        """The amount is a sum's result, or else the one number that is not the problem's."""
        working, equals, result = sentence.rpartition("=")
        amounts = [*_AMOUNT.finditer(result)]
        if equals:
            amounts = amounts[:1] if self._leads_to_result(working) else []
        elif len(amounts) > 1:
            amounts = [each for each in amounts if not self._question.explains(each[0])]
        if len(amounts) != 1:
            return None
        before, after = result[: amounts[0].start()], result[amounts[0].end() :]
        is_whole = after[:1] in ("", " ", ",") or not after[0].isascii() or after[0] == "/"
        if not (is_whole and self._is_plain(before) and self._is_plain(after.removeprefix("/"))):
            return None
        if has_modifier(" ".join(list_words(before)[-1:])):
            return None
        unit = "".join(list_words(after)[:1])
        match = self._expected.compare(f"{amounts[0][0]} {unit}".strip())
        if match != "incomparable" or (self._expected.number and self._expected.number.unit):
            return match
        match = self._expected.compare(amounts[0][0])
        # A unit that was not asked for may make another number the same amount.
        return "incomparable" if match == "different" and not is_filler(unit) else match

    def _leads_to_result(self, working: str) -> bool:
        """What precedes the equals sign of “6 * 7 = 42” or “So x = 42”, but not of “2x = 42”."""
        if re.search(r"\d", working):
            return not (_ALGEBRA.search(working) or _is_denial(working))
        return self._is_plain(re.sub(r"\b[a-z] ?$", "", working))

    def _is_plain(self, text: str) -> bool:
        return bool(_PROSE.fullmatch(text)) and self._question.explains(text)


def _list_statements(text: str) -> list[str]:
    return [each for each in split_sentences(text) if not _SIGN_OFF.fullmatch(tidy(each))]


def _is_denial(text: str) -> bool:
    return bool(re.search(r"\b(?:not|never|wrong|false)\b|n['’]t|≠|\\neq?\b", text, re.IGNORECASE))
