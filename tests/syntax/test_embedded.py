"""Code in Vue and Svelte components and in notebooks."""

import json

import pytest

from ctxrepair.api import Workspace
from ctxrepair.errors import CtxError
from ctxrepair.feedback import quiet
from ctxrepair.syntax.extract import outline_file
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.sections import first_unread_line

VUE = """\
<template>
  <!-- <script>function hidden() {}</script> -->
  <li v-for="(loan, n) in sorted(loans)" :key="n" title="<script>" @click="renew">
    {{ caption(loan.due,
               n) }}
    <template #tip="{ x }"><a @click="if (n) track(n); n = 0">Don't</a></template>
  </li>
</template>

<script lang="ts">
export function renew() {}
</script>
<script setup generic="T extends Map<string, number>" lang='ts'>
import { daysLeft } from "./dates";
function caption(due: number, n: number) {
  const days = daysLeft(<number>due);
  return days + n;
}
</script>
<style>a { color: red }</style>
"""
SVELTE = """\
<script context="module">export function load() {} // note</script>
<script type="application/ld+json">{"a": 1}</script>
<script>
  function save() { load(); }
</script>

{#each sorted(all) as item (item.id)}
  <button on:click={save} class="a {pick({ x: '}' })}">It's {item}</button>
{:else}{@const n = count()}{/each}
"""
CELLS = [
    ("markdown", "def prose(): pass"),
    ("code", "%matplotlib inline\n!pip install \\\n  rain\nfrom rain import total\ntotal?"),
    ("code", "%%bash\ndef shell(): pass\n"),
    ("code", '%%time\ndef chart(days):\n    files = !ls\n    %time total(days)\n    return "é%d" \\\n % 1'),
    ("code", "def last():\n    chart([])"),
]


def notebook(as_lists=True, indent=1, language="python", cells=CELLS, picture="x"):
    written = []
    for kind, source in cells:
        outputs = [{"data": {"image/png": picture, "application/json": {"source": ["def no(): pass"]}}}]
        source = source.splitlines(keepends=True) if as_lists else source
        written.append({"cell_type": kind, "outputs": outputs, "source": source})
    return json.dumps({"cells": written, "metadata": {"kernelspec": {"language": language}}}, indent=indent)


def methods_of(path, text):
    outline = outline_file(language_of(path), path, text.encode())
    assert first_unread_line(outline.parsed) == 0
    found = []
    for method in outline.methods:
        found.append((method.name, method.line, method.end_line, {call.name for call in method.calls}))
    return found


def line_of(text, piece):
    return text[: text.index(piece)].count("\n") + 1


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_vue(line_end):
    assert methods_of("Loan.vue", VUE.replace("\n", line_end)) == [
        ("template", 3, 6, {"sorted", "renew", "caption", "track"}),
        ("renew", 11, 11, set()),
        ("caption", 15, 18, {"daysLeft"}),
    ]


def test_vue_markup_calls_the_methods_of_the_options_api(repo):
    repo.commit(
        {
            "Form.vue": """
                <template>
                  <button @click="save">{{ label(1) }}</button>
                </template>
                <script>
                export default {
                  methods: {
                    async save() { if (this.ok) { return 1; } },
                    label: function (n) { return n; },
                  },
                };
                </script>
            """
        }
    )
    for name in ("save", "label"):
        results = Workspace(repo.path).impact(name, encoder="lexical").results
        [template] = [result for result in results if result.method.name == "template"]
        assert "calls it at line 2" in template.reasons


def test_svelte():
    assert methods_of("List.svelte", SVELTE) == [
        ("load", 1, 1, set()),
        ("save", 4, 4, {"load"}),
        ("template", 7, 9, {"sorted", "save", "pick", "count"}),
    ]


@pytest.mark.parametrize("shape", [{}, {"as_lists": False}, {"indent": None}])
def test_a_notebook_has_the_lines_of_its_file(shape):
    text = notebook(**shape)
    assert methods_of("a.ipynb", text) == [
        ("chart", line_of(text, "def chart"), line_of(text, " % 1"), {"total"}),
        ("last", line_of(text, "def last"), line_of(text, "chart([])"), {"chart"}),
    ]


def test_a_notebook_is_in_the_language_of_its_kernel():
    cells = [("code", "function f() { g() }")]
    assert methods_of("a.ipynb", notebook(language="R", cells=cells)) == []
    assert methods_of("a.ipynb", notebook(language="typescript", cells=cells, indent=None)) == [
        ("f", 1, 1, {"g"})
    ]


def test_a_large_notebook_is_a_caller_and_an_edit_but_is_never_patched(repo):
    text = notebook(picture="x" * 1_000_000)
    repo.commit({"rain.py": "def total(days):\n    return 1\n", "a.ipynb": text, "b.ipynb": "<<<<<<<"})
    workspace = Workspace(repo.path)
    with quiet() as notices:
        [caller, *_] = workspace.impact("total", encoder="lexical").results
    assert (caller.method.path, caller.method.name) == ("a.ipynb", "chart")
    assert f"calls it at line {line_of(text, '%time total')}" in caller.reasons
    assert "skipped b.ipynb, which is not valid JSON at line 1; ctx.exclude silences this" in notices

    repo.edit("a.ipynb", "chart([])", "chart([1])")
    repo.edit("a.ipynb", "xxx", "yyy")
    assert [target.name for target in workspace.impact(encoder="lexical").targets] == ["last"]
    for place in ("last", f"a.ipynb:{line_of(text, 'chart([])')}"):
        with pytest.raises(CtxError, match="is a notebook, which fix does not edit"):
            workspace.fix(place, models=["edits"])


def test_fix_edits_the_script_of_a_component_and_not_its_markup(repo):
    repo.commit({"Loan.vue": VUE})
    workspace = Workspace(repo.path)
    with pytest.raises(CtxError, match="takes in markup"):
        workspace.fix("Loan.vue:4", models=["edits"])
    workspace.apply(workspace.fix("Loan.vue:17", models=["edits"]))
    before, after = VUE.splitlines(), (repo.path / "Loan.vue").read_text().splitlines()
    assert after != before
    assert (after[:16], after[-3:]) == (before[:16], before[-3:])
