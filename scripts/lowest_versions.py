"""Print pip constraints that hold each dependency at the floor that pyproject.toml declares."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

# Older releases of torch come only as CUDA builds of several gigabytes.
LEFT_AS_INSTALLED = {"torch"}


def main() -> None:
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
    declared = list(project["dependencies"])
    for extra in project["optional-dependencies"].values():
        declared += extra
    for requirement in map(Requirement, declared):
        for bound in requirement.specifier:
            if bound.operator == ">=" and requirement.name not in LEFT_AS_INSTALLED:
                print(f"{requirement.name}=={bound.version}")


if __name__ == "__main__":
    main()
