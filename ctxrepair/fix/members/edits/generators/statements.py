"""Edits of whole lines: adding, guarding, moving and deleting statements."""

from collections.abc import Iterator
from itertools import chain, pairwise

from ctxrepair.fix.members.edits.context.corpus import Corpus, lines_of
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.borrowing import blocks
from ctxrepair.fix.members.edits.generators.expressions import fill
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.generators.rules import Rulebook
from ctxrepair.syntax.lexer import BREAK, Tokens, is_break, nesting, without_breaks

LONGEST_STATEMENT = 4  # lines
MOST_TOKENS = 50
FEWER_BESIDE_A_FAULT = 4  # times fewer additions beside wrong lines than after right ones
EXITS = ("return", "continue", "break", "throw", "raise")
_CONTINUATIONS = ("else", "elif", "except", "finally", "catch", "case", "def", "class", ".", "}", ")", "@")

Addition = tuple[Tokens, Family, float]  # its first line is not indented


def add_statements(clues: Corpus, pool: Pool, rules: Rulebook) -> None:
    site, end = clues.site, len(pool.original)
    share = 1 if site.bug.insert else FEWER_BESIDE_A_FAULT
    after = [*_sequels(clues, 1, 16 // share), *_near(clues, 24 // share), *_stock(clues, rules, share)]
    code_follows = {*without_breaks(site.method_below)} - {"}"}
    if site.bug.insert or nesting(site.tokens) == (0, 0):
        for indent in _indents_after(site):
            for statement, family, strength in after:
                pool.edit(end, end, _indented(statement, indent), family, strength)
            if site.bug.insert and code_follows:
                for statement, family, strength in _guards(clues, site.below[:30], 6):
                    pool.edit(end, end, _indented(statement, indent), family, strength)
    if not site.bug.insert and _starts_statement(site):
        for statement, family, strength in [*_sequels(clues, -1, 4), *_guards(clues, site.tokens, 3)]:
            pool.edit(0, 0, _indented(statement, site.indent), family, strength)


def rearrange_lines(clues: Corpus, pool: Pool) -> None:
    site, language, tokens = clues.site, clues.site.language, pool.original
    lines = lines_of(tokens)
    pool.offer((), Family.LAYOUT, 1)
    for at in range(len(lines)):
        for size in (1, 2, 3):
            pool.offer(tuple(chain(*lines[:at], *lines[at + size :])), Family.LAYOUT, 1)
        pool.offer(tuple(chain(*lines[1:][:at], lines[0], *lines[1:][at:])), Family.LAYOUT, 2)
        pool.offer(tuple(chain(*lines[:-1][:at], lines[-1], *lines[:-1][at:])), Family.LAYOUT, 2)
    outer = site.indent.removesuffix(site.indent_step)
    if len(lines) > 1:  # keep a block's body without its header
        body = lines[1 : len(lines) - (lines[-1][1:] == ("}",))]
        pool.offer(
            _shifted(tuple(chain(*body)), site.indent + site.indent_step, site.indent), Family.LAYOUT, 3
        )
    if site.language.indented:
        for indent in (outer, site.indent + site.indent_step):
            pool.offer(_shifted(tokens, site.indent, indent), Family.LAYOUT, 4)
    if _starts_statement(site) and nesting(tokens) == (0, 0) and tokens[-1] != ":":
        tests = [
            fill(language, each, name)
            for name in _subjects(clues, tokens)[:4]
            for each in language.idioms.present
        ]
        tests += [each.tokens for each in site.donors if each.is_condition][:4]
        for rank, test in enumerate(tests, 1):
            guarded = _guarded(site, test, _shifted(tokens, site.indent, BREAK))
            pool.offer(_indented(guarded, site.indent), Family.GUARD, 1 + 1 / rank)


def _sequels(clues: Corpus, direction: int, count: int) -> Iterator[Addition]:
    """What stands just after, or just before, lines like the bug's, with their names changed to its own."""
    own = lines_of(clues.site.tokens) or clues.lines[: clues.gap][-1:]
    anchors = [(own[-1 if direction > 0 else 0], direction)] if own else []
    if clues.site.bug.insert:
        anchors += [(line, -1) for line in clues.lines[clues.gap : clues.file_size][:1]]
    for anchor, step in anchors:
        for position, likeness in clues.similar(anchor, count, count // 2):
            model = clues.lines[position]
            changes = blocks(model[1:], anchor[1:]) if len(model) < MOST_TOKENS else []
            renames = {model[a + 1]: new[0] for a, b, new in changes if b - a == len(new) == 1}
            starts = [position + 1] if step > 0 else range(position - 1, position - 1 - LONGEST_STATEMENT, -1)
            for statement in filter(None, (_statement_at(clues.lines, start) for start in starts)):
                yield statement, Family.SEQUEL, likeness
                yield tuple(renames.get(token, token) for token in statement), Family.SEQUEL, likeness
                break


def _near(clues: Corpus, count: int) -> Iterator[Addition]:
    """Statements close to the bug, and those that were lately removed from its file."""
    positions = range(max(clues.gap - count, 0), min(clues.gap + count, clues.file_size))
    for position in positions:
        if statement := _statement_at(clues.lines, position):
            yield statement, Family.STATEMENT, 1 + 1 / abs(position - clues.gap + 0.5)
    for old, new, age, same_file in clues.rewrites[: 2 * count]:
        for position in range(min(len(old), 3) if same_file and len(old) > len(new) else 0):
            if statement := _statement_at(old, position):
                yield statement, Family.FORMER, 1 / (age + 1)


def _stock(clues: Corpus, rules: Rulebook, share: int) -> Iterator[Addition]:
    """The statements that are most often forgotten, over the names at hand."""
    language = clues.site.language
    names = clues.near_values[: 8 // share]
    end = (language.idioms.terminator,) if language.idioms.terminator else ()
    for statement in _exits(clues):
        yield statement, Family.STATEMENT, 0.5
    for rank, name in enumerate(names, 1):
        for template in ("return $", *language.idioms.clean_ups):
            yield (BREAK, *fill(language, template, (name,)), *end), Family.STATEMENT, 0.1 / rank
        for other in names if share == 1 else ():
            if other != name:
                yield (BREAK, name, "=", other, *end), Family.STATEMENT, 0.01 / rank
    for statement, strength in rules.statements(names, 60 // share**2):
        yield statement, Family.SLOTTED_RULE, strength


def _guards(clues: Corpus, guarded: Tokens, count: int) -> Iterator[Addition]:
    """Leave early when a value that the guarded code uses is absent."""
    language, exits = clues.site.language, _exits(clues)
    for rank, name in enumerate(_subjects(clues, guarded)[:count], 1):
        for template in language.idioms.absent:
            for leaving in [
                *exits[: count + 2],
                (BREAK, "return", *name, *filter(None, [language.idioms.terminator])),
            ]:
                yield _guarded(clues.site, fill(language, template, name), leaving), Family.GUARD, 1 / rank


def _subjects(clues: Corpus, tokens: Tokens) -> list[Tokens]:
    """The values that some code uses, and then the nearest ones."""
    site, found = clues.site, []
    for at, (before, token) in enumerate(pairwise(tokens), 1):
        if token == site.language.idioms.this and tokens[at + 1 : at + 2] == (".",):
            found.append(tokens[at : at + 3])
        elif before != "." and (token in site.variables or token in site.fields):
            found.append((token,))
    return list(dict.fromkeys([*found, *((name,) for name in clues.near_values[:6])]))


def _exits(clues: Corpus) -> list[Tokens]:
    site, language = clues.site, clues.site.language
    end = (language.idioms.terminator,) if language.idioms.terminator else ()
    around = lines_of(site.method_above)[::-1] + lines_of(site.method_below)
    own = [line[1:] for line in around if line[1:2] and line[1] in EXITS and nesting(line) == (0, 0)]
    usual = [("return",), ("return", language.idioms.null), ("return", language.idioms.false)]
    if "for" in site.method_above or "while" in site.method_above or "for" in site.tokens:
        usual[1:1] = [("continue",), ("break",)]
    return [(BREAK, *line) for line in dict.fromkeys([*((*each, *end) for each in usual), *own[:3]])]


def _guarded(site: BugSite, condition: Tokens, body: Tokens) -> Tokens:
    header, footer = site.language.idioms.guard
    closing = (BREAK, footer) if footer else ()
    return (
        BREAK,
        *fill(site.language, header, condition),
        *_indented(body, BREAK + site.indent_step),
        *closing,
    )


def _statement_at(lines: list[Tokens], position: int) -> Tokens:
    """The short statement that starts on this line, with its block; empty if there is none."""
    found: Tokens = ()
    following = lines[position : position + LONGEST_STATEMENT + 1] if position >= 0 else []
    for line, after in zip(following[:LONGEST_STATEMENT], [*following[1:], (BREAK,)], strict=False):
        found += line
        if len(found) < 2 or found[1] in _CONTINUATIONS or len(found) > MOST_TOKENS:
            break
        if nesting(found) == (0, 0) and len(after[0]) <= len(found[0]) and found[-1] not in (",", ":"):
            return _shifted(found, found[0], BREAK)
    return ()


def _starts_statement(site: BugSite) -> bool:
    first = site.tokens[1:2]
    previous = site.above[-1] if site.above else ";"
    goes_on = previous in (
        "(",
        ",",
        "[",
        "+",
        "=",
        "\\",
        site.language.idioms.conjunction,
        site.language.idioms.disjunction,
    )
    return bool(first) and first[0] not in _CONTINUATIONS and not goes_on


def _indents_after(site: BugSite) -> list[str]:
    """The breaks that a statement after the bug's lines could start with."""
    before = site.above[-200:] + site.tokens
    lines = lines_of(before) or [(BREAK,)]
    starts = (at for at in reversed(range(len(lines))) if not nesting(chain(*lines[at:]))[0])
    own = lines[-1][0] if lines[-1][-1] == "}" else lines[next(starts, -1)][0]
    following = site.below[0] if site.below and is_break(site.below[0]) else BREAK
    if lines[-1][-1] in (":", "{"):
        return [following if len(following) > len(own) else own + site.indent_step]
    if not site.language.indented:
        return [own]
    body = len(next(iter(site.method_above + site.tokens), BREAK) + site.indent_step) if site.method else 1
    outer = [own[:size] for size in range(len(own), max(len(following), body) - 1, -len(site.indent_step))]
    return outer[: 3 if site.bug.insert else 1] or [own]


def _indented(statement: Tokens, indent: str) -> Tokens:
    return _shifted(statement, BREAK, indent)


def _shifted(tokens: Tokens, old_indent: str, new_indent: str) -> Tokens:
    return tuple([new_indent + t[len(old_indent) :] if t.startswith(old_indent) else t for t in tokens])
