"""The exceptions and the warning that Splitlens raises on purpose."""


class SplitlensError(ValueError):
    """Input that cannot be used. The message is one line, for the user, and names the cause."""


class SplitlensNotice(UserWarning):
    """Something the Python interface decided for the user, such as leaving out an identifier column."""


class Cancelled(Exception):
    """The user cancelled the running job."""
