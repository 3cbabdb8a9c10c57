"""Counts where each word occurs."""


def build_postings(notes):
    """Maps each word to {number of a note: how often the word occurs in it}."""
    vocabulary = {word for words in notes.values() for word in words}
    return {
        word: {number: words.count(word) for number, words in enumerate(notes.values()) if word in words}
        for word in vocabulary
    }
