"""Which answers are alike. Letters are compared, not words, so that any language will do."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

# In UTF-8 bytes: about fifteen words of English, or eight of Korean. Short answers agree by chance.
LONG_ANSWER = 80
# The share of runs of five letters that two near-identical answers have in common.
NEAR_IDENTICAL = 0.7
_LETTERS_READ, _MISSES_ALLOWED = 3000, 3


@dataclass(frozen=True)
class Likeness:
    """Both hold places in the list of texts."""

    order: list[int]
    near_identical: list[list[int]]


def is_long(text: str) -> bool:
    return len(" ".join(text.split()).encode(errors="replace")) >= LONG_ANSWER


def compare(texts: Sequence[str]) -> Likeness:
    """Orders the texts so that each is followed by the one most like it among those left."""
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer

    plain = [_plain(text) for text in texts]
    if not any(plain):
        return Likeness(list(range(len(texts))), [])
    vectoriser = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 3), max_features=2000, dtype=np.float32
    )
    vectors = vectoriser.fit_transform(plain).toarray()
    similarity = vectors @ vectors.T
    np.fill_diagonal(similarity, -1)

    # The most typical answer comes first, which is a fair start for a marker.
    order, left = [int(similarity.sum(axis=1).argmax())], np.ones(len(texts), dtype=bool)
    while len(order) < len(texts):
        left[order[-1]] = False
        order.append(int(np.where(left, similarity[order[-1]], -2).argmax()))

    runs = {i: _runs(plain[i]) for i, text in enumerate(texts) if is_long(text)}
    # Each set is one answer and those near it. A chain of likeness would join unlike answers.
    sets: list[list[int]] = []
    listed: set[int] = set()
    for centre in order:
        if centre in runs and centre not in listed:
            others = (
                i for i in np.argsort(-similarity[centre]).tolist() if i in runs and i != centre
            )
            if near := list(_near(runs[centre], others, runs)):
                sets.append(sorted([centre, *near]))
                listed.update(sets[-1])
    return Likeness(order, sets)


def _plain(text: str) -> str:
    return " ".join(
        re.findall(r"\w+", unicodedata.normalize("NFKC", text[:_LETTERS_READ]).casefold())
    )


def _runs(text: str) -> set[int]:
    return {hash(text[start : start + 5]) for start in range(len(text) - 4)}


def _near(own: set[int], closest_first: Iterable[int], runs: dict[int, set[int]]) -> Iterator[int]:
    misses = 0
    for other in closest_first:
        if 2 * len(own & runs[other]) > NEAR_IDENTICAL * (len(own) + len(runs[other])):
            yield other
        elif (misses := misses + 1) > _MISSES_ALLOWED:
            return
