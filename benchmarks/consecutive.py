"""Times `check` on consecutive real commits after one `index`, in runs of ctags over some files.

    python -m benchmarks.consecutive REPO 'src/*.c' [--commits 25]

Each commit is staged on its parent, checked, and then made, as its author would have done.
"""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

from benchmarks.speed import ScratchClone
from benchmarks.tables import markdown_table


def measure(clone: ScratchClone, files: str, count: int) -> str:
    listing = ["git", "rev-list", "--first-parent", "--reverse", f"--max-count={count + 1}", "HEAD"]
    start, *commits = subprocess.check_output(listing, cwd=clone.folder, text=True).split()
    clone.run(f"git reset -q --hard {start}")
    indexing = clone.run("git ctx index").cpu_seconds
    checks, ctags_runs = [], []
    for commit in commits:
        clone.run(f"git read-tree -m -u HEAD {commit}")
        checks.append(clone.run("git ctx check", may_pass_over=True).cpu_seconds)  # some commits are bulk
        ctags_runs.append(clone.run(f"ctags --options=NONE -f ../tags {files}").cpu_seconds)
        clone.run(f"git reset -q --soft {commit}")

    unit = statistics.median(ctags_runs)
    ninth_decile = statistics.quantiles(checks, n=10, method="inclusive")[-1]
    figures = {"`index`": indexing, "`check`, median": statistics.median(checks)}
    figures |= {"`check`, ninth decile": ninth_decile, "`check`, slowest": max(checks)}
    rows = [[name, f"{seconds:.2f}", seconds / unit] for name, seconds in figures.items()]
    return markdown_table([f"{len(commits)} commits", "CPU seconds", "Runs of ctags"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("files", help="a glob for ctags")
    parser.add_argument("--commits", type=int, default=25)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(measure(ScratchClone(Path(scratch), options.repository), options.files, options.commits))


if __name__ == "__main__":
    main()
