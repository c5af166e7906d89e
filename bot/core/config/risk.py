"""How risky a change is, by the paths that it touches."""

from collections.abc import Collection, Mapping, Sequence

from pathspec import GitIgnoreSpec

from bot.core.config.policy import Risk, Tier


def classify(patterns: Mapping[Tier, Sequence[str]], paths: Collection[str] | None) -> Risk:
    """The highest tier among the paths. `paths` is None when the list is incomplete."""
    if paths is None:
        return Risk(Tier.UNKNOWN, "GitHub did not list all changed files")
    specs = {tier: GitIgnoreSpec.from_lines(patterns[tier]) for tier in (Tier.HIGH, Tier.STANDARD, Tier.LOW)}
    examples: dict[Tier, str] = {}
    for path in paths:
        examples.setdefault(next((tier for tier, spec in specs.items() if spec.match_file(path)), Tier.UNKNOWN), path)
    for tier in (Tier.HIGH, Tier.UNKNOWN, Tier.STANDARD, Tier.LOW):
        if tier in examples:
            return Risk(tier, f"`{examples[tier]}` is in {'no tier' if tier is Tier.UNKNOWN else 'that tier'}")
    return Risk()
