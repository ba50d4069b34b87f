"""What the trees know of a candidate.

Candidates go in, and named columns come out, with a row for each candidate. Start at `sieve.py`.

Both the sieve and the ranker read these groups, which are computed for all candidates at once:

- `place.py`: what kind of line this is, where in it the edit falls, and how large it is;
- `fluency.py`: whether the edited code reads more like the file, the project and other projects;
- `exchange.py`: which tokens come and go, by what `tokens.py` knows of each;
- `precedents.py`: how often other projects made the same edit;
- `generators/pool.py`: which generators offered the candidate, and how strongly.

Only the ranker reads these, which take one candidate at a time, or need the sieve's scores:

- `standing.py`: what the sieve thinks of the candidate, and of the edits like it;
- `coherence.py`: whether the new code agrees with the scopes, signatures and lines around it;
- `copies.py`: whether the new line, or one much like it, stands elsewhere.

A trained model finds its features by name. So a feature may be added, but never renamed or given another
meaning, and the names here are part of the models' format.
"""
