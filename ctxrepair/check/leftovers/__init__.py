"""What a change has probably left behind, in any text file. Nothing is parsed until a result is worded.

In: a `Change`. Out: results whose scores are probabilities. Start at `query.find_leftovers`.

    reading/       the diff, the words of the project's files, and their history
    candidates     runs the generators, which follow clues from the diff to `Leftover`s:
      same_edit/     replaced text that survives, or an insertion that a twin lacks
      names/         an old name that is still mentioned, or a definition whose last use went
      members/       a list that holds a new member's siblings, but not the member
      companions     a file that usually goes with such a change
    features       those that every kind has: of the change, the two files, and their history
    model, rules   the trained forest, and what warns whatever it says; `tiny_rules` in a tiny project
    merging        one warning for neighbouring leftovers
    results        places and reasons

A row is a line's number counted from 0, in the file after the change unless it is called old.
"""
