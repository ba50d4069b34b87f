import json

import pytest
from samples import CALLS, edit_one_twin, names, reasons_for


def check(repo, *options):
    repo.git("add", "-A")
    return repo.json("check", *options)


def test_a_leftover_copy_warns_with_no_history_and_shows_the_same_edit(bank):
    edit_one_twin(bank)
    bank.edit("src/Ledger.java", "import", "// one\n// two\nimport")
    report = check(bank)
    assert (names(report, "targets"), names(report)) == (["totalDebits"], ["totalCredits"])
    warning = report["results"][0]
    assert (warning["line"], warning["reasons"][0]) == (20, "the code you changed is still here, at line 23")
    assert warning["reason_details"][0] == {"kind": "leftover-code", "path": "src/Ledger.java", "line": 23}
    assert warning["same_edit"]["new"].strip() == "sum += entry.amount() * entry.rate() / 1000;"
    text = bank.ctx("check", "--strict", code=1).stdout
    assert "src/Ledger.java:20" in text
    assert "you changed Ledger#totalDebits()" in text


def test_a_complete_change_prints_nothing(bank):
    bank.edit("src/Ledger.java", "/ 100;", "/ 1000;")
    bank.edit("src/Ledger.java", "/ 100;", "/ 1000;")
    bank.git("add", "-A")
    done = bank.ctx("check", "--strict")
    assert done.stdout + done.stderr == ""


def test_a_guard_added_to_one_twin_warns(repo):
    twin = """
        def {0}(path, data):
            with open(path, 'w') as out:
                out.write(to_{0}(data))
            return path
    """
    repo.commit({"save.py": twin.format("json") + twin.format("yaml")})
    repo.edit("save.py", "    with", "    if data is None:\n        return None\n    with")
    (warning,) = check(repo)["results"]
    assert warning["name"] == "yaml"
    assert warning["reasons"][0].startswith("what you added is missing here")
    assert warning["same_edit"] == {"old": "", "new": "    if data is None:\n        return None"}


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (
            "rename(String name)",
            "rename(String name, int why)",
            "still calls it with the old arguments, at line 5",
        ),
        ("void rename(", "void setOwner(", "still calls it at line 5, but it is now setOwner"),
        (
            "public void rename(String name) {\n        owner = name.trim();\n    }",
            "",
            "still calls it at line 5, but it is gone",
        ),
    ],
)
def test_a_broken_caller_warns_at_any_sensitivity(bank, old, new, reason):
    bank.edit("src/Ledger.java", old, new)
    assert reasons_for(check(bank, "--sensitivity", "low"), "print") == [reason]


def test_a_reason_points_to_where_the_call_is_after_the_change(bank):
    bank.edit("src/Ledger.java", "void rename(", "void setOwner(")
    bank.edit("src/Statement.java", "public class", "// one\n// two\npublic class")
    bank.git("mv", "src/Statement.java", "src/Moved.java")
    (warning,) = check(bank)["results"]
    assert warning["reasons"] == ["still calls it at line 7, but it is now setOwner"]
    assert warning["reason_details"] == [
        {"kind": "calls-renamed", "path": "src/Moved.java", "line": 7, "names": ["setOwner"]}
    ]


def test_an_override_with_the_old_parameters_warns(bank):
    bank.commit(
        {"src/Joint.java": "package bank;\nclass Joint extends Ledger { public void rename(String n) {} }"}
    )
    bank.edit("src/Ledger.java", "rename(String name)", "rename(CharSequence name)")
    assert reasons_for(check(bank), "rename") == ["overrides it with the old parameters"]


def test_an_optional_parameter_breaks_no_caller_but_a_required_one_does(repo):
    repo.commit(CALLS)
    repo.edit("a.py", "f(x):", "f(x, y=0):")
    assert names(check(repo, "--sensitivity", "low")) == []
    repo.edit("a.py", "y=0", "y")
    assert names(check(repo, "--sensitivity", "low")) == ["g"]


