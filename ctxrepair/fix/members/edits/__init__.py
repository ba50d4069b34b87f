"""The built-in member of the ensemble: it makes about a thousand small edits, and ranks them.

A `Bug` goes in, and a `Ballot` of proposals with calibrated chances comes out. Start at `engine.py`, which
takes a bug through four groups in turn:

- `context/` reads the bug's lines, its file, the project and the recent commits;
- `generators/` make the candidates, each of them the whole new tokens of the bug's lines;
- `ranking/` measures them, and orders them with the trees in `model.py`;
- `filters/` drop those that cannot be right.

`render.py` and `spacing.py` then turn the tokens back into text. `sequences.py` has the small operations on
tokens that all of these share.

Every fitted number is in the model's file. The constants in this package are choices: limits that bound the
time of a query, and rough weights. The trees learn what a weight is worth, so after changing one, or any
feature, raise `learn.train.edit_cache.VERSION` and train again.
"""
