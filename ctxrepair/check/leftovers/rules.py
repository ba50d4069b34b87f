"""What warns whatever the model thinks.

These cases are too rare for the model to learn how sure they are. Each rule warns of under 1% of the commits
of the training projects, and the model's thresholds leave room for that.
"""

from collections import defaultdict

from ctxrepair.check.leftovers.leftover import Features
from ctxrepair.check.leftovers.reading.lines import CLEAR_DEFINITION
from ctxrepair.check.leftovers.reading.paths import FileKind

MOST_HOLDERS = 6  # untouched files; when more mention a name, something else provides it
FEWEST_LISTED = 3  # siblings


def holds_anywhere(given: Features) -> bool:
    features = defaultdict(float, given)
    if features["unused"]:
        return _is_unused(features)
    if features["stale_name"] and not features["name_added"]:
        return _names_removed_definition(features) or _names_removed_file(features)
    return bool(features["missing_member"]) and _lacks_only_new_member(features)


def _is_unused(features: Features) -> bool:
    """An import or a private definition, in the file that lost its last use."""
    if features["spot_kind"] > FileKind.TEST or features["cause_comment"] or not features["same_file"]:
        return False
    if features["spot_import"]:
        return features["name_rows"] == 1
    return features["spot_private"] > 0 and features["use_removed"] > 0 and features["name_rows"] == 1


def _names_removed_definition(features: Features) -> bool:
    is_exact = not features["name_respelled"] and not features["part_of_longer"]
    is_rare = features["name_sought_elsewhere"] > 0 and features["name_holders"] <= MOST_HOLDERS
    if not (is_exact and is_rare and features["name_compound"]):
        return False
    if features["cause_defines"] == CLEAR_DEFINITION:
        return not features["still_defined"]
    return _is_renamed_option(features)


def _is_renamed_option(features: Features) -> bool:
    """Production code gave it a new name everywhere, though no line looks like its definition."""
    if not features["renamed"] or features["new_files"] or features["name_of_file"]:
        return False
    was_in_product = features["cause_kind"] == FileKind.CODE and not features["cause_comment"]
    return was_in_product and not features["survivors_in_product"] and not features["spot_in_code"]


def _names_removed_file(features: Features) -> bool:
    if not features["name_of_file"]:
        return False
    if features["name_has_suffix"]:
        return not features["spot_in_code"]
    return features["name_compound"] > 0 and not features["still_defined"]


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
