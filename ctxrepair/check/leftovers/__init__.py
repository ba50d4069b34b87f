"""What a change has probably left behind, in any text file. Nothing is parsed until a result is worded.

In: a `Change`. Out: results whose scores are probabilities. Start at `query.find_leftovers`.

    diff          the change as blocks of removed and added lines, and the files that moved
    search        which files hold a word, and on which lines
    lines, paths  what a line or a path gives away in any language

Each generator takes clues from the diff, and follows them through the files to `Leftover`s:

    rewrites -> same_edit           replaced text that survives, or an insertion that a twin lacks
    dropped_names -> stale_names    an old name that is still mentioned
    dropped_names -> unused         a definition or import whose last use went
    new_members -> member_lists     a list that holds a new member's siblings, but not the member
    companions                      a file that usually goes with such a change

    features      what every kind shares: the change, the two files, and their history
    model, rules  the trained forest, and the plain cases that warn whatever it says
    merging       one warning for neighbouring leftovers
    mending       the edit that a leftover needs, where it is known; `repeating` for the same edit
    results       places and reasons

A row is a line's number counted from 0, in the file after the change unless it is called old.
"""
