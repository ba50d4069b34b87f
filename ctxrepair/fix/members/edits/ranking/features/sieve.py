"""The features that are cheap enough to compute for every candidate."""

import numpy as np

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.generators.pool import Family, Pool
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.features.batch import EditBatch, FeatureColumns
from ctxrepair.fix.members.edits.ranking.features.exchange import exchange_features
from ctxrepair.fix.members.edits.ranking.features.fluency import FluencyFeatures
from ctxrepair.fix.members.edits.ranking.features.place import place_features
from ctxrepair.fix.members.edits.ranking.features.precedents import precedent_features
from ctxrepair.fix.members.edits.ranking.features.tokens import TokenFeatures


class SieveFeatures:
    def __init__(self, context: BugContext, statistics: LanguageStatistics) -> None:
        self.site = context.site
        self.statistics = statistics
        self.fluency = FluencyFeatures(context, statistics)
        self.token_features = TokenFeatures(context)

    def of(self, pool: Pool, first: int = 1) -> FeatureColumns:
        """The features of the pool's candidates from a number on; by default, of all but the original."""
        batch = EditBatch(self.site, list(pool.numbers)[first:])
        return {
            **place_features(self.site, batch),
            **self.fluency.of(batch),
            **exchange_features(self.site, batch, self.token_features),
            **precedent_features(self.site, batch, self.statistics.edits),
            **_origin_features(pool, first),
        }


def _origin_features(pool: Pool, first: int) -> FeatureColumns:
    """A candidate's strength in each family, how often it was offered, and by how many families."""
    tally = pool.tally()
    strengths = tally.strengths[first:]
    features = {f"by_{family.name.lower()}": strengths[:, family] for family in Family}
    features["votes"] = tally.votes[first:]
    features["families"] = np.count_nonzero(strengths, axis=1)
    return features
