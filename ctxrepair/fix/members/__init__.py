"""The members of the ensemble. A `Bug` goes in; ballots of replacements, or scores for others', come out.

Start at `member`, the interface. `registry` opens one by name: `edits/` is built in, `seq2seq` writes fixes
with a model such as CodeT5, `chat/` asks a model on a server, and `causal` judges with one such as SmolLM2.
"""
