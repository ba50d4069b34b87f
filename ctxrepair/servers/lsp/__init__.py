"""The language server: `check`'s warnings as diagnostics, code actions that mend them, and a hover.

Start at `server`, which hands each message to the `Checkout` of its file. That waits for a pause, and has the
one `worker` ask the API. `diagnostics`, `actions` and `hover` turn the answers into the protocol's values.
"""
