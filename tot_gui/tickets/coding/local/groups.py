"""Groups of like tickets, for a desk that has no categories yet."""

import math
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tot_gui.errors import InputError
from tot_gui.providers import embeddings
from tot_gui.providers.embeddings import Vectors
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.settings import LOCAL, ModelChoice
from tot_gui.tickets.coding.language import COMMON_WORDS
from tot_gui.tickets.coding.local.scorer import KEYWORDS_ONLY
from tot_gui.tickets.coding.local.terms import words_of

_FEWEST_TICKETS = 6
_COUNTS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20)  # more than that nobody wants to name
_CLEAR = 0.25  # a silhouette below which the tickets show no groups of their own
_SAMPLE = 2_000  # the groups are found in so many tickets, and the others join the nearest
_DIMENSIONS = 40
_WORDS = 6
_TYPICAL = 3


class Group(NamedTuple):
    name: str  # a suggestion, from its words
    words: tuple[str, ...]
    typical: tuple[int, ...]  # places in the texts; no two with the same text
    members: tuple[int, ...]  # the most typical first


def suggest_groups(
    texts: Sequence[str], choice: ModelChoice, control: Control, count: int | None = None
) -> list[Group]:
    """Largest first. Without a count, it finds one. Blank texts are in none."""
    places: dict[str, list[int]] = {}
    for at, text in enumerate(texts):
        if text.strip():
            places.setdefault(text, []).append(at)
    distinct = list(places)
    if len(distinct) < _FEWEST_TICKETS:
        raise InputError(
            f"Suggesting groups takes at least {_FEWEST_TICKETS} different tickets.",
            "Give a list of categories instead.",
        )
    vectors = _vectors(distinct, choice, control)
    likeness = vectors @ _centres(vectors, count, control).T
    nearest, order = likeness.argmax(axis=1), np.argsort(-likeness.max(axis=1), kind="stable")
    clusters = [[distinct[at] for at in order[nearest[order] == n]] for n in np.unique(nearest)]
    clusters.sort(key=lambda cluster: -sum(len(places[text]) for text in cluster))

    groups: list[Group] = []
    for cluster, words in zip(clusters, _telling_words(clusters), strict=True):
        name = ", ".join(words[:2]).capitalize()
        if not name or name in (each.name for each in groups):
            name = f"Group {len(groups) + 1}"
        typical = tuple(places[text][0] for text in cluster[:_TYPICAL])
        groups.append(Group(name, words, typical, tuple(n for t in cluster for n in places[t])))
    return groups


def _vectors(texts: Sequence[str], choice: ModelChoice, control: Control) -> Vectors:
    """Centred, so that what all tickets share does not count."""
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    model = choice.model if choice.provider == LOCAL else ""
    if model != KEYWORDS_ONLY:
        found = embeddings.embed(texts, model, control)
    else:
        # The empty word gives a text with no other something to stand on.
        counter = TfidfVectorizer(analyzer=lambda t: _content_words(t) or [""], sublinear_tf=True)
        found = counter.fit_transform(texts)
        if min(found.shape) > _DIMENSIONS:
            found = normalize(TruncatedSVD(_DIMENSIONS, random_state=0).fit_transform(found))
        else:
            found = found.toarray()
    return np.asarray(normalize(found - found.mean(axis=0)), np.float32)


def _centres(vectors: Vectors, count: int | None, control: Control) -> NDArray[np.float32]:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.metrics import silhouette_score
    from sklearn.preprocessing import normalize
    from threadpoolctl import threadpool_limits

    sample = np.random.default_rng(0).permutation(vectors)[:_SAMPLE]
    most = 1.5 * math.sqrt(len(sample))
    counts = [min(count, len(sample) - 1)] if count else [n for n in _COUNTS if n <= most]
    tried = {}
    for done, each in enumerate(counts):
        control.report(Progress("Looking for groups", done, len(counts)))
        with warnings.catch_warnings(), threadpool_limits(1):
            warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct points than groups
            warnings.filterwarnings("ignore", ".*physical cores")  # as in a chroot; one is used
            found = KMeans(each, n_init=4, random_state=0).fit(sample)
            is_split = len(set(found.labels_)) > 1
            separation = silhouette_score(sample, found.labels_, metric="cosine") if is_split else 0
        tried[each] = (separation, found.cluster_centers_)
    chosen = _choose_count({each: found[0] for each, found in tried.items()}, len(sample))
    return np.asarray(normalize(tried[chosen][1]), np.float32)


def _choose_count(separations: Mapping[int, float], tickets: int) -> int:
    """The one that separates best, if that is a clear peak. Else one that suits so many tickets.

    With no peak, long tickets separate best in two, and keywords in as many as are tried.
    """
    best = max(separations, key=separations.__getitem__)
    if separations[best] >= _CLEAR and best < max(separations):
        return best
    return min(separations, key=lambda count: abs(count - math.sqrt(tickets / 3)))


def _content_words(text: str) -> list[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return [
        word
        for word in words_of(text)
        if not (word in COMMON_WORDS or word in ENGLISH_STOP_WORDS or word.isdigit())
        and (len(word) > 2 or not word.isascii())
        and word.strip("x")  # a masked name or number
    ]


def _telling_words(clusters: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """Words that are common in a group, and rare outside it."""
    counts = [
        Counter(word for text in cluster for word in dict.fromkeys(_content_words(text)))
        for cluster in clusters
    ]
    everywhere, total = sum(counts, Counter[str]()), sum(map(len, clusters))
    found = []
    for cluster, within in zip(clusters, counts, strict=True):
        lifts = {
            w: n * math.log(n / len(cluster) * total / everywhere[w]) for w, n in within.items()
        }
        best = sorted(lifts, key=lambda word: -lifts[word])[:_WORDS]
        found.append(tuple(word for word in best if lifts[word] > 0))
    return found
