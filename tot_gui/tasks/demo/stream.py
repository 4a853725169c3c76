"""The desk's random numbers. Its published figures depend on every bit."""

from collections.abc import Iterator

_MASK = 2**32 - 1


def draws(start: int) -> Iterator[float]:
    state = start & _MASK
    state = (state ^ state >> 16) * 2246822507 & _MASK
    state = (state ^ state >> 13) * 3266489909 & _MASK
    state ^= state >> 16
    while True:
        state = (state * 1664525 + 1013904223) & _MASK
        yield state / 2**32


def fnv1a(text: str) -> int:
    digest = 2166136261
    for character in text:
        digest = (digest ^ ord(character)) * 16777619 & _MASK
    return digest
