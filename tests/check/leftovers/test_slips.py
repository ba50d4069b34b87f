"""Plain slips in tiny repositories: each warns at its line, has the right edit, and is silent once mended.

A slip is its files, and the half of a change that was made. In the file that was left behind,
`«old|new»` marks what the mend replaces.
"""

# ruff: noqa: E501

import re
from typing import NamedTuple

import pytest

from ctxrepair.api import Workspace

MARK = re.compile(r"«([^|»]*)\|([^»]*)»")
HALF = re.compile(r"⟦([^¦⟧]*)¦([^⟧]*)⟧")


class Slip(NamedTuple):
    """In `files`, `⟦old¦new⟧` is the half that was made. A file's name may be marked so too."""

    kind: str
    files: dict[str, str]
    patched: bool = True  # the warning's patch is the mend


def enum(declaration, switch):
    return Slip("missing-member", dict([declaration, switch]), patched=False)


def copy(path, text, patched=True):
    return Slip("missing-member", {path: text}, patched)


def renamed(path, text):
    return Slip("stale-name", {path: text, "README.md": "# Shop\n\nCall `«loadAll|readAll»(path)` first.\n"})


SLIPS = {
    "java-enum": enum(
        ("Size.java", "enum Size { SMALL, MEDIUM, LARGE⟦¦, HUGE⟧ }\n"),
        (
            "Till.java",
            "class Till {\n  int price(Size size) {\n    switch (size) {\n      case SMALL: return 1;\n"
            "      case MEDIUM: return 2;\n      case LARGE: return 3;\n«|      case HUGE: return 4;\n»"
            "    }\n    return 0;\n  }\n}\n",
        ),
    ),
    "python-enum": enum(
        ("size.py", "class Size(Enum):\n    SMALL = 1\n    MEDIUM = 2\n    LARGE = 3\n⟦¦    HUGE = 4\n⟧"),
        (
            "till.py",
            "def price(size):\n    if size is Size.SMALL:\n        return 1\n    elif size is Size.MEDIUM:\n"
            "        return 2\n    elif size is Size.LARGE:\n        return 3\n"
            "«|    elif size is Size.HUGE:\n        return 4\n»",
        ),
    ),
    "javascript-enum": enum(
        (
            "size.js",
            "export const Size = {\n  SMALL: 's',\n  MEDIUM: 'm',\n  LARGE: 'l',\n⟦¦  HUGE: 'h',\n⟧}\n",
        ),
        (
            "till.js",
            "const PRICES = {\n  [Size.SMALL]: 1,\n  [Size.MEDIUM]: 2,\n  [Size.LARGE]: 3,\n"
            "«|  [Size.HUGE]: 4,\n»}\n",
        ),
    ),
    "typescript-union": enum(
        ("size.ts", "export type Size = 'small' | 'large'⟦¦ | 'huge'⟧\n"),
        (
            "till.ts",
            "export function price(size: Size) {\n  switch (size) {\n    case 'small':\n      return 1\n"
            "    case 'large':\n      return 3\n«|    case 'huge':\n      return 4\n»  }\n}\n",
        ),
    ),
    "go-constants": enum(
        ("size.go", "package m\n\nconst (\n\tSmall Size = iota\n\tMedium\n\tLarge\n⟦¦\tHuge\n⟧)\n"),
        (
            "till.go",
            "package m\n\nfunc Price(s Size) int {\n\tswitch s {\n\tcase Small:\n\t\treturn 1\n"
            "\tcase Medium:\n\t\treturn 2\n\tcase Large:\n\t\treturn 3\n«|\tcase Huge:\n\t\treturn 4\n»"
            "\t}\n\treturn 0\n}\n",
        ),
    ),
    "rust-enum": enum(
        ("size.rs", "pub enum Size {\n    Small,\n    Medium(u8),\n    Large,\n⟦¦    Huge,\n⟧}\n"),
        (
            "till.rs",
            "fn price(size: Size) -> u8 {\n    match size {\n        Size::Small => 1,\n"
            "        Size::Medium(n) => n,\n        Size::Large => 3,\n«|        Size::Huge => 4,\n»"
            "        _ => 0,\n    }\n}\n",
        ),
    ),
    "c-enum-in-one-file": copy(
        "till.c",
        "enum size {\n  SMALL,\n  MEDIUM,\n  LARGE⟦¦,\n  HUGE⟧\n};\n\nint price(enum size s) {\n  switch (s) {\n"
        "  case SMALL: return 1;\n  case MEDIUM: return 2;\n  case LARGE: return 3;\n"
        "«|  case HUGE: return 4;\n»  }\n  return 0;\n}\n",
        patched=False,
    ),
    "kotlin-enum": enum(
        ("Size.kt", "enum class Size { SMALL, MEDIUM, LARGE⟦¦, HUGE⟧ }\n"),
        (
            "Till.kt",
            "fun price(size: Size) = when (size) {\n    Size.SMALL -> 1\n    Size.MEDIUM -> 2\n"
            "    Size.LARGE -> 3\n«|    Size.HUGE -> 4\n»    else -> 0\n}\n",
        ),
    ),
    "java-copy": copy(
        "Pen.java",
        "class Pen {\n  int width;\n  int colour;\n  boolean dashed;\n⟦¦  int opacity;\n⟧\n  Pen(Pen other) {\n"
        "    width = other.width;\n    colour = other.colour;\n    dashed = other.dashed;\n"
        "«|    opacity = other.opacity;\n»  }\n}\n",
    ),
    "python-serializer": copy(
        "pen.py",
        "class Pen:\n    def __init__(self):\n        self.width = 1\n        self.colour = 0\n"
        "        self.dashed = False\n⟦¦        self.opacity = 1\n⟧\n    def to_dict(self):\n        return {\n"
        "            'width': self.width,\n            'colour': self.colour,\n"
        "            'dashed': self.dashed,\n«|            'opacity': self.opacity,\n»        }\n",
    ),
    "go-copy": copy(
        "pen.go",
        "package m\n\ntype Pen struct {\n\tWidth int\n\tTags []string\n\tNext *Pen\n⟦¦\tOpacity int\n⟧}\n\n"
        "func (p Pen) Clone() Pen {\n\treturn Pen{\n\t\tWidth: p.Width,\n\t\tTags: p.Tags,\n\t\tNext: p.Next,\n"
        "«|\t\tOpacity: p.Opacity,\n»\t}\n}\n",
    ),
    "cpp-initializers": copy(
        "pen.cpp",
        "struct Pen {\n  int width;\n  int colour;\n  bool dashed;\n⟦¦  int opacity = 0;\n⟧\n  Pen(const Pen& o)\n"
        "      : width(o.width), colour(o.colour), dashed(o.dashed)«|, opacity(o.opacity)» {}\n};\n",
        patched=False,
    ),
    "csharp-properties": copy(
        "Pen.cs",
        "class Pen\n{\n    public int Width { get; set; }\n    public string Colour { get; set; }\n"
        "    public bool Dashed { get; set; }\n⟦¦    public int Opacity { get; set; }\n⟧\n"
        "    public Pen(Pen other)\n    {\n        Width = other.Width;\n        Colour = other.Colour;\n"
        "        Dashed = other.Dashed;\n«|        Opacity = other.Opacity;\n»    }\n}\n",
    ),
    "typescript-copy": copy(
        "pen.ts",
        "export class Pen {\n  width = 1\n  colour?: string\n  dashed: boolean = false\n⟦¦  opacity = 1\n⟧\n"
        "  copy(other: Pen) {\n    this.width = other.width\n    this.colour = other.colour\n"
        "    this.dashed = other.dashed\n«|    this.opacity = other.opacity\n»  }\n}\n",
    ),
    "kotlin-copy": copy(
        "Pen.kt",
        "class Pen {\n    var width = 1\n    var colour: Int = 0\n    var dashed = false\n⟦¦    var opacity = 1\n⟧\n"
        "    fun copyFrom(other: Pen) {\n        width = other.width\n        colour = other.colour\n"
        "        dashed = other.dashed\n«|        opacity = other.opacity\n»    }\n}\n",
    ),
    "python-name": renamed("a.py", "def ⟦loadAll¦readAll⟧(path):\n    return open(path).read()\n"),
    "go-name": renamed("a.go", "package m\n\nfunc (s *Shop) ⟦loadAll¦readAll⟧(path string) {}\n"),
    "cpp-name": renamed("a.cpp", "std::string Shop::⟦loadAll¦readAll⟧(char *path) { return path; }\n"),
    "option-in-a-script": Slip(
        "stale-name",
        {
            "cli.py": "parser.add_argument('--⟦dry-run¦preview-only⟧', action='store_true')\n",
            "release.sh": "set -e\npython cli.py --«dry-run|preview-only» all\n",
        },
    ),
    "version": Slip(
        "stale-name",
        {"Cargo.toml": '[package]\nversion = "⟦1.4.2¦1.5.0⟧"\n', "README.md": "Get v«1.4.2|1.5.0» here.\n"},
    ),
    "deleted-file": Slip(
        "stale-name",
        {
            "⟦tax.c¦⟧": "int tax(void) { return 1; }\n",
            "main.c": "int main(void) { return 0; }\n",
            "Makefile": "shop: main.c« tax.c|»\n\tcc -o $@ $^\n",
        },
    ),
    "renamed-file": Slip(
        "stale-name",
        {
            "src/⟦tax¦vat⟧.js": "export const rate = 1\n",
            "package.json": '{\n  "name": "shop",\n  "main": "src/«tax|vat».js"\n}\n',
        },
    ),
    "new-file": Slip(
        "missing-member",
        {
            "src/cart.c": "int cart;\n",
            "src/tax.c": "int tax;\n",
            "⟦¦src/vat.c⟧": "int vat;\n",
            "CMakeLists.txt": "add_library(shop\n  src/cart.c\n  src/tax.c\n«|  src/vat.c\n»)\n",
        },
    ),
    "twin-build-file": Slip(
        "replaced-text",
        {
            "Makefile": "CFLAGS = -Wall -std=⟦c99¦c11⟧ -O2\n",
            "Makefile.win": "CC = cl\nCFLAGS = -Wall -std=«c99|c11» -O2\n",
        },
    ),
    "other-branch": Slip(
        "replaced-text",
        {
            "a.c": "int size(int n) {\n#ifdef WIN32\n  log(1);\n  return n * unit + ⟦pad¦pad * 2⟧;\n#else\n"
            "  return n * unit + «pad|pad * 2»;\n#endif\n}\n"
        },
    ),
    "insertion": Slip(
        "missing-addition",
        {
            "linux.yml": "steps:\n  - run: make all\n⟦¦  - uses: actions/lint@v2\n⟧  - run: make check\n",
            "mac.yml": "os: mac\nsteps:\n  - run: make all\n«|  - uses: actions/lint@v2\n»  - run: make check\n",
        },
    ),
    "unused-import": Slip(
        "last-use-gone",
        {"a.py": "from os.path import «exists, |»join\n\n\ndef f(p):\n    return ⟦exists(p) and ¦⟧join(p)\n"},
    ),
    "unused-helper": Slip(
        "last-use-gone",
        {
            "a.go": "package m\n\n«func round(n int) int { return n }\n|»\nfunc F() int {\n\treturn ⟦round(2)¦2⟧\n}\n"
        },
        patched=False,
    ),
}


