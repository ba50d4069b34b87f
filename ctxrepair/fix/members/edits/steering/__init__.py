"""Letting the error and the hint steer: ranked candidates go in, and come out with more, in a new order.

Start at `steer.py`. For each symptom, `cures` writes the edits that answer it, from the modules beside it,
and `favours` tells which of the ranker's candidates fit it. `code` is the faulty lines as those see them.
"""
