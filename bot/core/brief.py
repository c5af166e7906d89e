"""All that a new chat needs to carry on."""

from dataclasses import dataclass

from bot.core.evidence import Evidence
from bot.core.gate.report import Report
from bot.core.lineage import Lineage
from bot.core.message import Message
from bot.core.model import Pull


@dataclass(frozen=True)
class ReadingList:
    """The context files in reading order, all at one commit."""

    pin: str = ""
    urls: tuple[str, ...] = ()
    problems: tuple[Message, ...] = ()


@dataclass(frozen=True)
class Brief:
    pull: Pull
    report: Report
    evidence: Evidence
    lineage: Lineage
    reading: ReadingList
