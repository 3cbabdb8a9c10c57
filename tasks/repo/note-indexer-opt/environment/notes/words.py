"""What counts as a word."""


def split_words(text):
    """The runs of letters and digits in a text, in lower case."""
    words = []
    word = ""
    for character in text.lower() + " ":
        if character.isalnum():
            word += character
        elif word:
            words.append(word)
            word = ""
    return words
