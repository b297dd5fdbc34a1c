"""The one error that users see."""


class ShapedeskError(Exception):
    """Something a user can cause and mend. The message names the file, the place and what to do."""


class WrongCall(ShapedeskError):
    """A name or a value that does not exist, which the command line answers with exit status 2."""
