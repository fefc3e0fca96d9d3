"""The one exception that is meant for users."""


class Refusal(Exception):
    """Something cannot be done. The message names the cause and the cure, in plain text."""
