"""The failures that a user can cure. Anything else is a bug."""

from collections.abc import Iterable


class CtxError(Exception):
    """Bad usage or input. The message names the cause and says what to do.

    `details` are further lines, such as choices or a command's output. They are kept apart from the message
    so that a line break inside a user's text can never pass for one of ours.
    """

    def __init__(self, message: object = "", *more: object, details: Iterable[str] = ()) -> None:
        super().__init__(message, *more)
        self.details = tuple(details)

    @property
    def lines(self) -> list[str]:
        return [super().__str__(), *(f"  {detail}" for detail in self.details)]

    def __str__(self) -> str:
        return "\n".join(self.lines)


class ModelUnavailable(CtxError):
    """A model cannot be had. Callers that can answer without it say so and go on."""
