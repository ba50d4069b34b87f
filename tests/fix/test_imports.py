"""A patch carries the imports that it needs."""

import pytest

CASES = {
    "a.py": (
        '"""About."""\n\n\ndef f(x):\n    return math.ceil(x)\n',
        "NameError: name 'math' is not defined",
        '"""About."""\n\n\nimport math\n\n\ndef f(x):\n',
    ),
    "b.py": (
        "from __future__ import annotations\n\nimport json\nimport sys\n\nx = os.sep\n",
        "NameError: name 'os' is not defined",
        "import json\nimport os\nimport sys\n",
    ),
    "A.java": (
        "package p;\n\nclass A {\n    Object f() {\n        return List.of(); } }\n",
        "cannot find symbol\n  symbol:   variable List",
        "package p;\n\nimport java.util.List;\n\nclass A {\n",
    ),
    "a.go": (
        'package a\n\nimport (\n\t"fmt"\n\t"time"\n)\n\nvar x = strings.ToUpper(fmt.Sprint(time.Now()))\n',
        "undefined: strings",
        '\t"fmt"\n\t"strings"\n\t"time"\n',
    ),
    "a.rs": (
        "use std::fmt;\n\nfn f() -> usize {\n    HashMap::new().len() }\n",
        "failed to resolve: use of undeclared type `HashMap`",
        "use std::collections::HashMap;\nuse std::fmt;\n",
    ),
    "a.c": (
        "#include <stdio.h>\n\nint f(char *s) {\n    return strlen(s); }\n",
        "implicit declaration of function 'strlen'",
        "#include <stdio.h>\n#include <string.h>\n",
    ),
}


@pytest.mark.parametrize("path", CASES)
def test_an_unknown_standard_name_is_imported(repo, ask, path):
    text, error, expected = CASES[path]
    repo.commit({path: text.encode()})
    best = ask(f"{path}:{text.count(chr(10))}", error=error).results[0]
    assert expected in best.patch.content.decode()
    assert best.description.startswith("imports `")


def test_a_name_of_the_project_is_imported_as_its_other_files_do(repo, ask):
    files = {
        "shop/money.py": "def cents(x): ...\ndef euros(x): ...\n",
        "a.py": "def f(x):\n    return cents(x)\n",
    }
    repo.commit(files | {"b.py": "from shop.money import (\n    cents,\n    euros,\n)\n"})
    best = ask("a.py:2", error="NameError: name 'cents' is not defined").results[0]
    assert best.patch.content.decode() == "from shop.money import cents\n\n\n" + files["a.py"]


def test_an_edit_and_its_import_are_one_patch(repo, git_apply):
    repo.commit({"a.py": b"import os\r\n\r\n\r\ndef pages(count, size):\r\n    return count / size\r\n"})
    best = repo.json("fix", "a.py:5", "--hint", "round up", "--models", "edits")["results"][0]
    assert best["replacement"] == "    return math.ceil(count / size)\r\n"
    assert best["further_edits"] == [{"line": 1, "end_line": 0, "replacement": "import math\r\n"}]
    git_apply(best["patch"])
    assert (repo.path / "a.py").read_bytes().startswith(b"import math\r\nimport os\r\n")
