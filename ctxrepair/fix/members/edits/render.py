"""From a candidate's tokens back to text. What an edit leaves alone keeps its spacing and its comments."""

from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.borrowing import blocks
from ctxrepair.fix.members.member import Lines
from ctxrepair.syntax.lexer import BREAK, CLOSERS, OPENERS, Tokens, is_break, is_string, is_word

_TIGHT_AFTER = ("(", "[", ".", "!", "~", "@", "::", "?.")
_TIGHT_BEFORE = (")", "]", ",", ";", ".", "::", "?.")
_SIGNS = ("-", "+", "*", "**", "&", "++", "--")
_VALUE_KEYWORDS = ("this", "super", "true", "false", "null", "None", "True", "False", "sizeof", "func")
_PRIMITIVES = ("int", "long", "short", "byte", "char", "float", "double", "boolean")


def render(site: BugSite, candidate: Tokens) -> Lines:
    if not candidate:
        return ()
    text, offsets, original = site.text, site.offsets, site.tokens
    # What follows each original token, up to the next one.
    gaps = [
        text[end:start] for (_, end), (start, _) in zip(offsets, [*offsets[1:], (len(text), 0)], strict=False)
    ]
    written = text[: offsets[0][0]] if offsets else text
    remarks = ""  # the comments and blank lines that wait for the end of the line
    position = done = 0
    for start, end, new in [*blocks(original, candidate), (len(original), len(original), ())]:
        first_new = done + start - position
        for source in [*range(position, start), *[None] * len(new)]:
            token = candidate[done]
            if is_break(token):
                written, remarks = written + remarks, ""
            elif source is not None and _alike(site, original[source - 1], candidate[done - 1]):
                written += gaps[source - 1]
            elif (
                source is None and done == first_new and start < end and _alike(site, original[start], token)
            ):
                written += gaps[start - 1]
            elif not is_break(candidate[done - 1]):
                written += _space(site, gaps, candidate, done)
            written, done = written + token, done + 1
            remarks += _remark(original, gaps, source) if source is not None else ""
        for source in range(start, end):
            remark = _remark(original, gaps, source)
            line_goes = not new and any(map(is_break, original[start : source + 1]))
            remarks += "".join(remark.partition(BREAK)[1:]) if line_goes else remark
        position = end
    return tuple((written + remarks).split(BREAK)[1:])


def _alike(site: BugSite, old: str, new: str) -> bool:
    """Whether one token can take over the other's spacing."""
    return old == new or (site.is_name(old) and site.is_name(new))


def _remark(original: Tokens, gaps: list[str], at: int) -> str:
    return gaps[at] if at + 1 == len(original) or is_break(original[at + 1]) else ""


def _space(site: BugSite, gaps: list[str], tokens: Tokens, at: int) -> str:
    """What to put before a token that has a new neighbour."""
    before, token = tokens[at - 1], tokens[at]
    if not (is_word(before) or is_word(token)):
        for place, pair in enumerate(zip(site.tokens, site.tokens[1:], strict=False)):
            if pair == (before, token) and not gaps[place].strip() and (before, token) != (">", ">"):
                return gaps[place]
    return "" if _is_tight(site, tokens, at) else " "


def _is_tight(site: BugSite, tokens: Tokens, at: int) -> bool:
    def is_value(each: str) -> bool:
        plain = site.is_name(each) or each in _VALUE_KEYWORDS or each[0].isdigit()
        return plain or is_string(each) or each in CLOSERS

    before, token, python = tokens[at - 1], tokens[at], site.language.line_comment == "#"
    inside = _open_bracket(site.method_above[-200:] + tokens[:at])
    if before in _TIGHT_AFTER or token in _TIGHT_BEFORE:
        return True
    if before in _SIGNS and not is_value(tokens[at - 2]) and tokens[at - 2] not in ("++", "--"):
        return token not in _SIGNS
    if _is_type_bracket(tokens, at) or (_is_type_bracket(tokens, at - 1) and (before == "<" or token == "(")):
        return not python
    if token in ("(", "[", "++", "--"):
        return is_value(before) or (token == "[" and before in _PRIMITIVES)
    if ":" in (before, token):
        return (token == ":" and (python or "case" in tokens)) or (python and inside == "[")
    if "=" in (before, token):
        return python and inside == "("
    return before == token == ">" or (python and (before == "{" or token == "}"))


def _open_bracket(tokens: Tokens) -> str:
    opened = []
    for token in tokens:
        if token in OPENERS:
            opened.append(token)
        elif token in CLOSERS and opened:
            opened.pop()
    return opened[-1] if opened else ""


def _is_type_bracket(tokens: Tokens, at: int) -> bool:
    """Whether this is the `<` or the `>` of `List<String>`."""
    if tokens[at] == "<":
        name = tokens[at - 1]
        return name[0].isupper() and not name.isupper() and ">" in tokens[at:]
    opened = sum(_is_type_bracket(tokens, each) for each in range(1, at) if tokens[each] == "<")
    return tokens[at] == ">" and opened > tokens[:at].count(">")
