"""The one error that users see."""


class ShapedeskError(Exception):
    """Something a user can cause and mend. The message names the file, the place and what to do."""
