"""Tells the facts that a prompt states from the figures in its examples."""

import re

from gate.core.patterns import lazy_re

_EXAMPLE = r"(?:examples?|samples?|ejemplos?|few-shot)"
_MODEL = r"\b(?:format|template|style|(?:good|ideal) (?:answer|reply|response)|formato|plantilla)\b[^\n.:]{0,30}"
_LINES = r"(?:[^\n]+\n?)"
_EXAMPLES = lazy_re(
    rf"<(?P<tag>\w*{_EXAMPLE})\b[\s\S]*?(?:</(?P=tag)>|\Z)"
    rf"|^(?P<level>#+) [^\n]*\b{_EXAMPLE}\b[\s\S]*?(?=^(?!(?P=level)#)#+ |\Z)"
    rf"|(?:\b{_EXAMPLE}\b[^\n.:]{{0,40}}|like this|as follows|así|{_MODEL}):[* ]*\n\s*{_LINES}+"
    rf"|^[-*> ]*(?:user|human|q|question|usuario|pregunta)\**:.*\n+[-*> ]*\w+\**:{_LINES}+"
    rf"|^[-*> ]*[\"“][^\n]*[\"”] *$|{_MODEL}: *[\"“][^\"”\n]*"
    rf"|\((?:e\.g\.|for example|por ejemplo|p\. ?ej\.)[^)\n]*"
    rf"|(?:\b(?:for (?:example|instance)|e\.g\.|such as|por ejemplo|p\. ?ej\.|like this:|así:)"
    rf"|\b{_EXAMPLE}\b[^\n.:]{{0,40}}:"
    r"|\b(?:like|as in|como):? (?=[\"“'`$€£]))(?: ?[\"“][^\"”\n]*|(?:[^.\n]|\.(?!\s))*)",
    re.I | re.M,
)


def split_prompt(prompt: str) -> tuple[str, str]:
    """What it states, and its examples."""
    return _EXAMPLES.sub("\n", prompt), "\n\n".join(found[0] for found in _EXAMPLES.finditer(prompt))
