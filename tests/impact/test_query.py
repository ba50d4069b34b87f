import numpy as np
from samples import BANK, edit_one_twin, names, reasons_for, symbols

from ctxrepair.impact.athena.propagation import propagated_words
from ctxrepair.impact.query import ImpactQuery, find_impact
from ctxrepair.index.project import open_project
from ctxrepair.index.targets import Target


def test_the_look_alike_comes_first_in_the_documented_shape(bank):
    report = bank.json("impact", "Ledger#totalDebits", "--top", "3")
    target = {"symbol": "bank.Ledger#totalDebits()", "name": "totalDebits", "path": "src/Ledger.java"}
    assert report["version"] == 1
    assert report["targets"] == [target | {"kind": "method", "line": 10, "end_line": 16}]
    first = report["results"][0]
    assert (first["symbol"], first["line"], first["end_line"]) == ("bank.Ledger#totalCredits()", 18, 24)
    assert first["reasons"][0].startswith("look-alike code")
    assert [each["rank"] for each in report["results"]] == [1, 2, 3]
    scores = [each["score"] for each in report["results"]]
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] < scores[0] < 1


def test_reasons_can_be_checked(bank):
    bank.commit({"src/Joint.java": "package bank;\nclass Joint extends Ledger { String title() {} }"})
    report = bank.json("impact", "Ledger#title", "--explain")
    assert "calls it at line 6" in reasons_for(report, "print")
    assert "overrides it" in reasons_for(report, "title")
    assert "shares field owner" in reasons_for(report, "rename")
    assert "both are called by Statement#print(Ledger)" in reasons_for(report, "rename")
    path = next(each["call_path"] for each in report["results"] if each["name"] == "rename")
    assert [link["line"] for link in path] == [6, 5]


def test_each_reason_comes_with_its_kind_and_its_place(bank):
    results = bank.json("impact", "Ledger#title", "--explain")["results"]
    details = {}
    for result in results:
        details |= zip(result["reasons"], result["reason_details"], strict=True)
    assert details["calls it at line 6"] == {"kind": "calls-target", "path": "src/Statement.java", "line": 6}
    assert details["shares field owner"] == {"kind": "shared-fields", "names": ["owner"]}
    assert details["both are called by Statement#print(Ledger)"] == {
        "kind": "common-caller",
        "path": "src/Statement.java",
        "line": 4,
        "names": ["Statement#print(Ledger)"],
    }


def test_a_target_may_be_a_value_instead_of_text(bank):
    target = Target("the sum", "src/Ledger.java", lines=(13, 13))
    report = find_impact(open_project(bank.path), ImpactQuery([target]))
    assert [method.name for method in report.targets] == ["totalDebits"]


def grow_together(repo, times):
    for number in range(times):
        repo.edit("src/Ledger.java", '"Ledger of ', f'"Ledger of {number}')
        repo.edit("src/Entry.java", "+ bonus", f"+ bonus + {number}")
        last = repo.commit()
    return last


def test_co_change_is_followed_through_a_rename_and_only_up_to_the_revision(bank):
    first = bank.git("rev-parse", "HEAD")
    last = grow_together(bank, 3)
    bank.git("mv", "src/Entry.java", "src/Item.java")
    bank.edit("src/Item.java", "class Entry", "class Item")
    bank.commit()

    def rate(*options):
        results = bank.json("impact", "Ledger#title", "--explain", *options)["results"]
        return next(each for each in results if each["symbol"].endswith("#rate(int)"))

    assert (
        rate()["reasons"][0] == f"changed together in 3 of 3 commits (overloads included), last in {last[:7]}"
    )
    result = rate()
    assert result["commits"][0] == last
    assert result["reason_details"][0] == {
        "kind": "changed-together",
        "count": 3,
        "total": 3,
        "includes_overloads": True,
        "commit": last,
    }
    assert result["score"] > 2 * rate("--no-history")["score"]
    assert "commits" not in rate("--no-history")
    assert "commits" not in rate("--rev", first)


def test_a_repository_without_history_says_so_once(bank):
    assert bank.ctx("impact", "src/Ledger.java").stderr.count("no history") == 1
    assert bank.ctx("impact", "src/Ledger.java", "--no-history").stderr == ""


def test_the_targets_can_be_the_working_staged_or_branch_change(bank):
    bank.git("switch", "-qc", "topic")
    bank.edit("src/Entry.java", "100 + bonus", "200 + bonus")
    bank.commit()
    edit_one_twin(bank)
    bank.git("add", ".")
    bank.write({"new.py": "def untracked(): pass\n"})
    bank.edit("src/Statement.java", "        return", "        // only a comment\n        return")
    assert names(bank.json("impact", "--staged"), "targets") == ["totalDebits"]
    assert names(bank.json("impact"), "targets") == ["untracked", "totalDebits"]
    assert names(bank.json("impact", "--since", "main"), "targets") == ["untracked", "rate", "totalDebits"]
    assert names(bank.json("impact", "--rev", "HEAD"), "targets") == ["rate"]


