"""The imports that a patch needs, as further edits of its file.

Start at `adding.Importer`. `standard` lists the standard libraries' names, `borrowed` finds how the project's
other files import a name, and `statements` writes an import and finds its place.
"""
