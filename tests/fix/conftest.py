import subprocess

import pytest

from ctxrepair.fix.query import FixQuery, suggest
from ctxrepair.index.project import open_project


@pytest.fixture
def ask(repo):
    """The report for a place, from the built-in member, without starting a process."""

    def ask(place, **options):
        return suggest(open_project(repo.path), FixQuery(place, **{"models": ["edits"], **options}))

    return ask


@pytest.fixture
def offers(repo, ask):
    """Commit a file whose faulty lines end in `# <` or `// <`, and give their suggestions."""

    def offers(name, text, others=None, **options):
        repo.write({name: text})
        lines = (repo.path / name).read_text().split("\n")
        marked = [number for number, line in enumerate(lines, 1) if line.endswith(" <")]
        plain = "\n".join(line.removesuffix("  # <").removesuffix(" // <") for line in lines)
        repo.commit({name: plain.encode(), **(others or {})})
        results = ask(f"{name}:{marked[0]}-{marked[-1]}", **options).results
        return [" ".join(each.patch.text.split()) for each in results]

    return offers


@pytest.fixture
def git_apply(repo):
    def git_apply(patch, *options):
        done = subprocess.run(
            ["git", "apply", *options], cwd=repo.path, input=patch.encode(), capture_output=True
        )
        assert done.returncode == 0, done.stderr

    return git_apply
