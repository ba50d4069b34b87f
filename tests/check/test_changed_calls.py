from ctxrepair.check.change import Change
from ctxrepair.check.changed_calls import ChangedCalls
from ctxrepair.check.token_diff import TokenDiff
from ctxrepair.index.project import open_project


def test_what_an_edit_did_to_each_call(repo):
    callees = "def grown(a): pass\ndef gone(): pass\ndef fresh(a): pass\ndef kept(a): pass\n"
    repo.write(
        {"lib.py": callees, "app.py": "def run():\n    kept(0)\n    grown([1, 2])\n    return gone()\n"}
    )
    repo.commit()
    repo.write({"app.py": "def run():\n    kept(0)\n    grown([1, 2], 3)\n    return fresh(4,)\n"})
    repo.commit()
    project = open_project(repo.path)
    change = Change(project, project.snapshot("HEAD~"), project.snapshot("HEAD"))
    (edit,) = change.method_edits
    calls = ChangedCalls(TokenDiff(edit.old, edit.new))

    def found(name):
        features = calls.features(change.old_index, change.old_index.named(name)[0])
        return {feature for feature, value in features.items() if value} - {"call_edited"}

    assert found("grown") == {"call_recounted", "call_fitted", "call_unfit"}
    assert found("gone") == {"call_dropped", "call_fitted"}
    assert found("fresh") == {"call_added"}
    assert found("kept") == set()
