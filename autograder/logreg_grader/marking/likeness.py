"""Which answers are alike. Letters are compared, not words, so that any language will do."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

# In UTF-8 bytes: about fifteen words of English, or eight of Korean. Short answers agree by chance.
LONG_ANSWER = 80
# The share of runs of five letters that two near-identical answers have in common.
NEAR_IDENTICAL = 0.7
_LETTERS_READ, _NEIGHBOURS_TRIED = 3000, 3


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
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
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
    pairs = [
        (i, j)
        for i in runs
        for j in np.argsort(-similarity[i])[:_NEIGHBOURS_TRIED].tolist()
        if j in runs and j != i and _overlap(runs[i], runs[j]) >= NEAR_IDENTICAL
    ]
    ends = np.array(pairs, dtype=int).reshape(-1, 2).T
    links = coo_array((np.ones(len(pairs)), tuple(ends)), shape=similarity.shape)
    _, labels = connected_components(links, directed=False)
    sets = [np.flatnonzero(labels == label).tolist() for label in np.unique(labels[ends[0]])]
    return Likeness(order, sets)


def _plain(text: str) -> str:
    return " ".join(
        re.findall(r"\w+", unicodedata.normalize("NFKC", text[:_LETTERS_READ]).casefold())
    )


def _runs(text: str) -> set[int]:
    return {hash(text[start : start + 5]) for start in range(len(text) - 4)}


def _overlap(first: set[int], second: set[int]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)
