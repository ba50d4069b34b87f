"""Running a model on this machine. Text goes in; vectors, scores or new text come out.

Start at `loading.load`. Then `encoders` embeds methods, `generation` writes, `causal` scores, and `training`
fine-tunes. Only this package imports torch and transformers, and only inside functions.
"""
