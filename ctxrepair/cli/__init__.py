"""The command line.

In: arguments. Out: text, JSON and an exit code. Start at `main`, which finds a module in `commands` and
turns any failure into one message. A command asks the API, and hands the report to a module in `output`.
"""
