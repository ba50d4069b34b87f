"""What warns whatever the model thinks.

These cases are too rare for the model to learn how sure they are. Their limits were chosen on the training
projects, where together they warn of 2% of ordinary commits. The model's thresholds leave room for that.
"""

from collections import defaultdict

from ctxrepair.check.leftovers.leftover import Features
from ctxrepair.check.leftovers.reading.lines import CLEAR_DEFINITION, WEAK_DEFINITION
from ctxrepair.check.leftovers.reading.paths import FileKind
from ctxrepair.check.leftovers.same_edit.rewrites import Action

MOST_HOLDERS = 6  # untouched files; when more mention a name, something else provides it
DEEPEST_MEMBER = 4  # columns of indentation; what is defined deeper is mostly a local variable
FEWEST_DONE = 3  # lines that got an edit, before it counts as meant for all
MOST_MISSED = 3  # lines that did not; more were left on purpose
LEAST_LINE_LIKENESS = 0.7
FEWEST_LISTED = 3  # siblings


def holds_anywhere(given: Features) -> bool:
    features = defaultdict(float, given)
    if features["unused"]:
        return _is_unused(features)
    if features["stale_name"] and not features["name_added"]:
        return _names_removed_file(features) if features["name_of_file"] else _is_stale_name(features)
    if features["has_old_text"] and not features["cause_comment"] and not features["spot_comment"]:
        return _is_missed_by_sweep(features) or _is_in_other_branch(features)
    return bool(features["missing_member"]) and _lacks_only_new_member(features)


def _is_unused(features: Features) -> bool:
    """An import or a private definition, in the file that lost its last use."""
    if features["spot_kind"] > FileKind.TEST or features["cause_comment"] or not features["same_file"]:
        return False
    if features["name_rows"] != 1 or features["already_unused"]:
        return False
    is_private = features["spot_private"] and not features["spot_public"]
    return bool(features["spot_import"] or (is_private and features["use_removed"]))


def _is_stale_name(features: Features) -> bool:
    is_exact = not features["name_respelled"] and not features["part_of_longer"]
    is_rare = features["name_sought_elsewhere"] > 0 and features["name_holders"] <= MOST_HOLDERS
    if not (is_exact and is_rare and features["name_compound"]):
        return False
    rules = (_lost_its_definition, _lost_its_key, _is_missed_by_rename, _is_renamed_option)
    return any(rule(features) for rule in rules)


def _lost_its_definition(features: Features) -> bool:
    """Of a function, a type or a member of production code. Few mend a comment unless it takes one word."""
    is_member = features["cause_kind"] == FileKind.CODE and features["cause_indentation"] <= DEEPEST_MEMBER
    if not is_member or features["cause_defines"] != CLEAR_DEFINITION or features["still_defined"]:
        return False
    return bool(features["spot_kind"] > FileKind.TEST or features["renamed"] or not features["spot_comment"])


def _lost_its_key(features: Features) -> bool:
    """A field or a setting went, with the line that gave it a value."""
    if features["cause_defines"] != WEAK_DEFINITION or features["cause_kind"] != FileKind.CODE:
        return False
    return features["done"] > 1 and _are_few_uses_left(features)


def _is_missed_by_rename(features: Features) -> bool:
    return features["renamed"] > 0 and features["done"] >= FEWEST_DONE and _are_few_uses_left(features)


def _are_few_uses_left(features: Features) -> bool:
    if features["spot_comment"] or features["survivors_defining"]:
        return False
    return features["survivors"] <= MOST_MISSED


def _is_renamed_option(features: Features) -> bool:
    """Production code gave it a new name everywhere, though no line looks like its definition."""
    if not features["renamed"] or features["new_files"] or features["cause_defines"] == CLEAR_DEFINITION:
        return False
    was_in_product = features["cause_kind"] == FileKind.CODE and not features["cause_comment"]
    return was_in_product and not features["survivors_in_product"] and not features["spot_in_code"]


def _names_removed_file(features: Features) -> bool:
    """Not if the folders before the name show that another file is meant."""
    if features["leads_to_file"] or features["folders_foreign"] or features["spot_comment"]:
        return False
    if features["name_has_suffix"]:
        return features["spot_kind"] >= FileKind.CONFIG or features["leads_to_gone_file"] > 0
    is_rare = features["name_compound"] > 0 and features["name_holders"] <= MOST_HOLDERS
    return is_rare and not features["still_defined"] and not features["part_of_longer"]


def _is_missed_by_sweep(features: Features) -> bool:
    """The change took a name out of several lines alike, and out of all but these."""
    if features["action"] != Action.REPLACE or features["name_added"] or not features["old_names_lost"]:
        return False
    is_nearly_done = features["done"] >= FEWEST_DONE and features["survivors"] < MOST_MISSED
    return is_nearly_done and not features["common_tokens_lacking"]


def _is_in_other_branch(features: Features) -> bool:
    """Of an `#if`, which the author's compiler did not see."""
    is_unseen = features["other_branch"] > 0 and features["spot_conditional"] > 0
    return is_unseen and features["line_likeness"] > LEAST_LINE_LIKENESS


def _lacks_only_new_member(features: Features) -> bool:
    """A switch, a copy or a manifest that has all the siblings of a name that is new to the project."""
    if features["coverage"] < 1 or features["listed"] < FEWEST_LISTED or features["new_files"]:
        return False
    if features["in_comments"] or features["member_is_function"] or features["spot_kind"] == FileKind.TEST:
        return False
    if features["name_of_file"]:
        return features["name_has_suffix"] > 0 and features["spot_kind"] == FileKind.CONFIG
    is_copy = features["same_pattern"] == 1 and features["cause_defines"] > 0
    return features["is_case"] > 0 or (is_copy and features["spot_kind"] == FileKind.CODE)
