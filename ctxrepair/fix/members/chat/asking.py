"""The `chat` member: one request for each window, all at once."""

from ctxrepair.errors import ModelUnavailable
from ctxrepair.feedback import notice
from ctxrepair.fix.members.chat.background import background_of
from ctxrepair.fix.members.chat.conversation import conversation_for
from ctxrepair.fix.members.chat.replies import code_in
from ctxrepair.fix.members.chat.restating import replacement_in
from ctxrepair.fix.members.member import Ballot, Bug, Member, Proposal, StandsAside, naming_if_unavailable
from ctxrepair.fix.members.replacements import as_ballot
from ctxrepair.fix.members.windows import excerpt
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.index.project import Project
from ctxrepair.models.server import Messages, Reply, Server
from ctxrepair.models.spec import ModelSpec, Window


class ChatMember(Member):
    tries_again = True

    def __init__(self, spec: ModelSpec, project: Project) -> None:
        self.name = spec.name
        self.spec = spec
        self.project = project
        self.server = Server(spec)

    def propose(self, bug: Bug) -> list[Ballot]:
        syntax = SyntaxCheck(bug)
        conversations = self._conversations(syntax)
        if not conversations:
            raise StandsAside(
                f"the lines are too long for {self.name}; give fewer, or raise its `input_tokens`"
            )

        ballots = []
        for window, reply in self._replies(conversations).items():
            code = code_in(reply)
            replacement = None if code is None else replacement_in(syntax, code)
            if replacement is None and reply.cut_off:
                notice(f"a reply of {self.name} was cut off, and not used; raise its `output_tokens`")
            proposals = [] if replacement is None else [Proposal(replacement, 0.0)]
            ballots.append(as_ballot(self.spec, bug, window, proposals))
        return ballots

    def _conversations(self, syntax: SyntaxCheck) -> dict[Window, Messages]:
        """In a short file several windows show the same lines. They are one window, and are asked once."""
        bug = syntax.bug
        background = background_of(self.project, bug, syntax.parsed)
        conversations: dict[Window, Messages] = {}
        for window in self.spec.windows:
            messages = conversation_for(bug, excerpt(bug, window), background, self.spec.input_tokens)
            if messages and messages not in conversations.values():
                conversations[window] = messages
        return conversations

    def _replies(self, conversations: dict[Window, Messages]) -> dict[Window, Reply]:
        """Those that came. Raises `ModelUnavailable` if none did."""
        with naming_if_unavailable(self.name):
            outcomes = dict(zip(conversations, self.server.ask(list(conversations.values())), strict=True))
            replies = {window: outcome for window, outcome in outcomes.items() if isinstance(outcome, Reply)}
            problems = [outcome for outcome in outcomes.values() if isinstance(outcome, ModelUnavailable)]
            if not replies:
                raise problems[0]
        if problems:
            notice(f"{self.name} answered through only some of its windows: {problems[0]}")
        return replies
