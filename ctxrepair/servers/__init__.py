"""Servers over `ctxrepair.api`. Requests come in on stdin, and answers go out on stdout.

Start at `mcp.build_server`, which serves coding agents, or at `lsp`, which serves editors.
"""
