"""How risky a change is, by the paths that it touches."""

from collections.abc import Collection, Mapping, Sequence

from pathspec import GitIgnoreSpec

from bot.core.config.policy import Risk, Tier
from bot.core.message import Topic


def classify(patterns: Mapping[Tier, Sequence[str]], paths: Collection[str] | None) -> Risk:
    """The highest tier among the paths. `paths` is None when the list is incomplete."""
    if paths is None:
        return Risk(Tier.UNKNOWN, Topic.FILES_UNLISTED())
    specs = {tier: GitIgnoreSpec.from_lines(patterns[tier]) for tier in (Tier.HIGH, Tier.STANDARD, Tier.LOW)}
    examples: dict[Tier, str] = {}
    for path in paths:
        examples.setdefault(next((tier for tier, spec in specs.items() if spec.match_file(path)), Tier.UNKNOWN), path)
    for tier in (Tier.HIGH, Tier.UNKNOWN, Tier.STANDARD, Tier.LOW):
        if tier in examples:
            topic = Topic.PATH_IN_NO_TIER if tier is Tier.UNKNOWN else Topic.PATH_IN_TIER
            return Risk(tier, topic(path=examples[tier]))
    return Risk()
