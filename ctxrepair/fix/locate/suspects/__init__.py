"""Which methods a failure points to. `Failure`s go in, and ranked `Suspect`s with their reasons come out.

Start at `ranking.rank_suspects`. `evidence` gathers what is known: the trace, the `failing_test`, the methods
that it `calls`, and the `recent` changes. `reach`, `talk` and `features` make numbers of that, which the
`model` weighs.
"""
