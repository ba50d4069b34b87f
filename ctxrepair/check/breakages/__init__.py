"""What a change plainly breaks. Start at `query.find_breakages`.

    stakes           the names that the change took away, and the methods whose parameters it changed
    duties           the classes that it asks more of, or that lost a method
    links            judges those two in the `versions` of the project before and after, through:
      removed_names  uses of what is gone, unless it has `stand_ins`
      hidden_names   uses of what is now private, or no longer among the `exports`
      lost_routes    imports through a dropped default export, or re-export of all that `modules` offer
      lost_bases     uses of what a class no longer inherits
      misfits        calls that no longer fit, and `constructions` of records
      overrides      methods that kept the old name or parameters of their base
      implementers   classes that lack a method, and `go_interfaces`
    removed_files    imports of a file that is gone
    missing_imports  `unbound_names` that need an import, by the `project_name`; `import_lines` places it

A warning is `certain` when the code was linked for certain before the change, and nothing out of sight
could stand in after it. Where something could, such as a library's base class, it is a doubt or nothing.
"""
