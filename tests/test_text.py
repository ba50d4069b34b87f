"""Source as people save it, and source past the limits."""

import os
import random
import textwrap

import pytest
from samples import LEDGER, names

from ctxrepair.repo.blobs import MAX_FILE_BYTES
from ctxrepair.syntax import limits, parse
from ctxrepair.syntax.languages import language_named
from ctxrepair.text import Unreadable, decode

TEXT = textwrap.dedent(LEDGER).lstrip().replace("package bank;", "package bank; // café")
FORMS = {
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "mixed line ends": TEXT.replace(";\n", ";\r\n").encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "latin-1": TEXT.encode("latin-1"),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "shift-jis": TEXT.replace("café", "日本語").encode("shift-jis"),
    "tabs": TEXT.replace("    ", "\t").encode(),
    "no final newline": TEXT.rstrip().encode(),
    "odd characters": TEXT.replace("café", "→ \x0c \x0b \x85 \u2028 🙂 \x1b[0m").encode(),
}


def test_every_way_of_saving_gives_the_same_answer_and_is_no_change(repo):
    repo.commit({"Ledger.java": TEXT.encode()})
    expected = repo.json("impact", "Ledger.java:12")
    for form, content in FORMS.items():
        repo.write({"Ledger.java": content})
        assert repo.json("impact", "Ledger.java:12") == expected, form
        assert repo.json("impact")["targets"] == [], form


def test_a_lone_carriage_return_ends_a_comment_but_not_a_line(repo):
    repo.commit({"a.py": b"# note\rdef f():\r    pass\r\ndef g():\n    f()\n"})
    report = repo.json("impact", "f")
    assert (report["targets"][0]["line"], report["results"][0]["reasons"][0]) == (1, "calls it at line 3")


def test_names_after_and_with_multibyte_characters(repo):
    source = "# -*- coding: {} -*-\n# → 日本語\ndef total(x):\n    return 合計(x)\ndef 合計(x):\n    pass\n"
    for encoding in ("utf-8", "euc-jp"):
        repo.commit({"mb.py": source.format(encoding).encode(encoding)})
        assert names(repo.json("impact", "total")) == ["合計"]


@pytest.mark.parametrize(
    "name", ["my src/größe.py", "-a:1#b*.py", "\x1b[31m[red]\n\t.py", os.fsdecode(b"caf\xe9.py")]
)
def test_any_file_name_is_indexed_and_shown_as_text(repo, name):
    repo.commit({name: 'def f():\n    return "\x1b[2J"\ndef g():\n    return f() + "\x1b[2J"\n'})
    report = repo.json("impact", f"./{name}:1")
    assert [each["path"] for each in report["results"]] == [name]
    assert names(
        repo.json("impact", f"{report['results'][0]['symbol']}".replace("-a", "./-a")), "targets"
    ) == ["g"]
    for output_format in ("text", "quickfix", "mermaid"):
        shown = repo.ctx(
            "impact", "f", "--explain", "--format", output_format, env={"PYTHONIOENCODING": "ascii"}
        )
        assert "".join(shown.stdout.split()).isprintable()


def test_a_link_is_indexed_once_and_may_not_leave_the_repository(repo, tmp_path):
    (tmp_path / "outside.py").write_text("def secret(): pass\n")
    (repo.path / "link.py").symlink_to("a.py")
    (repo.path / "leak.py").symlink_to(tmp_path / "outside.py")
    repo.commit({"a.py": "def f(): pass\ndef g(): pass\n"})
    (repo.path / "untracked.py").symlink_to("a.py")
    os.mkfifo(repo.path / "pipe.py")
    assert names(repo.json("impact", "link.py:1", "--top", "0")) == ["g"]
    assert "outside the repository" in repo.refusal("impact", "leak.py:1")


def test_long_and_deep_expressions_are_indexed(repo):
    joined = " + ".join(f'"s{n}"' for n in range(5000))
    chained = "this" + ".next()" * 3000
    repo.commit(
        {"A.java": f"class A {{ String big() {{ return {joined}; }} A next() {{ return {chained}; }} }}"}
    )
    assert names(repo.json("impact", "big")) == ["next"]


def test_files_past_the_limits_are_skipped_by_name(bank):
    nested = "class A { " * 150 + "void f() {}" + " }" * 150
    bank.commit({"Nested.java": nested, "huge.py": b"x = 1\n" * (MAX_FILE_BYTES // 6 + 1)})
    bank.commit({"deep.py": "x = " + "[" * 6000, "dense.py": "x = [" + "1," * 500_000 + "]"})
    bank.write({"untracked.py": b"#" * (MAX_FILE_BYTES + 1)})
    for _ in ("cold", "warm"):
        done = bank.ctx("impact", "totalDebits")
        assert "totalCredits" in done.stdout
        skipped = {line.split()[3].rstrip(",") for line in done.stderr.splitlines() if "skipped" in line}
        assert skipped == {"Nested.java", "huge.py", "deep.py", "dense.py", "untracked.py"}
    assert "is over 4 MiB" in bank.refusal("impact", "huge.py:1")


def test_a_parse_that_runs_out_of_time_is_given_up(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", -1)
    with pytest.raises(Unreadable, match="to parse"):
        parse.parse(language_named("python"), "x = 1\n" * 10_000)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("größe = 'año €'\n", "cp1252"),
        ("é", "latin-1"),
        ("x = '\x81'\n", "latin-1"),
        ("# coding: koi8-r\ns = 'привет'\n", "koi8-r"),
        ("# coding: latin-1\ns = 'привет'\n", "utf-8"),
        ("# coding: utf-8\ns = 'café €'\n", "cp1252"),
        ("open(f, encoding='latin-1')  # é\n", "utf-8"),
        ("\ufeffs = 'é'\n", "utf-16-be"),
        ("\ufeffs = 'é'\n", "utf-32-le"),
    ],
)
def test_text_is_read_as_it_was_written(text, encoding):
    assert decode(text.encode(encoding)).text == text.removeprefix("\ufeff")


def test_any_bytes_that_pass_for_text_are_saved_unchanged():
    chance = random.Random(0)
    for _ in range(300):
        start = chance.choice([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"# coding: cp932\n", b"# coding: rot13\n"])
        content = start + bytes(chance.choices(range(1, 256), k=chance.randrange(12)))
        source = decode(content)
        assert source.encode(source.text) == content
