"""The failures that a user can cure. Anything else is a bug."""


class CtxError(Exception):
    """Bad usage or input. The message names the cause and says what to do."""


class ModelUnavailable(CtxError):
    """A model cannot be had. Callers that can answer without it say so and go on."""
