"""Counts where each word occurs."""

from collections import Counter, defaultdict


def build_postings(notes):
    """Maps each word to {number of a note: how often the word occurs in it}."""
    postings = defaultdict(dict)
    for number, words in enumerate(notes.values()):
        for word, count in Counter(words).items():
            postings[word][number] = count
    return postings
