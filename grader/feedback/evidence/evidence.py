"""All that is known about one student's failure on one exercise."""

from dataclasses import dataclass
from functools import cached_property

from grader.errors import GraderError
from grader.feedback.evidence.counterexample import PoolSearch
from grader.feedback.evidence.study import Study
from grader.judge.trial import Reply, Trial


@dataclass
class Evidence:
    study: Study
    search: PoolSearch
    scored: Trial  # It may rule a cause out. Nothing in it may be quoted.
    is_helped: bool  # The reference answered for a helper, so no reply may be quoted.
    source: str  # The student's definition.

    @cached_property
    def unscored(self) -> list[Reply]:
        """Replies to the pool, and to further cases if none of those fails. Smallest first."""
        replies = self.search.replies(self.study.pool, self.scored)
        if all(reply.is_right for reply in replies):
            replies = replies + self.further
        return replies

    @cached_property
    def further(self) -> list[Reply]:
        try:
            return self.search.replies(self.study.further, self.scored)
        except GraderError:  # A rule could not cope with an answer. That must not cost a score.
            return []

    @cached_property
    def failing(self) -> list[Reply]:
        """The unscored replies that are wrong."""
        return [reply for reply in self.unscored if not reply.is_right]

    @cached_property
    def wrong(self) -> list[Reply]:
        """Every wrong reply, scored or not."""
        return [*self.failing, *self.scored.wrong]

    @cached_property
    def replies(self) -> list[Reply]:
        """Every reply. The wrong ones come first, since they rule most causes out at once."""
        return sorted([*self.unscored, *self.scored.replies], key=lambda reply: reply.is_right)
