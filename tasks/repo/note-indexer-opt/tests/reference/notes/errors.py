class UsageError(Exception):
    """The command line is wrong."""


class DataError(Exception):
    """A file or folder cannot be used."""
