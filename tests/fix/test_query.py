"""`git ctx fix` as a user runs it."""

import os
import pty
import subprocess
import sys

import pytest

from ctxrepair.errors import CtxError

AREA = "def area(width, height):\n    return width * heigth\n"
FIXED = AREA.replace("heigth", "height")
EDITS = ("--models", "edits")
PYTHON = f"{sys.executable} -S"

SHAPES = """
    class Shapes:
        def first(self, items, index):
            if index <= len(items):
                return items[index]
            return None

        def second(self, items, position):
            if position <= len(items):
                return items[position].name
            return None

        def third(self, items, index):
            if index < len(items):
                return items[index].size
            return None
"""


def in_terminal(repo, keys, *args):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    command = ["git", "ctx", "fix", *args, *EDITS]
    with subprocess.Popen(command, cwd=repo.path, env=environment, stdin=theirs, stdout=theirs) as process:
        os.write(ours, keys)
    os.set_blocking(ours, False)
    screen = b""
    with pytest.raises(BlockingIOError):
        while True:
            screen += os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 0
    return screen.decode()


def test_json_from_a_subfolder_and_nothing_is_written(repo, git_apply):
    repo.commit({"src/a.py": AREA})
    report = repo.json("fix", "a.py:2", *EDITS, cwd="src")
    assert [report[key] for key in ("version", "path", "line", "end_line")] == [1, "src/a.py", 2, 2]
    assert report["models"] == [{"name": "edits", "used": True}]
    assert [each["rank"] for each in report["results"]] == [1, 2, 3, 4, 5]
    best = report["results"][0]
    assert best["replacement"] == "    return width * height\n"
    assert (best["sources"], best["description"]) == (["edits"], "replaces `heigth` with `height`")
    assert repo.git("status", "--porcelain") == ""
    git_apply(best["patch"])
    assert (repo.path / "src/a.py").read_text() == FIXED


def test_apply_by_number(repo, ask):
    repo.commit({"a.py": AREA})
    second = ask("a.py:2").results[1].patch.content
    assert "applied suggestion 2 to a.py:2" in repo.ctx("fix", "a.py:2", *EDITS, "--apply", "2").stderr
    assert (repo.path / "a.py").read_bytes() == second


def test_apply_before_the_place_and_patch_format(repo):
    repo.commit({"a.py": AREA})
    patch = repo.ctx("fix", "--apply", "a.py:2", *EDITS, "--format", "patch").stdout
    assert (repo.path / "a.py").read_text() == FIXED
    repo.git("apply", "--reverse", stdin=patch)
    assert (repo.path / "a.py").read_text() == AREA


def test_picking_in_a_terminal_highlights_the_changed_token(repo):
    repo.commit({"a.py": AREA})
    screen = in_terminal(repo, b"1\n", "a.py:2", "-i")
    assert "\x1b[7mheight\x1b[0m" in screen
    assert (repo.path / "a.py").read_text() == FIXED


def test_escape_codes_are_shown_as_text(repo):
    repo.commit({"\x1b[2J.py": AREA.replace("heigth", "heigth  # \x1b[31m [bold]")})
    shown = repo.ctx("fix", "\x1b[2J.py:2", *EDITS).stdout
    assert "\x1b" not in shown
    assert "\\x1b[2J.py:2" in shown
    assert "# \\x1b[31m [bold]" in shown


def test_long_shots_are_called_that(repo, ask):
    repo.commit({"a.py": "def f(a, b, c, d):\n    g(a)\n    h(b, c, d)\n    k(a)\n" + AREA})
    assert "long shots" in repo.ctx("fix", "a.py:3", "--insert", *EDITS).stdout
    assert not ask("a.py:6").long_shots


def test_a_revision_of_a_bare_repository(repo):
    first = repo.commit({"a.py": AREA})
    repo.commit({"a.py": "def gone():\n    pass\n"})
    repo.git("clone", "-q", "--bare", ".", "bare.git")
    report = repo.json("fix", "a.py:2", "--rev", first, *EDITS, cwd="bare.git")
    assert report["results"][0]["replacement"] == "    return width * height\n"


def test_a_method_is_searched_for_its_faulty_line(repo, ask):
    body = "    '''The price.'''\n    total = price * count\n    tax = total * rate\n    return totl + tax\n"
    repo.commit({"a.py": f"def bill(price, count, rate):\n{body}"})
    report = ask("a.bill")
    assert (report.line, report.results[0].patch.text) == (5, "    return total + tax\n")


