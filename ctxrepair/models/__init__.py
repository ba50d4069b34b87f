"""Neural models. A name from `models.toml` goes in, and a network on a device comes out.

Start at `catalog`, which gives a name's `spec.ModelSpec`. `download` finds its files, through `hub` if they
are on huggingface.co, and `local/` loads, runs and trains them. `defaults` picks models when none is named.
"""
