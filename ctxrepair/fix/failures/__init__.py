"""Reading what a test runner, a compiler or a linter printed. Text goes in, and `Failure`s come out.

Start at `reading.read_failures`. `cleaning` takes off colours and prefixes, `sections` cuts the lines at each
failed test or diagnostic, `positions` finds the `path:line` in a line, and `paths` tells which file that is.
"""
