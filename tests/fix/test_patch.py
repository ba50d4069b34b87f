"""A fix changes its own bytes and no others, however the file was saved."""

import codecs
import os

import pytest

from ctxrepair.errors import CtxError
from ctxrepair.fix.patch import Patch, apply

SOURCE = "def area(width, height):\n    # size\n    return width * heigth\n\n\nprint(area(1, 2))\n"
JAVA = "class L {\n\t// caf\xe9\n\tint f(int count) {\n\t\treturn cuont; // d\xe9j\xe0\n\t}\n}\n"

SAVED_AS = {
    "lf": SOURCE.encode(),
    "crlf": SOURCE.replace("\n", "\r\n").encode(),
    "mixed ends": SOURCE.replace("heigth\n", "heigth\r\n").encode(),
    "no final newline": SOURCE.partition("\n\n")[0].encode(),
    "crlf without a final newline": SOURCE.partition("\n\n")[0].replace("\n", "\r\n").encode(),
    "tabs": SOURCE.replace("    ", "\t").encode(),
    "bom": codecs.BOM_UTF8 + SOURCE.encode(),
    "multibyte": SOURCE.replace("size", "→ 日本語 \u2028 \f").replace("heigth", "heigth  # é").encode(),
    "latin-1 above": SOURCE.replace("size", "caf\xe9").encode("latin-1"),
    "latin-1 in the line": SOURCE.replace("heigth", "heigth  # caf\xe9").encode("latin-1"),
}


def check_both_ways(repo, git_apply, patch, name, old, new):
    """`git apply` and our own writer must give the same bytes."""
    git_apply(patch.diff)
    assert (repo.path / name).read_bytes() == new
    repo.write({name: old})
    apply([patch])
    assert (repo.path / name).read_bytes() == new


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_only_the_fault_changes(repo, ask, git_apply, content):
    repo.commit({"a.py": content})
    results = ask("a.py:3").results
    for each in results:
        git_apply(each.patch.diff, "--check")
    check_both_ways(repo, git_apply, results[0].patch, "a.py", content, content.replace(b"heigth", b"height"))


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-8-sig"])
def test_java_in_other_encodings(repo, ask, git_apply, encoding):
    old, new = JAVA.encode(encoding), JAVA.replace("cuont", "count").encode(encoding)
    repo.commit({"L.java": old})
    check_both_ways(repo, git_apply, ask("L.java:4").results[0].patch, "L.java", old, new)


@pytest.mark.parametrize(
    "name", ["my src/größe.py", "a b.py", 'q"uo\\te.py', "tab\there.py", "a:1.py", "-x.py"]
)
def test_odd_file_names(repo, ask, git_apply, name):
    repo.commit({name: SOURCE})
    fixed = SOURCE.replace("heigth", "height").encode()
    check_both_ways(repo, git_apply, ask(f"{name}:3").results[0].patch, name, SOURCE.encode(), fixed)


@pytest.mark.parametrize("saved_as", ["lf", "latin-1 in the line"])
def test_line_ends_that_git_converts(repo, ask, git_apply, saved_as):
    repo.git("config", "core.autocrlf", "true")
    old = SAVED_AS[saved_as].replace(b"\n", b"\r\n")
    repo.commit({"a.py": old})
    check_both_ways(
        repo, git_apply, ask("a.py:3").results[0].patch, "a.py", old, old.replace(b"heigth", b"height")
    )


@pytest.mark.parametrize("saved_as", ["crlf", "crlf without a final newline"])
def test_added_and_deleted_lines(repo, ask, git_apply, saved_as):
    old = SAVED_AS[saved_as]
    repo.commit({"a.py": old})
    file = ask("a.py:3").results[0].patch.file
    longer = Patch(file, 3, 3, ("    width += 1", file.lines[2]))
    check_both_ways(
        repo, git_apply, longer, "a.py", old, old.replace(b"    return", b"    width += 1\r\n    return")
    )
    repo.write({"a.py": old})
    check_both_ways(repo, git_apply, Patch(file, 2, 2, ()), "a.py", old, old.replace(b"    # size\r\n", b""))


def test_link_and_mode_survive(repo):
    repo.write({"a.py": SOURCE})
    (repo.path / "a.py").chmod(0o755)
    (repo.path / "link.py").symlink_to("a.py")
    repo.commit()
    assert repo.json("fix", "link.py:3", "--models", "edits", "--apply")["path"] == "a.py"
    assert (repo.path / "link.py").is_symlink()
    assert (repo.path / "a.py").read_text() == SOURCE.replace("heigth", "height")
    assert os.access(repo.path / "a.py", os.X_OK)


def test_link_that_leaves_the_repository_is_refused(repo, ask, tmp_path):
    (tmp_path / "outside.py").write_text(SOURCE)
    (repo.path / "link.py").symlink_to(tmp_path / "outside.py")
    repo.commit()
    with pytest.raises(CtxError, match="outside the repository"):
        ask("link.py:3")


def test_file_edited_since_it_was_read_is_left_alone(repo, ask):
    repo.commit({"a.py": SOURCE})
    patch = ask("a.py:3").results[0].patch
    repo.edit("a.py", "size", "my new note")
    with pytest.raises(CtxError, match="changed since it was read"):
        apply([patch])
    assert (repo.path / "a.py").read_text() == SOURCE.replace("size", "my new note")
