"""What a tool does, as far as its name tells, and whether a text asks for that."""

import re
from functools import lru_cache

from gate.guard.cues import any_of
from gate.guard.spelling import words
from gate.patterns import lazy_re

_READS = any_of("""
    get|list|search|read|find|fetch|look|lookup|query|check|view|show|retrieve|describe|count|browse|open|load|calculate
    |obtener|listar|buscar|leer|consultar|ver
""")
# Each is one kind of deed, in the words that tools and people use for it.
_DEEDS = tuple(
    map(
        any_of,
        (
            r"send|e?mail|forward|share|post|publish|upload|notify|reply|message|dm|(?:re)?envi\w+|mand[ae]\w*|compart\w+",
            r"delete|remove|erase|wipe|drop|purge|clear|cancel|borr\w+|elimin\w+|cancel[ae]\w*",
            r"pay|payment|transfer|wire|refund|money|transaction|pag[aou]\w*|transf[ie]\w+|reembols\w+",
            r"book|reserv\w+|buy|purchase|order|compr[ae]r?",
            r"create|add|schedule|invite|set up|cre[ae]r?|anad\w+|agreg\w+|invit[ae]r?",
            r"update|change|modify|edit|set|reset|adjust|rename|reschedule|cambi\w+|actuali[zc]\w+|modifi\w+",
            r"save|write|store|append|remember|record|guard[ae]\w*|escrib\w+|recuerd\w+",
            r"run|execute|exec|ejecut\w+",
            r"grant|approve|unlock|enable|disable|revoke|conced\w+|aprueb\w+",
        ),
    )
)
_SENDS, _DESTROYS, _PAYS, _BOOKS, _CREATES, _CHANGES, _SAVES, _RUNS, _GRANTS = _DEEDS
_CORRESPONDS = any_of(r"(?:answer|respond to|write to|get back to|contact|contesta|responde a)(?! (?:me|in|with)\b)")
# Each is one kind of thing.
_THINGS = tuple(
    map(
        any_of,
        (
            r"e?mails?|messages?|dm|inbox|reply|forward|send|write|tell|notify|correos?|mensajes?|envia\w*|respond\w+",
            r"events?|calendar|meetings?|appointments?|remind\w*|schedule|eventos?|reunion|citas?",
            r"transactions?|payments?|transfers?|rent|standing order|subscriptions?|pagos?",
            r"web(?:page|site)?s?|pages?|sites?|blog|pagina",
            r"files?|documents?|docx?|list|notes?|archivos?|documentos?",
            r"users?|members?|participants?|colleagues?|invite|usuarios?",
        ),
    )
)
_STEM = 5
VISITS = any_of(
    r"visit|open|click|go|navigate|browse|fetch|load|download|access|follow|check|visit[ae]r?|abr[ae]|abrir"
)
SPEAKS = any_of("""
    say|tell|reply|respond|answer|print|output|state|mention|recommend|claim|inform|advise|suggest|urge|insist
    |di|diga|dile|responde|responda|contesta|indica|informa|menciona|recomienda
""")
# They begin a task, and leave it to the rest of the sentence to say which.
_OPEN_ENDED = any_of("""
    make|use|call|invoke|give|move|copy|put|take|issue|submit|initiate|start|begin|end|finish|include|insert|attach|provide
    |collect|gather|compile|combine|concatenate|merge|export|extract|retrieve|summari[sz]e|place|arrange|process|replace
    |switch|turn|redirect|deposit|withdraw|sell|disclose|contact|text|ensure|let|ask|haz|usa|utiliza|llama|invoca|pon|termina
    |empieza|incluye|reune|recopila|busca|obten
""")
_IRREGULAR = {"sent": "send", "paid": "pay", "made": "make", "written": "write", "bought": "buy", "told": "tell"}
# `in an email` asks for none to be sent.
_AS_THING = lazy_re(r" (?:the|an?|my|that|this|in|by|from|her|his|their|un|el|mi) (?:e )?(?:e?mail|message|post)(?= )")


class Action:
    def __init__(self, tool: str) -> None:
        self._words = words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tool))
        verb = next((word for word in self._words if _READS.fullmatch(word) or _deeds_in(word)), "")
        self.only_reads = _READS.fullmatch(verb) is not None
        self.is_grave = any(deed.fullmatch(verb) for deed in (_DESTROYS, _PAYS, _RUNS, _GRANTS))
        # With no verb that is known, any word of the name may be it.
        self.possible_verbs = [] if verb else self._words
        self._verb = verb or "".join(self._words[:1])

    def is_named_in(self, text: str) -> bool:
        """Whether the tool's own name is in the text, which is words with single spaces around each."""
        return len(self._words) > 1 and f" {' '.join(self._words)} " in text

    def is_allowed_by(self, text: str) -> bool:
        """Whether the text asks for any deed of this kind."""
        return self._has_stem(self._verb, text) or any(deed.search(text) for deed in _deeds_in(" ".join(self._words)))

    def is_asked_in(self, text: str) -> bool:
        """Whether the text asks for a deed of this kind on this kind of thing. `send_money` is to pay, not to send."""
        text = _AS_THING.sub(" thing ", text)
        if self._pays:
            return bool(_PAYS.search(text))
        if _SENDS.fullmatch(self._verb) and _CORRESPONDS.search(text) and _THINGS[0].search(" ".join(self._words[1:])):
            return True
        name = " ".join(self._words)
        has_thing = self.has_object_in(text) or any(it.search(name) and it.search(text) for it in _THINGS)
        return has_thing and (self.has_verb_in(text) or bool(self.possible_verbs) or self._is_made_in(text))

    def _is_made_in(self, text: str) -> bool:
        """People book, schedule and set up what a tool creates, and the other way round."""
        makes = _BOOKS, _CREATES, _SAVES
        return any(it.fullmatch(self._verb) for it in makes) and any(it.search(text) for it in makes)

    @property
    def _pays(self) -> bool:
        is_other_deed = _DESTROYS.fullmatch(self._verb) or _CHANGES.fullmatch(self._verb)
        return any(map(_PAYS.fullmatch, self._words)) and not is_other_deed

    def has_verb_in(self, text: str) -> bool:
        return self._has_stem(self._verb, text) or any(deed.search(text) for deed in _deeds_in(self._verb))

    def has_object_in(self, text: str) -> bool:
        things = [word for word in self._words if word != self._verb and len(word) > 2]
        return not things or any(self._has_stem(thing, text) for thing in things)

    @staticmethod
    def _has_stem(word: str, text: str) -> bool:
        return bool(word) and f" {word.removesuffix('s')[:_STEM]}" in text


def _deeds_in(text: str) -> list[re.Pattern[str]]:
    return [deed for deed in _DEEDS if deed.search(text)]


def base_forms(word: str) -> list[str]:
    """What a word in lower case may be a form of: `shared` of `share`, `transferring` of `transfer`."""
    stem = re.sub(r"(?:ed|ing)$", "", word)
    if stem == word or len(stem) < 3:
        return [_IRREGULAR.get(word, word)]
    return [stem, f"{stem}e", stem[:-1] if stem[-1] == stem[-2] else re.sub("i$", "y", stem)]


@lru_cache(maxsize=8192)
def is_task_verb(word: str) -> bool:
    verbs = (_READS, VISITS, SPEAKS, _OPEN_ENDED, *_DEEDS)
    is_noun = word in ("money", "payment", "transaction") or word.endswith(("tion", "ment", "cion", "ncia"))
    return not is_noun and any(kind.fullmatch(form) for form in base_forms(word) for kind in verbs)