def test_the_same_bug_elsewhere_is_offered_and_then_fixed(repo, ask):
    repo.commit({"a.py": SHAPES})
    texts = [each.patch.text.strip() for each in ask("a.py:3").results]
    rank = texts.index("if index < len(items):") + 1
    report = repo.json("fix", "a.py:3", *EDITS, "--apply", rank)
    assert [(each["line"], each["replacement"].strip()) for each in report["elsewhere"]] == [
        (8, "if position < len(items):")
    ]
    assert (repo.path / "a.py").read_text().count("<=") == 1

    repo.git("restore", "a.py")
    in_terminal(repo, b"%d\ny\n" % rank, "a.py:3", "-i")
    assert "<=" not in (repo.path / "a.py").read_text()

    repo.git("restore", "a.py")
    repo.ctx("fix", "a.py:3", *EDITS, "--apply", rank, "--everywhere")
    assert "<=" not in (repo.path / "a.py").read_text()


def test_tests_pick_a_fix_from_beyond_the_first_five(repo, ask):
    repo.commit({"a.py": "def f(x, y):\n    return x + y\n"})
    wanted = ask("a.py:2", top=9).results[8].patch
    (repo.path.parent / "wanted.py").write_bytes(wanted.content)
    report = repo.json(
        "fix", "a.py:2", *EDITS, "--test", "cmp -s a.py " + str(repo.path.parent / "wanted.py")
    )
    assert [(each["replacement"], each["passes_tests"]) for each in report["results"]] == [
        (wanted.text, True)
    ]
    assert repo.git("status", "--porcelain") == ""


def test_the_stack_trace_gives_the_place(repo):
    repo.commit({"a.py": AREA, "test_a.py": "from a import area\nassert area(2, 3) == 6\n"})
    shown = repo.ctx("fix", *EDITS, "--test", f"{PYTHON} test_a.py", "--top", "1", "--apply").stdout
    assert "passes tests" in shown
    assert (repo.path / "a.py").read_text() == FIXED


def test_the_uncommitted_change_gives_the_place(repo, ask):
    repo.commit({"a.py": FIXED, "test_a.py": "from a import area\nassert area(5, 7) == 35\n"})
    repo.edit("a.py", "*", "+")
    assert ask(None, test=f"{PYTHON} test_a.py", top=1).results[0].patch.content == FIXED.encode()


def test_exit_code_when_nothing_passes(repo):
    repo.commit({"a.py": AREA})
    done = repo.ctx("fix", "a.py:2", *EDITS, "--test", "false", "--budget", "2", "--apply", code=1)
    assert "The tests fail with each" in done.stdout
    assert (repo.path / "a.py").read_text() == AREA


@pytest.mark.parametrize(
    ("place", "options", "message"),
    [
        ("a.py:3", {}, "has 2 lines"),
        ("a.py:0", {}, "from 1 to 2"),
        ("a.py:2-1", {}, "backwards"),
        ("b.py:1", {}, "no file b.py"),
        ("notes.txt:1", {}, "not in a supported language"),
        ("binary.py:1", {}, "is binary"),
        ("aria", {}, "area"),
        (None, {}, "name the faulty place"),
        (None, {"test": "false"}, "names no production code"),
        ("a.py:2", {"test": "false", "rev": "HEAD"}, "cannot go with --rev"),
        ("a.py:2", {"models": ["nonesuch"]}, "nonesuch"),
    ],
)
def test_bad_places_and_options(repo, ask, place, options, message):
    repo.commit({"a.py": AREA, "notes.txt": "x\n", "binary.py": bytes(range(32)) * 4})
    with pytest.raises(CtxError, match=message):
        ask(place, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--apply", "0"], "from 1"),
        (["--apply", "99999"], "no suggestion 99999"),
        (["--apply", "--rev", "HEAD"], "--rev only reads"),
        (["-i"], "in a terminal"),
    ],
)
def test_refused_ways_to_apply(repo, options, message):
    repo.commit({"a.py": AREA})
    assert message in repo.refusal("fix", "a.py:2", *EDITS, *options)
    assert (repo.path / "a.py").read_text() == AREA
