"""What a change plainly breaks. Start at `query.find_breakages`.

    stakes           the names that the change took away, and the methods whose parameters it changed
    versions         the project before and after, with the references to those names
    removed_names    uses of what is gone
    misfits          calls that no longer fit
    implementers     classes that lack a method, and `overrides` that have the old one
    removed_files    imports of a file that is gone
    missing_imports  new uses of a name that the file does not import

A warning is `certain` when the code was linked for certain before the change, and nothing out of sight
could stand in after it. Where something could, such as a library's base class, it is a doubt or nothing.
"""
