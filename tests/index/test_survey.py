"""Which files are source, and whose."""

import pytest

from ctxrepair.api import Workspace
from ctxrepair.feedback import quiet
from ctxrepair.index.project import open_project, report_skipped
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.shebang import script_language

CODE = "def f():\n    return 1\n"


def indexed(project, snapshot):
    index = project.index(snapshot)
    return {index.path_of(method) for method in range(len(index)) if index.shown[method]}


@pytest.mark.parametrize(
    ("first_line", "language"),
    [
        (b"#!/usr/bin/python3.12 -u\r\n", "python"),
        (b"#! /usr/bin/env -S uv run --script", "python"),
        ("#!/usr/bin/env pypy3\n".encode("utf-16"), "python"),
        (b"\xef\xbb\xbf#!/usr/bin/env NODE_ENV=test node", "javascript"),
        (b"#!/usr/bin/env -S deno run --allow-net", "typescript"),
        (b"#!/usr/bin/env -S npx ts-node@10.9", "typescript"),
        (b"#!/bin/sh -c python", ""),
        (b"#!/usr/bin/env ruby\n# python", ""),
        (b"python", ""),
    ],
)
def test_shebangs(first_line, language):
    assert script_language(first_line) == language


def test_scripts_are_source_and_are_read_once_to_tell(repo, monkeypatch):
    script = f"#!/usr/bin/env python3\n{CODE}"
    repo.commit({"bin/run": script, "bin/setup": "#!/bin/sh\n", "LICENSE": CODE})
    repo.write({"bin/new": f"{script}\n", "notes": CODE})
    project = open_project(repo.path)
    assert set(project.snapshot().blobs) == {"bin/run", "bin/setup", "LICENSE", "bin/new"}
    assert indexed(project, project.snapshot()) == {"bin/run", "bin/new"}
    with monkeypatch.context() as patch:
        patch.delattr(Snapshot, "read_many")
        assert open_project(repo.path).snapshot("HEAD").languages == {"bin/run": "python"}

    (repo.path / "bin/new").unlink()
    repo.edit("bin/run", "1", "2")
    assert [target.symbol for target in Workspace(repo.path).impact(encoder="lexical").targets] == [
        "bin.run.f"
    ]


def test_every_file_has_a_role(repo):
    roles = {
        "README.md": None,
        "package.json": None,
        "package-lock.json": "generated",
        "Cargo.lock": "generated",
        "web/app.min.css": "generated",
        "web/app.bundle.js": "generated",
        "src/test/resources/a.xml": "tests",
        "third_party/x/README": "vendored",
        "old/notes.txt": "excluded",
    }
    repo.commit(dict.fromkeys(roles, "x"))
    repo.git("config", "ctx.exclude", "old")
    project = open_project(repo.path)
    snapshot = project.snapshot()
    assert {path: project.role(snapshot, path) for path in snapshot.blobs} == roles


def test_linguist_attributes_are_those_of_the_snapshot(repo):
    rules = """
        ext/** linguist-vendored
        vendor/** -linguist-vendored
        made.py linguist-generated=true
        kept.py linguist-generated=false
        *.rules linguist-language=Python
        *.ts linguist-language=XML
        *.py linguist-language=Java
    """
    files = dict.fromkeys(("ext/a.py", "vendor/b.py", "made.py", "sub/c.rules", "sub/d.py"), CODE)
    files |= {"kept.py": f"# DO NOT EDIT\n{CODE}", "de.ts": "function f() {}"}
    before = repo.commit(files)
    repo.commit({".gitattributes": rules, "sub/.gitattributes": "d.py linguist-generated\n"})
    repo.git("clone", "-q", "--bare", ".", "../bare")
    labelled = {"vendor/b.py", "kept.py", "sub/c.rules"}

    project, bare = open_project(repo.path), open_project(repo.path / "../bare")
    assert indexed(project, project.snapshot()) == labelled
    assert indexed(project, project.staged()) == labelled
    assert indexed(project, project.snapshot(before)) == {"ext/a.py", "made.py", "sub/d.py", "de.ts"}
    assert indexed(bare, bare.snapshot("HEAD")) == labelled


def test_a_package_called_vendor_is_the_projects_own_if_it_knows_the_project(repo):
    own = {
        "shop/vendor/account.py": "from shop.fees import fee\n",
        "vendor/__init__.py": "",
        "vendor/views.py": "from shop import fees\n",
        "src/vendor/service.ts": 'import { fee } from "../fees";\n',
        "internal/vendor/account.go": "package vendor\n",
        "Shop/Vendor/Account.cs": "namespace Shop.Vendor;\n",
        "app/market/vendor/Account.java": "package market.vendor;\n",
    }
    copied = {
        "shop/vendor/third_party/x.py": "",
        "tool/vendor/six.py": "import types\nfrom tool.vendor import other\n",
        "web/vendor/lib/a.js": 'require("../b");\n',
        "api/vendor/example.com/x/x.go": "package x\n",
    }
    repo.commit(own | copied | {"shop/__init__.py": ""})
    project = open_project(repo.path)
    snapshot = project.snapshot()
    assert {path for path in snapshot.blobs if project.role(snapshot, path) == "vendored"} == set(copied)


def test_data_costs_one_notice_at_most(repo):
    binary = bytes(range(256))
    files = {f"video/part{number}.ts": binary for number in range(20)}
    repo.commit(files | {"a.py": CODE, "model.bin": binary, "weights": binary, "rows.csv": b"1,2\n" * 2**21})
    repo.edit("rows.csv", "1", "3")
    project = open_project(repo.path)
    with quiet() as notices:
        report_skipped(project.index(project.snapshot()))
    assert notices == ["skipped 20 files like video/part0.ts, which is binary; ctx.exclude silences this"]