def test_python_changes_count_decorators_and_indentation_but_not_formatting(repo):
    source = "def f(x):\n    for y in x:\n        a(y)\n        b('y')\n\n@f\ndef g():\n    pass\n"
    repo.commit({"a.py": source})
    for edited, changed in [
        (source.replace("@f", "@other"), ["g"]),
        (source.replace("        b", "    b"), ["f"]),
        (source.replace("'y')\n", "'y')\n\n    # more\n\n    c()\n"), ["f"]),
        (source.replace("'y'", '\n  "y",\n').replace("    pass", '    """Doc."""\n    pass'), []),
        (source.replace("    ", "\t"), []),
    ]:
        repo.write({"a.py": edited.encode()})
        assert names(repo.json("impact"), "targets") == changed


def test_nothing_changed_is_explained(bank):
    done = bank.ctx("impact")
    assert (done.stdout, "no method was edited" in done.stderr) == ("", True)


def test_several_targets_merge_and_each_result_names_its_own(bank):
    report = bank.json("impact", "Ledger#totalDebits", "Ledger#title", "--top", "0")
    pulled_by = {each["name"]: each["target"] for each in report["results"]}
    assert pulled_by["totalCredits"] == "bank.Ledger#totalDebits()"
    assert pulled_by["print"] == "bank.Ledger#title()"
    assert not set(symbols(report)) & set(symbols(report, "targets"))


def test_scope_keeps_the_targets_file_or_the_others(bank):
    def paths(scope):
        return {each["path"] for each in bank.json("impact", "title", "--scope", scope)["results"]}

    assert paths("file") == {"src/Ledger.java"}
    assert paths("other") == {"src/Entry.java", "src/Statement.java"}


def test_generated_vendored_and_excluded_code_is_left_out(bank):
    one = "def {}(): pass\n".format
    made = "# Generated by protoc. DO NOT EDIT!\n" + one("made")
    bank.commit({"made.py": made, "vendor/lib.py": one("borrowed"), "old/legacy.py": one("legacy")})
    bank.git("config", "ctx.exclude", "old/")
    extras = {"made", "borrowed", "legacy"}
    assert not extras & set(names(bank.json("impact", "title", "--top", "0")))
    assert names(bank.json("impact", "made", "borrowed"), "targets") == ["made", "borrowed"]
    bank.git("config", "ctx.include", "generated, vendored")
    assert extras & set(names(bank.json("impact", "title", "--top", "0"))) == {"made", "borrowed"}


def test_formats_for_editors_and_pictures(bank):
    line = bank.ctx("impact", "totalDebits", "--format", "quickfix").stdout.splitlines()[0]
    assert line.startswith("src/Ledger.java:18:1: Ledger#totalCredits() may need to change with")
    picture = bank.ctx("impact", "totalDebits", "--format", "mermaid").stdout.splitlines()
    assert picture[:2] == ["graph LR", '  t1[["Ledger#35;totalDebits#40;#41;"]]']
    assert picture[2].startswith('  t1 -->|"look-alike code')


def test_athena_equals_the_papers_formula_in_dense_matrices(repo):
    repo.commit(BANK)
    project = open_project(repo.path)
    index = project.index(project.snapshot())
    size, words = len(index), index.bags["words"]

    vectors = np.zeros((size, words.terms.max() + 1))
    vectors[np.repeat(np.arange(size), words.sizes), words.terms] = words.weights()
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    calls = np.zeros((size, size))
    calls[index.graph.caller, index.graph.callee] = 1
    calls[index.graph.callee, index.graph.caller] = 1
    others = 1 - np.eye(size)
    members = (index.scope[:, None] == index.scope) * others
    two_hops = (calls @ calls > 0) * (1 - calls) * others

    def normalised(links):
        root = np.sqrt(np.maximum(links.sum(axis=1), 1))
        return links / root / root[:, None]

    propagated = (np.eye(size) + 0.5 * normalised(calls + members) + 0.5 * normalised(two_hops)) @ vectors
    propagated /= np.linalg.norm(propagated, axis=1, keepdims=True)
    ours = propagated_words(index, project.cache)
    assert two_hops.any()
    np.testing.assert_allclose(
        [ours.cosines(each) for each in range(size)], propagated @ propagated.T, atol=1e-5
    )

    best = repo.json("impact", "totalDebits", "--ranker", "athena", "--encoder", "lexical")["results"][0]
    expected = propagated[index.named("totalDebits")[0]] @ propagated[index.named("totalCredits")[0]]
    assert (best["name"], best["score"]) == ("totalCredits", round(expected, 4))
