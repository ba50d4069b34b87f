"""From a tool's output to the methods, and then the lines, that it points to."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.fix.failures.failure import Failure, Frame
from ctxrepair.fix.failures.reading import first_message, read_failures
from ctxrepair.fix.locate.embedded import wrapped_lines
from ctxrepair.fix.locate.places import Locator, Place
from ctxrepair.fix.locate.suspects.evidence import Evidence, is_production
from ctxrepair.fix.locate.suspects.features import Candidates, gather_candidates
from ctxrepair.fix.locate.suspects.ranking import Suspect, line_chances, rank_suspects
from ctxrepair.fix.locate.suspects.reasons import reasons_for
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.report import Report, Result
from ctxrepair.impact.wording import result_of
from ctxrepair.index.places import lines_of
from ctxrepair.index.texts import Texts

METHODS_SEARCHED = 10  # the likeliest, whose lines compete
LONGEST_QUOTE = 120  # characters of a diagnostic, in a reason

LOOKED_FOR = (
    "a stack trace, or a compiler's or linter's PATH:LINE, in a file of this repository",
    "the name of a failed test, as pytest, JUnit, Jest, go test and the like print it",
    "a message that the code itself spells out",
    "an uncommitted change to production code",
)


class FailureSearch:
    """Compilers and linters name the line. For any other failure, the index has to find it."""

    def __init__(self, locator: Locator, output: str, hint: str = "") -> None:
        self._locator = locator
        self._project = locator.project
        self._output = output
        self._hint = hint
        self._texts = Texts(locator.snapshot)
        self.failures = read_failures(output, self._project, self._texts)

    def report(self, top: int) -> Report:
        """The answer to `--locate`."""
        if self._diagnosed:
            return Report(results=tuple(self._diagnosed_results())[: top or None])
        suspects = self._suspects[: top or None]
        evidence, index = self._evidence, self._evidence.index
        targets = [lines_of(test.place.path, test.place.line, test.place.line) for test in evidence.tests]
        results = []
        for suspect in suspects:
            place = index.place_at(*suspect.frame) if suspect.frame else index.method(suspect.method or 0)
            reasons = reasons_for(evidence, self._candidates, suspect)
            results.append(result_of(place, suspect.chance, targets[0] if targets else place, reasons))
        return Report(tuple(dict.fromkeys(targets)), tuple(results))

    def places(self, most: int) -> list[Place]:
        """The likeliest lines, each with the chance that it holds the fault."""
        chances = self._diagnosed or self._line_chances(self._suspects[:METHODS_SEARCHED])
        best = sorted(chances, key=lambda frame: -chances[frame])
        places = [
            Place(self._locator.file(path), line, line, chances[Frame(path, line)]) for path, line in best
        ]
        places = [place for place in places if place.line not in wrapped_lines(place.file)][:most]
        if not places:
            raise CtxError("the failure points to no line that fix can edit; name one, as in PATH:LINE")
        return self.explained(places)

    def explained(self, places: Sequence[Place]) -> list[Place]:
        """The places, each with what the output says of it."""
        return [self._with_error(place) for place in places]

    def weighed(self, places: Sequence[Place]) -> list[Place]:
        """The lines of methods that the user named, in the order that the failure suggests."""
        if len(places) == 1 or not self.failures:
            return self.explained(places)
        methods = dict.fromkeys(self._evidence.index.method_at(each.file.path, each.line) for each in places)
        chances = self._line_chances([Suspect(1, method) for method in methods if method is not None])
        weights = [chances.get(Frame(place.file.path, place.line), 1 / len(places)) for place in places]
        weighed = [each._replace(weight=w / sum(weights)) for each, w in zip(places, weights, strict=True)]
        return self.explained(sorted(weighed, key=lambda place: -place.weight))

    def _with_error(self, place: Place) -> Place:
        """That of the failure that comes nearest to it."""

        def distance(failure: Failure) -> float:
            own = [frame.line for frame in failure.frames if frame.path == place.file.path]
            return min((max(place.line - line, line - place.end_line, 0) for line in own), default=10**6)

        if not self.failures:
            return place._replace(error=first_message(self._output))
        failure = min(self.failures, key=distance)
        if distance(failure) > 0 and not failure.is_diagnostic:  # a wrong value may come from anywhere
            failure = next((each for each in self.failures if not self._in_product(each)), failure)
        raised_at = self._in_product(failure)[:1]
        fails_elsewhere = any(
            path != place.file.path or not place.line <= line <= place.end_line for path, line in raised_at
        )
        return place._replace(error=failure.message, fails_elsewhere=fails_elsewhere)

    def _in_product(self, failure: Failure) -> list[Frame]:
        return [frame for frame in failure.frames if is_production(self._project, self._texts, frame)]

    @cached_property
    def _diagnosed(self) -> dict[Frame, float]:
        """The chance of each line that a compiler or a linter names. Later errors tend to follow on."""
        frames = [frame for each in self.failures if each.is_diagnostic for frame in self._in_product(each)]
        total = sum(1 / rank for rank in range(1, len(frames) + 1))
        return {frame: 1 / rank / total for rank, frame in enumerate(frames, 1)}

    def _diagnosed_results(self) -> Iterator[Result]:
        index = self._project.index(self._locator.snapshot)
        by_place: dict[object, list[Frame]] = {}
        for frame in self._diagnosed:
            by_place.setdefault(index.place_at(*frame), []).append(frame)
        messages = {failure.frames[0]: failure.message.partition("\n")[0] for failure in self.failures}
        for frames in sorted(
            by_place.values(), key=lambda each: -sum(map(self._diagnosed.__getitem__, each))
        ):
            place = index.place_at(*frames[0])
            reasons = [
                Reason(ReasonKind.DIAGNOSED, Location(*frame), (messages[frame][:LONGEST_QUOTE],))
                for frame in frames
            ]
            yield result_of(place, sum(map(self._diagnosed.__getitem__, frames)), place, reasons)

    @cached_property
    def _evidence(self) -> Evidence:
        index = self._project.index(self._locator.snapshot)
        failures = self.failures or [Failure(first_message(self._output))]
        return Evidence(self._project, index, self._texts, failures, self._hint)

    @cached_property
    def _candidates(self) -> Candidates:
        candidates = gather_candidates(self._evidence)
        if self._evidence.tests or any(map(self._in_product, self.failures)):
            return candidates
        # Shared words alone would give an answer to any text at all.
        return candidates.only(candidates.features["holds_message"] + candidates.features["uncommitted"] > 0)

    @cached_property
    def _suspects(self) -> list[Suspect]:
        suspects = rank_suspects(self._evidence, self._candidates)
        if not suspects:
            raise self._no_clue()
        if not self.failures and not self._candidates.features["holds_message"].any():
            notice("the output names no line and no test here, so only the uncommitted change is searched")
        return suspects

    def _no_clue(self) -> CtxError:
        cure = "name the place, as in PATH:LINE or Foo#bar"
        if self._evidence.tests:
            test = self._project.repo.shown_path(self._evidence.tests[0].file.path)
            return CtxError(
                f"the failure is in {test}, which reaches no production code that is known; {cure}"
            )
        message = f"the failure names no production code and no test; {cure}. These were looked for:"
        return CtxError(message, details=LOOKED_FOR)

    def _line_chances(self, suspects: Sequence[Suspect]) -> dict[Frame, float]:
        index = self._evidence.index
        chances = {}
        for suspect in suspects:
            if suspect.method is None:
                assert suspect.frame
                chances[suspect.frame] = suspect.chance
                continue
            place = index.method(suspect.method)
            span = range(place.line, place.end_line + 1)
            lines = sorted(self._locator.searchable_lines(place.path).intersection(span))
            lines = [line for line in lines if index.method_at(place.path, line) == suspect.method]
            if lines:
                for line, chance in zip(
                    lines, line_chances(self._evidence, suspect.method, lines), strict=True
                ):
                    chances[Frame(place.path, line)] = suspect.chance * chance
        return chances