def test_a_field_added_to_equals_but_not_hashcode_warns(repo):
    source = """
        class Point {
            int x;
            public boolean equals(Object o) { return o instanceof Point p && x == p.x; }
            public int hashCode() { return Objects.hash(x); }
        }
    """
    repo.commit({"Point.java": source})
    repo.edit("Point.java", "int x;", "int x, y;")
    repo.edit("Point.java", "p.x;", "p.x && y == p.y;")
    assert reasons_for(check(repo), "hashCode") == ["does not use field y"]
    repo.edit("Point.java", "hash(x)", "hash(x, y)")
    assert names(check(repo)) == []


def test_a_strong_habit_of_changing_together_warns(bank):
    for number in range(6):
        bank.edit("src/Ledger.java", '"Ledger of ', f'"Ledger of {number}')
        if number < 5:
            bank.edit("src/Entry.java", "return amount", f"return amount + {number}")
            bank.commit()
    assert reasons_for(check(bank), "amount")[0].startswith("changed together in 5 of 5 commits")
    assert names(check(bank, "--no-history")) == []


def test_comments_formatting_moves_and_local_renames_are_quiet(bank):
    bank.edit("src/Ledger.java", "sum += entry", "// scaled\n sum   +=\n entry")
    bank.git("mv", "src/Entry.java", "src/Moved.java")
    assert check(bank) == {"version": 1, "targets": [], "results": []}
    text = (bank.path / "src/Ledger.java").read_text()
    bank.write({"src/Ledger.java": text.replace("sum", "total", 3).encode()})
    report = check(bank)
    assert (names(report, "targets"), names(report)) == (["totalDebits"], [])


def test_generated_code_and_bulk_commits_are_quiet(bank):
    bank.edit("src/Ledger.java", "package", "// Code generated by bankgen. DO NOT EDIT.\npackage")
    edit_one_twin(bank)
    assert names(check(bank)) == []
    bank.git("reset", "-q", "--hard")
    bank.commit({"many.py": "".join(f"def f{n}(): return 1\n" for n in range(30))})
    bank.write({"many.py": "".join(f"def f{n}(): return 2\n" for n in range(30))})
    assert names(check(bank)) == []


@pytest.mark.parametrize(
    "operation", [("merge", "--no-ff", "--no-commit", "topic"), ("cherry-pick", "topic"), ("rebase", "topic")]
)
def test_replayed_changes_are_quiet(bank, operation):
    bank.git("switch", "-qc", "topic")
    bank.commit({"notes.txt": "theirs\n"})
    bank.git("switch", "-q", "main")
    bank.commit({"notes.txt": "ours\n"})
    assert bank.run("git", *operation).returncode == 1
    edit_one_twin(bank)
    assert names(check(bank)) == []


def test_what_unpushed_commits_changed_counts(bank):
    bank.git("update-ref", "refs/remotes/origin/main", "HEAD")
    bank.edit("src/Ledger.java", ": credits", ": this.credits")
    bank.commit()
    bank.edit("src/Ledger.java", "long sum = 0;", "long sum = 0;\n        if (owner == null) return 0;")
    assert names(check(bank)) == []
    bank.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert names(check(bank)) == ["totalCredits"]


def test_a_twin_that_is_edited_but_not_staged_is_pointed_out(bank):
    edit_one_twin(bank)
    bank.git("add", "-A")
    bank.edit("src/Ledger.java", "/ 100;", "/ 1000;")
    (warning,) = bank.json("check")["results"]
    assert warning["reasons"][0] == "edited, but not staged"
    assert [reason["kind"] for reason in warning["reason_details"]] == [
        "not-staged",
        "leftover-code",
        "look-alike",
    ]


def test_the_printed_command_dismisses_a_pair_for_good_and_for_the_team(bank, tmp_path):
    edit_one_twin(bank)
    bank.git("add", "-A")
    printed = bank.ctx("check").stdout.splitlines()[-1]
    assert bank.run("sh", "-c", printed).returncode == 0
    assert "already" in bank.ctx("dismiss", "totalCredits", "totalDebits").stdout
    assert names(check(bank)) == []
    bank.commit()
    bank.git("clone", "-q", "--bare", ".", tmp_path / "bare")
    assert names(bank.json("check", "--commit", "HEAD", cwd="../bare")) == []


