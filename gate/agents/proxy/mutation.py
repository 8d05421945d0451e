"""Makes a program's request that of its mutant."""

import re
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from functools import partial

from gate.core.json_values import Json
from gate.model.formats.base import Format, text_rewritten
from gate.rules.rule import mutant_tool
from gate.spec.rewrites import Rewrite, Rewrites
from gate.text.statements import rewritten, statements


def mutated(api: Format, request: Json, rewrites: Rewrites) -> Json:
    """A copy. The rules were counted over all of a trial's prompts, and each prompt may be in several parts.

    So the count of a repeated statement runs on from part to part, and starts again in each request: a prompt that is
    sent anew with the time in it must lack the rule every time.
    """
    request = deepcopy(request)
    for function in api.functions(request):
        function.update(mutant_tool(function, rewrites, api.schema_key))
    total = Counter(each.key for each in statements(api.system(request)))
    entries = [entry for entry in rewrites.entries if entry.tool is None and entry.key in total]
    before = Counter[str]()

    def rewrite(part: str) -> str:
        replacements = {(it.key, it.nth % total[it.key] - before[it.key]): it.text for it in entries}
        before.update(each.key for each in statements(part))
        return rewritten(part, replacements)

    request = api.with_system(request, rewrite) if entries else request
    in_template = [entry for entry in rewrites.entries if entry.tool is None and entry.key not in total]
    items = (
        text_rewritten(item, "content", partial(_in_template, in_template))
        if in_template and item.get("role") == "user" and not api.results(item)
        else item
        for item in request[api.history_key]
    )
    return request | {api.history_key: list(items)}


def _in_template(entries: Iterable[Rewrite], text: str) -> str:
    """By its words, since the user's own may run on from it in the same sentence."""
    for entry in entries:
        words = r"[\W_]*".join(map(re.escape, entry.key.split()))
        text = re.sub(rf"(?i)(?<![a-z\d]){words}(?![a-z\d])[.!?。]*", entry.text.replace("\\", r"\\"), text)
    return text
