"""The command line. Exit status: 0 done, 1 nothing found, 2 bad usage, 3 bad data."""

import sys
import time

from .corpus import read_notes
from .duplicates import find_duplicates
from .errors import DataError, UsageError
from .index_file import read_index, write_index
from .postings import build_postings
from .typos import find_typos
from .words import split_words

USAGE = """\
usage: notes index FOLDER INDEX           write an index of the notes in FOLDER
       notes search INDEX [WORD...]       list the notes that hold every word (default: standard input)
       notes duplicates FOLDER [PERCENT]  list pairs of notes that share their phrases (default: 50)
       notes typos FOLDER                 list rare words that are one edit from a common word"""


def main(argv):
    if argv == ["--help"]:
        print(USAGE)
        return 0
    try:
        return dispatch(argv)
    except UsageError as error:
        print(f"notes: {error}\n{USAGE}", file=sys.stderr)
        return 2
    except DataError as error:
        print(f"notes: {error}", file=sys.stderr)
        return 3


def dispatch(argv):
    if not argv:
        raise UsageError("no command given")
    name, *arguments = argv
    if name not in COMMANDS:
        raise UsageError(f"unknown command {name}")
    command, fewest, most = COMMANDS[name]
    if not fewest <= len(arguments) <= most:
        raise UsageError(f"wrong number of arguments for {name}")
    return command(*arguments)


def index(folder, path):
    started = time.perf_counter()
    notes = read_notes(folder)
    postings = build_postings(notes)
    write_index(path, list(notes), postings)
    print(f"indexed {len(postings)} words in {len(notes)} notes")
    print(f"took {time.perf_counter() - started:.9f} s")
    return 0


def search(path, *query):
    words = set(split_words(" ".join(query) if query else sys.stdin.read()))
    if not words:
        raise UsageError("nothing to search for")
    names, postings = read_index(path)
    counts = [postings.get(word, {}) for word in words]
    matches = [
        (sum(count[number] for count in counts), name)
        for number, name in enumerate(names)
        if all(number in count for count in counts)
    ]
    for total, name in sorted(matches, key=lambda match: -match[0]):
        print(f"{total:4} {name}")
    return 0 if matches else 1


def duplicates(folder, percent="50"):
    if not (percent.isascii() and percent.isdigit() and int(percent) <= 100):
        raise UsageError(f"{percent} is not a percentage from 0 to 100")
    pairs = find_duplicates(read_notes(folder), int(percent))
    for shared, first, second in sorted(pairs, key=lambda pair: -pair[0]):
        print(f"{shared:3}% {first} {second}")
    return 0 if pairs else 1


def typos(folder):
    found = find_typos(read_notes(folder))
    for name, word, correction in found:
        print(f"{name}: {word} -> {correction}")
    return 0 if found else 1


# For each command: its function, and the fewest and the most arguments that it takes.
COMMANDS = {
    "index": (index, 2, 2),
    "search": (search, 1, sys.maxsize),
    "duplicates": (duplicates, 1, 2),
    "typos": (typos, 1, 1),
}
