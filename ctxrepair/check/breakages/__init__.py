"""What a change plainly breaks. Start at `query.find_breakages`.

    stakes           the names that the change took away, and the methods whose parameters it changed
    duties           the classes that it asks more of, or that lost a method
    links            judges those two in the `versions` of the project before and after, through:
      removed_names  uses of what is gone, unless it has `stand_ins`
      misfits        calls that no longer fit
      overrides      methods that kept the old name or parameters of their base
      implementers   classes that lack a method, and `go_interfaces`
    removed_files    imports of a file that is gone
    missing_imports  `unbound_names` that the project shows to need an import

A warning is `certain` when the code was linked for certain before the change, and nothing out of sight
could stand in after it. Where something could, such as a library's base class, it is a doubt or nothing.
"""
