"""The features from which the learned ranker predicts that a method changes together with a target.

In: an index, its history and a target. Out: `Evidence`, a few hundred candidates with their features.
Start at `extractor`. It takes features from `text`, `graph`, `location` and `history`, and has `prefilter`
choose the candidates. For the reranker, `shortlist` gives the best few dozen more features, from
`relations`, `naming` and `activity`.

Trained models find their features by name, so a name and its meaning never change. In these names "rough" is
the prefilter's score.
"""
