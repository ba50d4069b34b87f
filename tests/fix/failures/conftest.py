import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def _parts_of(path, mark):
    pieces = re.split(rf"^{re.escape(mark)} (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


@pytest.fixture
def shop(repo):
    """Commit a language's sample project, and give what each command printed for it."""

    def shop(language):
        files = _parts_of(HERE / "projects" / f"{language}.txt", "===")
        repo.commit({path: text.encode() for path, text in files.items()})
        outputs = _parts_of(HERE / "samples" / f"{language}.txt", "$")
        return {command: output.replace("\\e", "\x1b") for command, output in outputs.items()}

    return shop
