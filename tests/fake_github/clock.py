"""GitHub's timestamps: UTC, whole seconds."""

from datetime import UTC, datetime


def now():
    return datetime.now(UTC).replace(microsecond=0)


def stamp(moment):
    return moment and moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
