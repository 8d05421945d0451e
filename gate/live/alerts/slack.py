"""A page as the JSON of a Slack incoming webhook, which Mattermost and others take too."""

import re
from urllib.parse import quote

from gate.live.alerts.wording import facts, quotation, title
from gate.live.pager import Page

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "`": "'"})
# Slack links bare addresses and domains even in a code block, and other receivers act on a bare @name.
_LINKABLE = re.compile(r"(?<=@)(?=\w)|(?<=:)(?=//)|(?<=\w\.)(?=[^\W\d])")
_BREAK = "\u200b"


def slack_message(page: Page) -> dict[str, object]:
    mark = ":white_check_mark:" if page.is_recovery else ":rotating_light:"
    lines = [f"{mark} *{_escaped(title(page))}*", *map(_escaped, facts(page))]
    if quoted := quotation(page):
        lines.append(f"```\n{_LINKABLE.sub(_BREAK, quoted).translate(_ESCAPES)}\n```")
    if page.link:
        address = quote(page.link, safe="%/:?#[]@!$&'()*+,;=").translate(_ESCAPES)
        label = "Open the failing trace" if page.incident.failure else "Open the report"
        lines.append(f"<{address}|{label}>" if page.link.lower().startswith("http") else f"{label}: {address}")
    return {"text": "\n".join(lines), "unfurl_links": False, "unfurl_media": False}


def _escaped(text: str) -> str:
    return text.replace("@", f"@{_BREAK}").translate(_ESCAPES)
