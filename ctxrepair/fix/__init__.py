"""Suggesting fixes. A place or a failing command goes in, and a `FixReport` of ranked patches comes out.

Start at `query.suggest`, which takes these steps in order:

1. `locate/` turns what the user gave into places. For that, `failures/` reads what a tool printed.
2. `search` asks the `ensemble` about each place. Its `members/` propose replacements, `merging` makes one
   list of those that parse (`validity`) by the `evidence` for each, and `judging` lets language models
   reorder the best. `imports/` adds what a patch needs.
3. With a test command, `testing/` keeps the suggestions with which it passes. A chat model gets a
   `second_try`.

Only `applying` writes to the user's files. It also looks for the same bug elsewhere, with `twins`.
"""
