import pytest


@pytest.fixture
def twins(repo):
    """Pairs of look-alikes that always change together."""
    words = ["price", "weight", "volume", "speed", "height", "count"]
    template = """
        def {0}_{1}(items):
            {1}s = [item.{1} * 10 for item in items if item.{0}]
            return sum({1}s)
    """
    repo.commit({f"{word}.py": template.format("old", word) + template.format("new", word) for word in words})
    for number in range(24):
        path = repo.path / f"{words[number % 6]}.py"
        path.write_text(path.read_text().replace("* 10", f"* 10{number}"))
        repo.commit(message="Fix the scale")
    return repo
