"""What an import means in this project.

`layout` reads the build manifests, and gives each file a `Placement`: the names under which others import
it, and where its own imports lead. `forwards` then follows re-exports through the tables of all files.
"""
