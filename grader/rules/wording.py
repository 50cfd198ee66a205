"""What a student reads about a broken rule, in a report and in the public tests alike."""

from grader.rules.kinds import CodeRule
from grader.rules.sightings import Sighting, path_of

_DEEDS = {
    "loop": "runs a loop",
    "forbidden": "calls `{}`",
    "call": "calls `{}`",
    "no call": "never calls `{}`",
    "change": "changes an argument",
    "slow": "takes too long",
    "wrong": "gives no right answer on the large input",
}


def stated(rule: CodeRule) -> str:
    """Return the rule and its price, in two sentences."""
    share = {1.0: "all", 0.5: "half"}.get(rule.costs, f"{100 * rule.costs:.3g}%")
    return f"It must {rule.statement}. This rule is worth {share} of its points."


def where(sighting: Sighting) -> str:
    deed = _DEEDS[sighting.kind].format(path_of(sighting.subject)[:100])
    if not sighting.file:
        return f"Yours {deed}."
    source = sighting.source[:200].replace("`", "'")
    return f"Yours {deed} at {sighting.file[:200]}, line {sighting.line}: `{source}`"
