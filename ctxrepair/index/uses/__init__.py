"""Who refers to a method, a type, a field or a constant, in tests too.

The index holds no tests and only the calls among the references, since all of them would take too long.
So the files that mention a name are parsed when it is asked for: `reader` reads each, a `Probe` links
what they found, and `search.find_uses` keeps those that mean the target.
"""
