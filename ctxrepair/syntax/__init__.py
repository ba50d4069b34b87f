"""From bytes to methods, calls, fields and types. Nothing here knows of Git or the cache."""
