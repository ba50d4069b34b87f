"""A causal language model as a member, such as SmolLM2.

It judges a fix by how well the fix, and the code after it, follow the code before. Given beams, it also
writes single lines of its own.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ctxrepair.feedback import notice
from ctxrepair.fix.members.member import Ballot, Bug, Judgement, Lines, Member, Proposal
from ctxrepair.fix.members.replacements import as_ballot, as_replacement, expected_indent
from ctxrepair.fix.members.windows import Excerpt, excerpt, trimmed, without_blanks
from ctxrepair.models.local.causal import log_probabilities, next_lines
from ctxrepair.models.local.loading import load_for_windows
from ctxrepair.models.spec import ModelSpec, Window
from ctxrepair.repo.settings import Settings

HALF_A_CHARACTER = "\ufffd"  # what is decoded where tokens end within a character


class Surroundings(NamedTuple):
    prompt: str
    following: str  # the code that is scored after each fix


class CausalMember(Member):
    def __init__(self, spec: ModelSpec, settings: Settings) -> None:
        self.name = spec.name
        self.spec = spec
        self.models = load_for_windows(spec, settings.device)

    def propose(self, bug: Bug) -> list[Ballot]:
        if not self.spec.beams:
            return []
        window = self.spec.windows[0]
        prompt = self._surroundings(bug, window).prompt
        indent = expected_indent(bug)
        lines = next_lines(self.models[window], prompt, indent, self.spec.beams, self.spec.output_tokens)
        proposals = [Proposal(as_replacement(bug, line), score) for line, score in lines if line.strip()]
        return [as_ballot(self.spec, bug, window, proposals)]

    def judge(self, bug: Bug, replacements: Sequence[Lines]) -> dict[str, Judgement]:
        # An insertion repeats the given lines, which the prompt must then not hold as well.
        bug = replace(bug, insert=False)
        fixes = [_on_new_lines(without_blanks(lines)) for lines in replacements]
        judgements = {}
        for window, model in self.models.items():
            if any(len(model.tokenizer.encode(fix)) > self.spec.input_tokens for fix in fixes):
                notice(f"the lines are too long for {self.name}, which reads {self.spec.input_tokens} tokens")
                return {}
            prompt, following = self._surroundings(bug, window)
            scores = log_probabilities(model, prompt, [fix + following for fix in fixes])
            judgements[str(window)] = Judgement(scores, self.spec.judge_weights)
        return judgements

    def _surroundings(self, bug: Bug, window: Window) -> Surroundings:
        """What follows a fix is computed once for every fix, and the prompt only once.

        So just a few tokens follow, and the window's later lines go into the prompt.
        """
        tokenizer = self.models[window].tokenizer
        whole = excerpt(bug, window)
        tokens_below = tokenizer.encode(_on_new_lines(whole.after))
        following = tokenizer.decode(tokens_below[: self.spec.following_tokens])
        following = following.rstrip(HALF_A_CHARACTER).rstrip()

        def fits(part: Excerpt) -> bool:
            return len(tokenizer.encode(_prompt(part))) <= self.spec.input_tokens

        later_lines = whole.after[following.count("\n") :]
        kept = trimmed(replace(whole, after=later_lines), fits)
        return Surroundings(_prompt(kept) if kept else "", following or "\n")


def _prompt(part: Excerpt) -> str:
    """The lines below the bug come first, so that the prompt ends where the fix starts."""
    blocks = ["\n".join(lines) for lines in (part.after, part.before) if lines]
    return "\n\n".join(blocks)


def _on_new_lines(lines: Lines) -> str:
    return "".join(f"\n{line}" for line in lines)
