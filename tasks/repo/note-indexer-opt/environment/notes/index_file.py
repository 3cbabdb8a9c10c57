"""The index on disk: a header, a line for each note, an empty line, and a line for each word."""

from .corpus import read_text
from .errors import DataError

HEADER = "notes index 1"


def write_index(path, names, postings):
    lines = [HEADER, *names, ""]
    for word in sorted(postings):
        lines.append(" ".join([word] + [f"{number}:{count}" for number, count in postings[word].items()]))
    try:
        with open(path, "w", encoding="utf-8") as file:
            file.write("\n".join(lines) + "\n")
    except OSError:
        raise DataError(f"cannot write {path}") from None


def read_index(path):
    """Returns the names of the notes and the postings."""
    header, *lines = read_text(path).removesuffix("\n").split("\n")
    if header != HEADER:
        raise DataError(f"{path} is not an index")
    try:
        gap = lines.index("")
        postings = {}
        for line in lines[gap + 1 :]:
            word, *entries = line.split(" ")
            postings[word] = dict(map(int, entry.split(":")) for entry in entries)
    except ValueError:
        raise DataError(f"{path} is damaged") from None
    return lines[:gap], postings
