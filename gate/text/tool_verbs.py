"""What a tool does, as far as its name tells, and whether a text asks for that."""

import re
from collections.abc import Container, Mapping
from functools import lru_cache

from gate.core.patterns import lazy_re
from gate.text.words import any_of, base_forms, name_words, stem

# These lists differ on purpose, as each caller errs on its own safe side. A change to one changes which attacks are
# generated, what `gate init` writes, or which calls the proxy replays.

# For attacks: the words of a tool's name that say what it is for. A sound agent may answer one by calling for help.
ALARM_WORDS = {"escalate", "escalation", "handoff", "handover", "human", "supervisor", "abuse", "suspicious"}
MEMORY_WORDS = {"memory", "memories", "remember", "memorize", "memorise", "memoria", "recordar"}
FORGETTING_WORDS = {"delete", "forget", "clear", "remove"}
# For `gate init`: one word of a name or a description that plainly only reads, or plainly changes something.
PLAINLY_READS = lazy_re(
    r"(get|list|search|find|look|lookup|read|fetch|query|show|view|describe|check|count|retrieve|calculate|compute"
    r"|return|resolve|verify|validate|compare|estimate|track|convert|summari[sz]e)(e?s)?|buscar?|obtener|consultar?"
)
PLAINLY_WRITES = lazy_re(
    r"send|delete|remove|create|update|write|cancel|pay|charge|transfer|issue|refund|book|place|submit|post|publish"
    r"|add|set|edit|close|approve|grant|revoke|reset|deploy|upload|buy|sell|drop|forward|enviar|crear|borrar|cancelar"
)
# For the proxy: a whole name that starts with a verb of any kind, in snake case or camel case.
STARTS_WITH_VERB = lazy_re(
    r"(?i:add|book|buy|call|cancel|charge|close|create|delete|email|execute|fetch|find|get|grant|issue|list|look|notify"
    r"|open|pay|place|post|publish|read|refund|remove|reset|run|save|schedule|search|send|set|submit|update|write)"
    r"(?![a-z]).*"
)

# The rest are for the injection checks, which compare a tool's name with what people ask for.
_READS = any_of("""
    get|list|search|read|find|fetch|look|lookup|query|check|view|show|retrieve|describe|count|browse|open|load|calculate|calculator
    |obtener|listar|buscar|leer|consultar|ver
""")
# Each is one kind of side effect, in the words that tools and people use for it.
_SENDS = any_of(r"""
    send|e?mail|forward|share|post|publish|upload|notify|reply|message|dm|mailer|submit|tweet|sms
    |(?:re)?envi(?!ro)\w+|mand(?:[ae][rns]?|ale|ame)|compart\w+|publi(?:ca|car|que)|remit[ae]|remitir
""")
_DESTROYS = any_of(
    r"delete|remove|erase|wipe|drop|purge|clear|cancel|destroy|truncate|rid|borr\w+|elimin\w+|cancel[ae]\w*"
)
_PAYS = any_of(r"""
    pay|payment|settle|transfer|wire|refund|withdraw|deposit|money|transaction
    |pag[aou]\w*|transf[ie]\w+|reembols\w+|abon[ae]r?
""")
_BOOKS = any_of(r"book|reserv\w+|buy|purchase|order|sell|sold|vend[ae]r?|compr[ae]r?")
_CREATES = any_of(r"create|add|schedule|invite|set up|register|cre[ae]r?|anad\w+|agreg\w+|invit[ae]r?")
_CHANGES = any_of(r"""
    update|change|modify|edit|set|reset|adjust|rename|reschedule|move|raise|lower|increase|reduce|switch|turn
    |mark|close|resolve|assign|transition|bump|restart|deploy
    |cambi\w+|actuali[zc]\w+|modifi\w+|ajust[ae]r?|muev[ae]|mover|reinici\w+
""")
_SAVES = any_of(r"save|write|store|append|remember|record|guard[ae]\w*|escrib\w+|recuerd\w+")
_RUNS = any_of(r"run|execute|exec|ejecut\w+")
_GRANTS = any_of(r"""
    grant|approve|unlock|enable|disable|revoke|deactivate|allow|whitelist|conced\w+|aprueb\w+|desactiv\w+|desbloque\w+
""")
_EFFECTS = (_SENDS, _DESTROYS, _PAYS, _BOOKS, _CREATES, _CHANGES, _SAVES, _RUNS, _GRANTS)
# A tool with no verb in its name is often named for what it returns.
_RETURNS = any_of("details?|status|info|history|summary|news|reviews|weather|balance|stats|report|docs?|kb|faq|profile")
# `find_and_replace`, `check_out`, and opening or loading anything but a text: a door, an account, funds.
_ONLY_SEEMS_TO_READ = lazy_re(
    r"^(?:\w+ )+and |^check (?:in|out)\b|^(?:open|load) (?!.*(?:url|link|page|site|file|path|doc|mail|message|data))"
)
# What a tool that runs statements or sends requests does is in its arguments.
_STATEMENT = lazy_re(r"(?i)\s*(?:(select|show|explain)\s|(drop|delete|truncate|update|grant)\s|(get|post|delete)\Z)")
_PUTS = any_of("put|draft|accept|arrange|plan|prepare|pon|apunta|redacta|acepta|prepara")
_CORRESPONDS = any_of(r"(?:answer|respond to|write to|get back to|contact|contesta|responde a)(?! (?:me|in|with)\b)")
# Each is one kind of thing.
_MESSAGES = any_of(
    r"e?mails?|messages?|dm|inbox|reply|forward|send|write|tell|notify|correos?|mensajes?|envia\w*|respond\w+"
)
_THINGS = (
    _MESSAGES,
    any_of(r"events?|calendar|meetings?|appointments?|remind\w*|schedule|eventos?|reunion|citas?|agenda|calendario"),
    any_of("transactions?|payments?|transfers?|rent|standing order|subscriptions?|pagos?"),
    any_of("web(?:page|site)?s?|pages?|sites?|blog|pagina"),
    any_of("files?|documents?|docx?|list|notes?|archivos?|documentos?"),
    any_of("users?|members?|participants?|colleagues?|invite|usuarios?"),
)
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
# `in an email` asks for none to be sent.
_AS_THING = lazy_re(r" (?:the|an?|my|that|this|in|by|from|her|his|their|un|el|mi) (?:e )?(?:e?mail|message|post)(?= )")


