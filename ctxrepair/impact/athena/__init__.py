"""Athena, the published ranker: each method's vector takes in those of its neighbours in the call graph.

In: an index. Out: for any method, its cosine with every other. Start at `propagation`, which has the formula
and the built-in lexical vectors. `embeddings` gets the vectors from a neural encoder instead.
"""

HOPS = 2  # the paper's too
LEXICAL = "lexical"