def test_dismissals_of_format_1_as_people_edit_them(bank):
    edit_one_twin(bank)
    text = "version 1\r\n\r\n  bank.Ledger#totalDebits()<->bank.Ledger#totalCredits  # on purpose"
    bank.write({".ctx-dismissed": text.encode("utf-16")})
    assert names(check(bank)) == []
    bank.ctx("dismiss", "title", "rename")
    added = "\r\nbank.Ledger#rename <-> bank.Ledger#title\r\n"
    assert (bank.path / ".ctx-dismissed").read_bytes() == (text + added).encode("utf-16")
    bank.write({".ctx-dismissed": "version 2\n"})
    assert "upgrade" in bank.refusal("check")


def test_a_branch_is_judged_for_a_pull_request(bank):
    bank.git("mv", "src/Ledger.java", "src/50%,a: [b].java")
    bank.commit()
    bank.git("switch", "-qc", "topic")
    bank.edit("src/50%,a: [b].java", "/ 100", "/ 1000")
    bank.commit()
    assert names(bank.json("check", "--commit", "HEAD")) == ["totalCredits"]
    annotation = bank.ctx("check", "--since", "main", "--format", "github").stdout
    assert annotation.startswith("::warning file=src/50%25%2Ca%3A [b].java,line=18,endLine=24,title=")
    sarif = json.loads(bank.ctx("check", "--since", "main", "--format", "sarif").stdout)
    (result,) = sarif["runs"][0]["results"]
    assert (sarif["version"], result["ruleId"]) == (
        "2.1.0",
        sarif["runs"][0]["tool"]["driver"]["rules"][0]["id"],
    )
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/50%25%2Ca%3A%20%5Bb%5D.java"},
        "region": {"startLine": 13, "endLine": 13},
    }
    assert result["relatedLocations"][0]["physicalLocation"]["region"] == {"startLine": 18, "endLine": 24}
    assert "git ctx dismiss" in sarif["runs"][0]["tool"]["driver"]["rules"][0]["help"]["text"]


def test_the_sarif_alert_of_a_removed_method_sits_at_the_gap_and_braces_are_doubled(repo):
    caller = "from a import f\n\ndef g():\n    return f(1)\n"
    repo.commit({"a.py": "X = 1\nY = 2\ndef f(x):\n    return x\nZ = 3\n", "{0}.py": caller})
    repo.commit({"a.py": "X = 1\nY = 2\nZ = 3\n"})
    sarif = json.loads(repo.ctx("check", "--commit", "HEAD", "--format", "sarif").stdout)
    _of_the_import, result = sarif["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a.py"},
        "region": {"startLine": 2, "endLine": 2},
    }
    assert result["message"]["text"].endswith("See [{{0}}.py:3](1).")


def test_comments_in_over_100_files_do_not_hide_an_edit(bank):
    files = {f"lib/m{n}.py": f"def f{n}():\n    return 1\n" for n in range(110)}
    bank.commit(files)
    bank.write({name: f"# Licence\n{text}" for name, text in files.items()})
    edit_one_twin(bank)
    assert names(check(bank)) == ["totalCredits"]
    bank.write({name: text.replace("return 1", "return 2") for name, text in files.items()})
    bank.git("add", "-A")
    assert "bulk change is not checked" in bank.ctx("check").stderr


def test_following_a_rename_asks_nothing_of_a_callers_usual_companion(repo):
    def files(mark, convert="to_cents"):
        return {
            "money.py": f"def {convert}(text):\n    return round(float(text) * 100)\n",
            "reading.py": "import money\n\ndef parse(row):\n"
            f"    return money.{convert}(row.split('{mark}')[0])\n",
            "writing.py": f"def show(cells):\n    return '{mark}'.join(cells)\n",
        }

    for mark in ",;|:":
        repo.commit(files(mark))
    repo.write(files(":", "parse_amount"))
    assert repo.json("check", "--worktree")["results"] == []
    repo.edit("reading.py", "[0]", "[1]")
    assert [result["name"] for result in repo.json("check", "--worktree")["results"]] == ["show"]
