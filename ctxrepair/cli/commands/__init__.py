"""One module a command, each of which defines `command`.

In: parsed options. Out: an exit code. Start at `impact`, the simplest.
"""
