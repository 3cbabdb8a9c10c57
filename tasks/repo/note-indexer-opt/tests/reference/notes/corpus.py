"""Reads a folder of notes."""

import os

from .errors import DataError
from .words import split_words


def read_notes(folder):
    """Maps the path of each .txt and .md file in the folder to its words, in order of path."""
    if not os.path.isdir(folder):
        raise DataError(f"{folder} is not a folder")
    paths = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [os.path.join(parent, name) for name in files if name.endswith((".txt", ".md"))]
    if not paths:
        raise DataError(f"{folder} holds no notes")
    return {os.path.relpath(path, folder): split_words(read_text(path)) for path in sorted(paths)}


def read_text(path):
    try:
        with open(path, encoding="utf-8") as file:
            return file.read()
    except OSError:
        raise DataError(f"cannot read {path}") from None
    except UnicodeDecodeError:
        raise DataError(f"{path} is not UTF-8 text") from None
