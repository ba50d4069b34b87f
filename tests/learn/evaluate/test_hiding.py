from ctxrepair.check.change import Change
from ctxrepair.index.project import open_project
from ctxrepair.learn.evaluate.change_sets import MethodName
from ctxrepair.learn.evaluate.hiding import hide


def test_a_hidden_method_goes_back_and_is_alone_only_if_its_file_is_then_untouched(repo):
    repo.write(
        {"a.py": "def f():\n    return 1\n\n\ndef g():\n    return 2\n", "b.py": "def h():\n    return 3"}
    )
    repo.commit()
    repo.write(
        {
            "a.py": "def f():\n    x = 4\n    return x\n\n\ndef g():\n    return 5\n",
            "b.py": "def h():\n    return 6",
        }
    )
    repo.commit()
    project = open_project(repo.path)
    change = Change(project, project.snapshot("HEAD~"), project.snapshot("HEAD"))

    g = hide(change, MethodName("a.py", "g"))
    assert g.snapshot.read("a.py") == b"def f():\n    x = 4\n    return x\n\n\ndef g():\n    return 2\n"
    assert (g.spans, g.alone) == ([range(6, 8)], False)
    h = hide(change, MethodName("b.py", "h"))
    assert h.alone
    assert change.old.changed_paths(h.snapshot) == ["a.py"]
    assert hide(change, MethodName("b.py", "absent")) is None