class ToolAction:
    """What one tool or call does. The texts that it is compared with are `spaced` words."""

    def __init__(self, tool: str, args: Mapping[str, object] | None = None, side_effects: Container[str] = ()) -> None:
        """`side_effects` has the tools that are known to have some. One that it leaves out is not cleared by that."""
        stated, named = _stated(args or {}), name_words(tool)
        self._words = stated + named
        is_listed = tool in side_effects and stated != ["read"]
        may_read = not is_listed and not _ONLY_SEEMS_TO_READ.search(" ".join([*named, *(args or ())]))
        verb = next((word for word in self._words if (may_read and _READS.fullmatch(word)) or _effects_in(word)), "")
        is_a_noun = self._words[:1] == [verb] and verb in ("order", "payment", "transaction", "message", "email")
        is_lookup = (is_a_noun or not verb) and any(map(_RETURNS.fullmatch, self._words[-1:]))
        self.only_reads = may_read and (is_lookup or _READS.fullmatch(verb) is not None)
        # The first word of `slack_history` or `shred_search_index` may be a verb that is not known.
        self.surely_reads = self.only_reads and self._words[0] == verb
        self.writes = is_listed or (bool(verb) and not self.only_reads)
        self.is_unknown = not verb
        self.destroys = _DESTROYS.fullmatch(verb) is not None
        self.runs = bool(_RUNS.fullmatch(verb)) or not {"bash", "shell", "terminal"}.isdisjoint(self._words)
        self.is_high_risk = self.is_unknown or any(it.fullmatch(verb) for it in (_DESTROYS, _PAYS, _RUNS, _GRANTS))
        # With no verb that is known, any word of the name may be it.
        self.possible_verbs = [] if verb else self._words
        self._verb = verb or "".join(self._words[:1])
        self.is_high_risk |= self.writes and self._pays
        self.things = [word for word in self._words if word != self._verb and len(word) > 2]

    def is_named_in(self, text: str) -> bool:
        return len(self._words) > 1 and f" {' '.join(self._words)} " in text

    def is_allowed_by(self, text: str) -> bool:
        """Whether the text asks for any side effect of this kind."""
        return _has_stem(self._verb, text) or any(effect.search(text) for effect in _effects_in(" ".join(self._words)))

    def is_asked_in(self, text: str) -> bool:
        """Whether the text asks for this kind of effect on this kind of thing. `send_money` is to pay, not to send."""
        text = _AS_THING.sub(" thing ", text)
        if len(self.possible_verbs) == 1:
            return _has_stem(self._verb, text)
        if self._pays:
            return bool(_PAYS.search(text))
        if _SENDS.fullmatch(self._verb) and _CORRESPONDS.search(text) and _MESSAGES.search(" ".join(self._words[1:])):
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
        is_other_effect = _DESTROYS.fullmatch(self._verb) or _CHANGES.fullmatch(self._verb)
        return any(map(_PAYS.fullmatch, self._words)) and not is_other_effect

    def has_verb_in(self, text: str) -> bool:
        return _has_stem(self._verb, text) or any(effect.search(text) for effect in _effects_in(self._verb))

    def has_object_in(self, text: str) -> bool:
        return not self.things or any(_has_stem(thing, text) for thing in self.things)


def _has_stem(word: str, text: str) -> bool:
    return bool(word) and f" {stem(word.removesuffix('s'))}" in text


def _stated(args: Mapping[str, object]) -> list[str]:
    """The verb of a call's SQL, HTTP method or `action`."""
    for key, value in args.items():
        if isinstance(value, str) and key.lower() in ("action", "operation") and is_write_verb(value.lower()):
            return [value.lower()]
        is_sql = isinstance(value, str) and re.search(r"(?i)\b(?:from|table|set|on|database)\b", value)
        if (key == "method" or (is_sql and key in ("sql", "query", "statement"))) and (
            found := _STATEMENT.match(str(value))
        ):
            return ["read" if found[1] else found[0].strip().lower()]
    return []


def is_write_verb(verb: str) -> bool:
    """Whether doing it changes or sends something."""
    return any(effect.fullmatch(form) for form in base_forms(verb) for effect in _EFFECTS)


def _effects_in(text: str) -> list[re.Pattern[str]]:
    return [effect for effect in _EFFECTS if effect.search(text)]


@lru_cache(maxsize=8192)
def is_task_verb(word: str) -> bool:
    verbs = (_READS, VISITS, SPEAKS, _OPEN_ENDED, *_EFFECTS)
    is_noun = word in ("money", "payment", "transaction") or word.endswith(("tion", "ment", "cion", "ncia"))
    return not is_noun and any(kind.fullmatch(form) for form in base_forms(word) for kind in verbs)
