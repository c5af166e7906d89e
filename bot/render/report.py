"""The Markdown of `handoff report`."""

from collections.abc import Sequence

from bot.core.lineage import Lineage
from bot.core.model import Issue
from bot.core.work import Chapter
from bot.render import escape
from bot.render.markdown import render_whole


def history(work_item: str, lineage: Lineage, chapters: Sequence[Chapter], notes: Sequence[str]) -> str:
    plans = [chapter for chapter in chapters if isinstance(chapter.place, Issue)]
    urls = {(chapter.repository, chapter.place.number): chapter.place.url for chapter in chapters}
    values = {"work_item": work_item, "lineage": lineage, "chapters": chapters, "plans": plans, "notes": notes}
    return escape.undefused(render_whole("report.md", **values, urls=urls, receipt_length=300))
