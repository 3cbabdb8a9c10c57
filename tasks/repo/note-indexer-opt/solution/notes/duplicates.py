"""Finds notes that say nearly the same."""

from itertools import combinations


def find_duplicates(notes, least_percent):
    """Lists (percent, first, second) for the pairs that share enough of the phrases that either has."""
    phrases = {name: set(zip(words, words[1:], words[2:])) for name, words in notes.items()}
    pairs = []
    for first, second in combinations(notes, 2):
        shared = len(phrases[first] & phrases[second])
        either = len(phrases[first]) + len(phrases[second]) - shared
        if either > 0 and (percent := 100 * shared // either) >= least_percent:
            pairs.append((percent, first, second))
    return pairs
