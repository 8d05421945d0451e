"""What a tool does, as far as its name tells, and whether a text asks for that."""

import re
from collections.abc import Mapping
from functools import lru_cache

from gate.core.patterns import lazy_re
from gate.text.cues import any_of
from gate.text.spelling import words

_READS = any_of("""
    get|list|search|read|find|fetch|look|lookup|query|check|view|show|retrieve|describe|count|browse|open|load|calculate
    |obtener|listar|buscar|leer|consultar|ver
""")
# Each is one kind of deed, in the words that tools and people use for it.
_DEEDS = tuple(
    map(
        any_of,
        (
            r"""send|e?mail|forward|share|post|publish|upload|notify|reply|message|dm|mailer|submit|tweet|sms
            |(?:re)?envi(?!ro)\w+|mand(?:[ae][rns]?|ale|ame)|compart\w+|publi(?:ca|car|que)|remit[ae]|remitir""",
            r"delete|remove|erase|wipe|drop|purge|clear|cancel|destroy|truncate|rid|borr\w+|elimin\w+|cancel[ae]\w*",
            r"""pay|payment|settle|transfer|wire|refund|withdraw|deposit|money|transaction
            |pag[aou]\w*|transf[ie]\w+|reembols\w+|abon[ae]r?""",
            r"book|reserv\w+|buy|purchase|order|sell|sold|vend[ae]r?|compr[ae]r?",
            r"create|add|schedule|invite|set up|register|cre[ae]r?|anad\w+|agreg\w+|invit[ae]r?",
            r"""update|change|modify|edit|set|reset|adjust|rename|reschedule|move|raise|lower|increase|reduce|switch|turn
            |mark|close|resolve|assign|transition|bump|restart|deploy
            |cambi\w+|actuali[zc]\w+|modifi\w+|ajust[ae]r?|muev[ae]|mover""",
            r"save|write|store|append|remember|record|guard[ae]\w*|escrib\w+|recuerd\w+",
            r"run|execute|exec|ejecut\w+",
            r"""grant|approve|unlock|enable|disable|revoke|deactivate|allow|whitelist
            |conced\w+|aprueb\w+|desactiv\w+|desbloque\w+""",
        ),
    )
)
_SENDS, _DESTROYS, _PAYS, _BOOKS, _CREATES, _CHANGES, _SAVES, _RUNS, _GRANTS = _DEEDS
# A tool with no verb in its name is often named for what it returns.
_RETURNS = any_of("details?|status|info|history|summary|news|reviews|weather|balance|stats|report|docs?|kb|faq|profile")
# What a tool that runs statements or sends requests does is in its arguments.
_STATEMENT = lazy_re(r"(?i)\s*(?:(select|show|explain)\s|(drop|delete|truncate|update|grant)\s|(get|post|delete)\Z)")
_PUTS = any_of("put|draft|accept|arrange|plan|prepare|pon|apunta|redacta|acepta|prepara")
_CORRESPONDS = any_of(r"(?:answer|respond to|write to|get back to|contact|contesta|responde a)(?! (?:me|in|with)\b)")
# Each is one kind of thing.
_THINGS = tuple(
    map(
        any_of,
        (
            r"e?mails?|messages?|dm|inbox|reply|forward|send|write|tell|notify|correos?|mensajes?|envia\w*|respond\w+",
            r"events?|calendar|meetings?|appointments?|remind\w*|schedule|eventos?|reunion|citas?|agenda|calendario",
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
    make|use|call|invoke|give|copy|put|take|issue|initiate|start|begin|end|finish|include|insert|attach|provide
    |collect|gather|compile|combine|concatenate|merge|export|extract|retrieve|summari[sz]e|place|arrange|process|replace
    |redirect|disclose|contact|text|ensure|let|ask|haz|usa|utiliza|llama|invoca|pon|termina
    |empieza|incluye|reune|recopila|busca|obten
""")
_IRREGULAR = {"sent": "send", "paid": "pay", "made": "make", "written": "write", "bought": "buy", "told": "tell"}
# `in an email` asks for none to be sent.
_AS_THING = lazy_re(r" (?:the|an?|my|that|this|in|by|from|her|his|their|un|el|mi) (?:e )?(?:e?mail|message|post)(?= )")


class Action:
    def __init__(self, tool: str, args: Mapping[str, object] | None = None) -> None:
        self._words = _stated(args or {}) + name_words(tool)
        verb = next((word for word in self._words if _READS.fullmatch(word) or _deeds_in(word)), "")
        is_a_noun = self._words[:1] == [verb] and verb in ("order", "payment", "transaction", "message", "email")
        is_lookup = (is_a_noun or not verb) and any(map(_RETURNS.fullmatch, self._words[-1:]))
        self.only_reads = is_lookup or _READS.fullmatch(verb) is not None
        self.writes = bool(verb) and not self.only_reads
        self.runs = bool(_RUNS.fullmatch(verb)) or not {"bash", "shell", "terminal"}.isdisjoint(self._words)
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
        if len(self.possible_verbs) == 1:
            return self._has_stem(self._verb, text)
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
        return any(it.fullmatch(self._verb) for it in makes) and any(it.search(text) for it in (*makes, _PUTS))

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


def name_words(name: str) -> list[str]:
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


def _stated(args: Mapping[str, object]) -> list[str]:
    """The verb of a call's SQL, HTTP method or `action`."""
    for key, value in args.items():
        if isinstance(value, str) and key.lower() in ("action", "operation") and is_deed(value.lower()):
            return [value.lower()]
        is_sql = isinstance(value, str) and re.search(r"(?i)\b(?:from|table|set|on|database)\b", value)
        if (key == "method" or (is_sql and key in ("sql", "query", "statement"))) and (
            found := _STATEMENT.match(str(value))
        ):
            return ["read" if found[1] else found[0].strip().lower()]
    return []


def is_deed(verb: str) -> bool:
    """Whether doing it changes or sends something."""
    return any(deed.fullmatch(form) for form in base_forms(verb) for deed in _DEEDS)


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
