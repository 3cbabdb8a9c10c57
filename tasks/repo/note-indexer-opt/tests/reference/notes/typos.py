"""Finds likely misspellings, with the notes themselves as the dictionary."""

from collections import Counter

SHORTEST_TYPO = 4
COMMON_COUNT = 3


def find_typos(notes):
    """Lists (note, word, correction) for each word that occurs once and is one edit from a common word.

    Of several corrections the most frequent wins, and then the first in order of code points.
    """
    counts = Counter(word for words in notes.values() for word in words)
    common = [word for word, count in counts.items() if count >= COMMON_COUNT]
    typos = []
    for name, words in notes.items():
        for word in words:
            if counts[word] == 1 and len(word) >= SHORTEST_TYPO:
                near = [other for other in common if edit_distance(word, other) == 1]
                if near:
                    typos.append((name, word, min(near, key=lambda other: (-counts[other], other))))
    return typos


def edit_distance(source, target):
    above = list(range(len(target) + 1))
    for row, letter in enumerate(source):
        cells = [row + 1]
        for column, other in enumerate(target):
            cells.append(min(above[column] + (letter != other), above[column + 1] + 1, cells[column] + 1))
        above = cells
    return above[-1]
