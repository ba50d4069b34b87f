"""`git ctx check`, which the hook runs: the methods that a change has probably left out.

In: a project and a `CheckQuery`. Out: an `impact` report whose results are at most three warnings.
Start at `query.run_check`, which goes through these in order:

    sides       the snapshots before and after the change, and the edits between them
    suspects    untouched methods that may go with an edit, with their features. These come from `impact`,
                and from the edit itself: `token_diff`, `edit_features`, `look_alike`
    decide      scores them with the trained `model` and the fixed `rules`, and adds the `breakages`
    filters     drops what the user has dealt with, such as `dismissals`
    results     the warnings with their reasons, at their lines after the change
    anchors     for a pull request, the changed line that each warning belongs to

Up to `results`, a method is its number in the index from before the change.
"""
