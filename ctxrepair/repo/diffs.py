"""Git's binary patch format."""

BINARY_PATCH_START = "GIT binary patch\n"


def binary_patch_body(old: bytes, new: bytes) -> str:
    """What follows the header in the output of `git diff --binary`, whether or not the files are text."""
    import pygit2
    from pygit2.enums import DiffOption

    patch = pygit2.Patch.create_from(old, new, flag=DiffOption.FORCE_BINARY | DiffOption.SHOW_BINARY)
    text = patch.data.decode()
    return text[text.index(BINARY_PATCH_START) :]
