"""`eval impact` and `eval check`, and the task files and clones that every `eval` reads."""

import pytest

HEADER = "repo,commit,parent_commit,file_path,method_name\n"


def test_scores_worked_out_by_hand(repo):
    # With no propagation, the only cosines above zero are between methods that share a word.
    files = {
        "A.java": "class A { int apple(){} long pear(){} char pear(char c){} }",
        "B.java": "class B { int apple(){} byte fig(){} }",
        "src/test/T.java": "class T { int apple(){} }",
    }
    parent = repo.commit(files)
    members = ("A.java,apple", "A.java,pear", "B.java,apple")
    repo.write({"../tasks.csv": HEADER + "".join(f"me/repo,,{parent},{each}\n" for each in members)})
    repo.write({"../ranks.csv": f"parent_commit,method,rank,ap\n{parent},A.java/apple,2,0.5\n"})
    options = ["--repos", "..", "--ranker", "athena", "--hops", "0", "--compare", "../ranks.csv"]
    scores = repo.json("eval", "impact", "../tasks.csv", *options)

    # Each apple finds the other first and pear last of four; pear ties its three candidates, all last.
    apple, pear = (1 / 1 + 2 / 4) / 2, (1 / 3 + 2 / 3) / 2
    expected = {
        "tasks": 3,
        "mrr": 100 * (1 + 1 + 1 / 3) / 3,
        "map": 100 * (2 * apple + pear) / 3,
        "hit_at_10": 100,
    }
    assert scores["whole"] == pytest.approx(expected, abs=0.01)
    assert (scores["inner"]["tasks"], scores["inner"]["mrr"]) == (2, 75)
    assert (scores["outer"]["tasks"], scores["outer"]["mrr"]) == (3, pytest.approx(83.33))
    assert [each["gain"] for each in scores["comparison"]] == [50, 25, 0]


def test_a_repository_is_measured_on_its_own_history(twins):
    scores = twins.json("eval", "impact", "--commits", "5", "--ablate")
    assert scores["whole"] == {"tasks": 10, "mrr": 100, "map": 100, "hit_at_10": 100}
    assert {"no history", "athena", "no look-alike"} <= scores["ablation"].keys()
    assert sum(band["results"] for band in scores["calibration"]) == 100

    twins.edit("price.py", "* 10", "* 20")
    incomplete = twins.commit()
    report = twins.json("eval", "check", "--commits", "5")
    assert report["normal"] == {
        "commits": 5,
        "spoke": 20,
        "commits_with_hidden": 4,
        "caught": 100,
        "precision": 100,
    }
    assert report["warned"] == [incomplete]
    assert report["alone"]["normal"] == {"commits": 0, "caught": 0}  # the twins share their file


def test_task_files_as_people_save_them(twins):
    commit, parent = twins.git("rev-parse", "HEAD", "HEAD~").split()
    plain = HEADER + "".join(
        f"repo,{commit},{parent},count.py,{name}\n" for name in ("old_count", "new_count")
    )
    excel = f"My tasks\n\n{plain.replace('_commit', ' Commit').replace(',', '; ')};;;;\n".replace(
        "\n", "\r\n"
    )
    twins.write({"../plain.csv": plain, "../excel.csv": excel.encode("utf-16")})
    for measure, key in (("impact", "whole"), ("check", "normal")):
        expected = twins.json("eval", measure, "../plain.csv", "--repos", "..")
        assert 100 in expected[key].values()
        assert twins.json("eval", measure, "../excel.csv", "--repos", "..") == expected

    for content, cause in [
        ("a,b\n1,2\n", "lacks a header row or a column"),
        (plain.replace("count.py", "", 1), "bad.csv:2: file_path is empty"),
        (plain.replace("\nrepo,", "\nother,"), "no clone of other"),
        (plain.replace(parent, "f" * 40), "is not a commit"),
    ]:
        twins.write({"../bad.csv": content})
        assert cause in twins.refusal("eval", "impact", "../bad.csv", "--repos", "..")


def test_a_method_that_the_parent_lacks_counts_as_missed(twins):
    parent = twins.git("rev-parse", "HEAD")
    rows = [f"repo,,{parent},count.py,{name}\n" for name in ("old_count", "new_count", "absent")]
    twins.write({"../tasks.csv": HEADER + "".join(rows)})
    scores = twins.json("eval", "impact", "../tasks.csv", "--repos", "..")
    # Each real method finds its twin first, and never its other answer.
    assert scores["whole"] == {"tasks": 3, "mrr": 66.67, "map": 33.33, "hit_at_10": 66.67}


def test_projects_are_found_under_any_spelling_and_can_be_picked(twins):
    parent = twins.git("rev-parse", "HEAD")
    twins.git("clone", "--bare", ".", "../clones/me__one.git")
    twins.git("clone", ".", "../clones/two/two-main")
    tasks = HEADER
    for project in ("me/one", "me/two"):
        tasks += f"{project},,{parent},count.py,old_count\n{project},,{parent},count.py,new_count\n"
    twins.write({"../tasks.csv": tasks})
    command = ["eval", "impact", "../tasks.csv", "--repos", "../clones"]
    assert twins.json(*command)["whole"]["tasks"] == 4
    assert twins.json(*command, "--project", "two")["whole"]["tasks"] == 2
    assert "it has me/one, me/two" in twins.refusal(*command, "--project", "three")
