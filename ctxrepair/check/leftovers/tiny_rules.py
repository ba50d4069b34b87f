"""The plain cases, which stand in for the model in a tiny project.

The model has seen no project so small that every name is rare. The numbers here are choices. In projects of
ordinary size these rules would warn of a third of all commits.
"""

from collections import defaultdict

from ctxrepair.check.leftovers.leftover import Features
from ctxrepair.check.leftovers.reading.lines import CLEAR_DEFINITION
from ctxrepair.check.leftovers.reading.paths import FileKind
from ctxrepair.check.leftovers.same_edit.rewrites import Action

TINY_PROJECT = 2000  # the sum of each file's distinct words: a few hundred lines

MOST_SURVIVORS = 4  # lines that keep the replaced text; when there are more, that was meant
LEAST_LINE_LIKENESS = 0.75
FEWEST_TOKENS_MATCHED = 4
LEAST_CONTEXT_LIKENESS = 0.5  # which one equal line gives
LEAST_COVERAGE = 0.75  # the share of a member's siblings that a list holds
FEWEST_LISTED = 3  # siblings, unless the list is plainly a switch, a copy or a manifest
FEWEST_COMMITS = 4
LEAST_SHARE_OF_COMMITS = 0.8


def holds_if_tiny(given: Features) -> bool:
    features = defaultdict(float, given)
    rules = (_is_same_edit, _is_stale_name, _is_stale_file, _is_missing_member, _is_unused, _is_habit)
    return any(rule(features) for rule in rules)


def _is_same_edit(features: Features) -> bool:
    if not features["has_old_text"] or features["survivors"] > MOST_SURVIVORS:
        return False
    if features["action"] == Action.REPLACE:
        if features["block_added"] != features["block_removed"]:  # the text may have gone to another line
            return False
        is_telling = features["tokens_matched"] >= FEWEST_TOKENS_MATCHED or features["name_version"] > 0
        is_repeated = features["done"] > 1 and features["survivors"] == 1
        is_alike = features["line_likeness"] >= LEAST_LINE_LIKENESS or is_repeated
        return is_telling and is_alike and not (features["name_added"] and features["old_tokens"] == 1)
    if features["new_comment"] or features["cause_import"] or features["old_tokens"] < FEWEST_TOKENS_MATCHED:
        return False
    return features["line_likeness"] == 1 and features["likeness_across"] >= LEAST_CONTEXT_LIKENESS


def _is_stale_name(features: Features) -> bool:
    """A name in code is for the breakages to judge."""
    if not features["stale_name"] or features["spot_in_code"] or features["name_of_file"]:
        return False
    if features["name_added"] or features["cause_comment"] or features["cause_kind"] >= FileKind.DOCS:
        return False
    if features["name_version"]:
        return features["renamed"] > 0 and features["name_rarity"] > 0.5
    if not features["name_compound"] and not features["written_as_code"]:
        return False
    if features["cause_defines"] == CLEAR_DEFINITION:
        return features["still_defined"] < CLEAR_DEFINITION
    was_declared = features["cause_defines"] or features["cause_quoted"] or features["renamed"]
    return bool(was_declared) and not features["survivors_in_product"]


def _is_stale_file(features: Features) -> bool:
    if not features["stale_name"] or not features["name_of_file"] or features["spot_in_code"]:
        return False
    if features["name_has_suffix"]:
        return True
    is_listed = features["spot_kind"] == FileKind.CONFIG or features["spot_quoted"] > 0
    return (is_listed or features["name_compound"] > 0) and not features["name_added"]


def _is_missing_member(features: Features) -> bool:
    if not features["missing_member"] or features["coverage"] < LEAST_COVERAGE or features["in_comments"]:
        return False
    if features["member_is_function"] or features["spot_kind"] == FileKind.TEST:
        return False
    if features["name_of_file"]:
        return features["name_has_suffix"] > 0 or features["listed"] >= FEWEST_LISTED
    return features["is_case"] > 0 or features["same_pattern"] == 1 or features["listed"] >= FEWEST_LISTED


def _is_unused(features: Features) -> bool:
    if not features["unused"] or features["spot_kind"] > FileKind.TEST or features["cause_comment"]:
        return False
    if features["spot_import"]:
        return features["name_rows"] == 1 and features["same_file"] > 0 and not features["cause_import"]
    is_defined = features["spot_defines"] == CLEAR_DEFINITION or features["spot_indentation"] == 0
    is_hidden = features["unused_in_project"] > 0 and not features["spot_public"]
    return is_defined and is_hidden and features["use_removed"] > 0 and not features["renamed"]


def _is_habit(features: Features) -> bool:
    if not features["companion"]:
        return False
    together, apart = features["bond_together"], features["bond_apart"]
    if together >= FEWEST_COMMITS and together >= LEAST_SHARE_OF_COMMITS * (together + apart):
        return True
    is_always_changed = features["file_recent_share"] >= LEAST_SHARE_OF_COMMITS
    is_code_changed = features["cause_kind"] == FileKind.CODE
    return is_always_changed and is_code_changed and features["history_length"] >= FEWEST_COMMITS
