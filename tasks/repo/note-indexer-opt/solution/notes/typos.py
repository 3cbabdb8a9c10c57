"""Finds likely misspellings, with the notes themselves as the dictionary."""

from collections import Counter, defaultdict

SHORTEST_TYPO = 4
COMMON_COUNT = 3


def find_typos(notes):
    """Lists (note, word, correction) for each word that occurs once and is one edit from a common word.

    Of several corrections the most frequent wins, and then the first in order of code points.
    """
    counts = Counter(word for words in notes.values() for word in words)
    common_by_pattern = defaultdict(list)
    for word, count in counts.items():
        if count >= COMMON_COUNT:
            for pattern in patterns_of(word):
                common_by_pattern[pattern].append(word)

    typos = []
    for name, words in notes.items():
        for word in words:
            if counts[word] == 1 and len(word) >= SHORTEST_TYPO:
                near = [other for pattern in patterns_of(word) for other in common_by_pattern.get(pattern, ())]
                if near:
                    typos.append((name, word, min(near, key=lambda other: (-counts[other], other))))
    return typos


def patterns_of(word):
    """The word with a wildcard over or between its letters. Two words share one if they are one edit apart."""
    over = [f"{word[:at]}*{word[at + 1 :]}" for at in range(len(word))]
    between = [f"{word[:at]}*{word[at:]}" for at in range(len(word) + 1)]
    return over + between
