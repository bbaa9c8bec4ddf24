"""The one exception that is meant for users' eyes."""


class InputError(ValueError):
    """Something the user gave or asked for cannot be used.

    The message is plain text that names the cause and what to do. Pages and commands show it
    as it is, without a traceback.
    """
