"""Times git ctx on a generated project with one huge class and one much-called helper, at two sizes.

    python -m benchmarks.generated_project

If four times the size takes much more than four times as long, something is quadratic.
"""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.speed import ScratchClone
from benchmarks.tables import markdown_table

CLASS_SIZES = (5000, 1250)  # methods
CALLERS_PER_METHOD = 4  # the helper has so many callers for each method of the huge class
CALLERS_PER_FILE = 100


def write_class(folder: Path, name: str, methods: list[str]) -> None:
    lines = [f"public class {name} {{", *methods, "}", ""]
    (folder / f"{name}.java").write_text("\n".join(lines))


def generate(folder: Path, class_size: int) -> None:
    folder.mkdir()
    methods = [f"    int step{number}(int x) {{ return x + {number}; }}" for number in range(class_size)]
    write_class(folder, "Huge", methods)
    write_class(folder, "Helper", ["    static int help(int x) { return x + 1; }"])
    for first in range(0, CALLERS_PER_METHOD * class_size, CALLERS_PER_FILE):
        callers = []
        for number in range(first, first + CALLERS_PER_FILE):
            callers.append(f"    int use{number}() {{ return Helper.help({number}); }}")
        write_class(folder, f"Callers{first}", callers)
    commit = "git init -q && git add . && git -c user.name=B -c user.email=b@example.com commit -qm Generate"
    subprocess.run(["sh", "-c", commit], cwd=folder, check=True)


def measure(scratch: Path, class_size: int) -> list[object]:
    """A row of the table."""
    generate(scratch / "source", class_size)
    clone = ScratchClone(scratch, scratch / "source")
    index = clone.run("git ctx index")
    in_class = clone.run("git ctx impact 'Huge#step100' --encoder lexical")
    on_helper = clone.run("git ctx impact 'Helper#help' --encoder lexical")
    clone.stage_an_edit("Huge.java", "step100")
    check = clone.run("git ctx check")
    seconds = [cost.cpu_seconds for cost in (index, in_class, on_helper, check)]
    return [f"{class_size:,} methods, {CALLERS_PER_METHOD * class_size:,} callers", *seconds]


def main() -> None:
    rows = []
    for class_size in CLASS_SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(measure(Path(scratch), class_size))
    print(markdown_table(["CPU seconds", "Indexing", "Query in the class", "On the helper", "`check`"], rows))


if __name__ == "__main__":
    main()
