"""`git ctx check`, which the hook runs: what a change has broken, and what it has probably left out.

In: a project and a `CheckQuery`. Out: a `CheckReport`, whose results are the warnings.
Start at `query.run_check`, which goes through these in order:

    sides       the snapshots before and after the change
    change      their files, diffed and parsed once for all that follows
    sources     the candidates, each a `Result` in the files after the change. They come from
                  breakages/   what is plainly broken, and so `certain`
                  leftovers/   text, names, lists and files that were probably left behind
                  methods      untouched methods that go with an edited one: `suspects` finds them, `decide`
                               scores them with the `model`, the `rules` and `partners`; `results` explains
                               them, with the `same_edit` where that fits
    filters     drops what the user has dealt with, such as `dismissals`
    choosing    the hook's few warnings, or the likeliest for a review
    patches     each warning's edits as a diff, which `applying` writes to the working tree
    unstaged    marks what is mended in the working tree only

`changed` lists the report's targets, and `identities` names places for dismissals.
For a pull request, `anchors` finds the changed line that a warning belongs to, and `summary` sums it up.
"""