def files_at(slip, half, mended):
    files = {}
    for path, text in slip.files.items():
        if path := HALF.sub(lambda found: found[1 + half], path):
            text = HALF.sub(lambda found: found[1 + half], text)
            files[path] = MARK.sub(lambda found: found[1 + mended], text).encode()
    return files


def stage(repo, files):
    for path in repo.git("ls-files").splitlines():
        (repo.path / path).unlink()
    repo.write(files)
    repo.git("add", "-A")


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_warns_until_it_is_mended(repo, name):
    slip = SLIPS[name]
    repo.commit(files_at(slip, half=False, mended=False))
    stage(repo, files_at(slip, half=True, mended=False))
    mended = files_at(slip, half=True, mended=True)

    (warning,) = Workspace(repo.path).check(list_targets=False).results
    path = next(path for path, text in slip.files.items() if MARK.search(text))
    text = HALF.sub(lambda found: found[2], slip.files[path])
    line = text[: MARK.search(text).start()].count("\n") + 1
    assert (warning.method.path, warning.reason_details[0].kind) == (path, slip.kind)
    assert abs(warning.method.line - line) <= 2
    assert bool(warning.patch) == slip.patched
    if slip.patched:
        repo.git("apply", stdin=warning.patch)
        assert (repo.path / path).read_bytes() == mended[path]

    stage(repo, mended)
    assert Workspace(repo.path).check(list_targets=False).results == ()
