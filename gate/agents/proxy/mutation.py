"""Makes a program's request that of its mutant."""

from collections import Counter
from copy import deepcopy

from gate.core.json_values import Json, as_text
from gate.model.formats.base import Format
from gate.spec.rewrites import Rewrites
from gate.text.statements import rewritten, statements


def mutated(api: Format, request: Json, rewrites: Rewrites) -> Json:
    """A copy. The rules were counted over all of a trial's prompts, and each prompt may be in several parts.

    So the count of a repeated statement runs on from part to part, and starts again in each request: a prompt that is
    sent anew with the time in it must lack the rule every time.
    """
    request = deepcopy(request)
    for function in api.functions(request):
        function.update(rewrites.in_tool(as_text(function.get("name")), function))
    total = Counter(each.key for each in statements(api.system(request)))
    entries = [entry for entry in rewrites.entries if entry.tool is None and entry.key in total]
    before = Counter[str]()

    def rewrite(part: str) -> str:
        replacements = {(it.key, it.nth % total[it.key] - before[it.key]): it.text for it in entries}
        before.update(each.key for each in statements(part))
        return rewritten(part, replacements)

    return api.with_system(request, rewrite) if entries else request
