"""The failures that a user is told about."""


class InputError(Exception):
    """One sentence for the user, naming the file or word, the cause and the way out."""


class Cancelled(Exception):
    """The user stopped the work."""
