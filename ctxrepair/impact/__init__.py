"""`git ctx impact`: which methods are likely to change with a given one, and why.

In: a project and an `ImpactQuery`. Out: a `Report` of ranked methods, each with its reasons.
Start at `query.find_impact`, which goes through these in order:

    ranker      the interface of a ranker, and the choice between the two
    learned     the default ranker: `features/` describes the candidates, and `model` scores them
    athena/     the paper's ranker: cosines of vectors that are propagated over the call graph
    explainer   finds each result's `reasons`, which are values; `wording` makes them sentences
    report      what comes out; `check` answers in the same shape
"""
