"""The features that are cheap enough to compute for every candidate."""

from collections.abc import Sequence

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.generators.pool import Pool
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.features.batch import EditBatch, FeatureColumns
from ctxrepair.fix.members.edits.ranking.features.exchange import exchange_features
from ctxrepair.fix.members.edits.ranking.features.fluency import FluencyFeatures
from ctxrepair.fix.members.edits.ranking.features.place import place_features
from ctxrepair.fix.members.edits.ranking.features.precedents import precedent_features, rate_features
from ctxrepair.fix.members.edits.ranking.features.tokens import TokenFeatures
from ctxrepair.syntax.lexer import Tokens


class SieveFeatures:
    def __init__(self, context: BugContext, statistics: LanguageStatistics) -> None:
        self.site = context.site
        self.statistics = statistics
        self.fluency = FluencyFeatures(context, statistics)
        self.token_features = TokenFeatures(context, statistics)

    def of(self, pool: Pool, candidates: Sequence[Tokens]) -> FeatureColumns:
        """The features of some of the pool's candidates."""
        batch = EditBatch(self.site, candidates)
        features = {
            **place_features(self.site, batch),
            **self.fluency.of(batch),
            **exchange_features(self.site, batch, self.token_features),
            **precedent_features(self.site, batch, self.statistics),
            **pool.origin_features(candidates),
        }
        return features | rate_features(features)
