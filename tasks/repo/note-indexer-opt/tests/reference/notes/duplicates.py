"""Finds notes that say nearly the same."""

from itertools import combinations

PHRASE_WORDS = 3


def find_duplicates(notes, least_percent):
    """Lists (percent, first, second) for the pairs that share enough of the phrases that either has."""
    phrases = {name: phrases_of(words) for name, words in notes.items()}
    pairs = []
    for first, second in combinations(notes, 2):
        shared = [phrase for phrase in phrases[first] if phrase in phrases[second]]
        either = len(phrases[first]) + len(phrases[second]) - len(shared)
        if either == 0:
            continue
        percent = 100 * len(shared) // either
        if percent >= least_percent:
            pairs.append((percent, first, second))
    return pairs


def phrases_of(words):
    phrases = []
    for start in range(len(words) - PHRASE_WORDS + 1):
        phrase = words[start : start + PHRASE_WORDS]
        if phrase not in phrases:
            phrases.append(phrase)
    return phrases
