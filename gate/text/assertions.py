"""Whether a sentence in another language does nothing but state a value.

Any word may deny a value, bound it or turn its sign. So each must be known not to: one that is missing here sends the
answer to the judge, and never passes it.
"""

import re
import unicodedata
from collections.abc import Container

import regex

from gate.core.patterns import lazy_re, lazy_regex
from gate.text.folding import fold
from gate.text.languages import prose_of

# At the start, the word after one of these is what the value belongs to, with any that follows an "of".
_DEFINITE = {
    "fr": "le la les l votre vos son sa ses notre ton ta",
    "de": "der die das ihr ihre dein deine unser unsere",
    "pt": "o a os as seu sua seus suas",
    "it": "il lo la l i gli le tuo tua suo sua",
    "nl": "de het uw je",
}
_OF = ("de", "du", "d", "des", "von", "da", "do", "di", "del", "van")
# Verbs that only link, and words of place, time and rounding.
_PLAIN = {
    "fr": """il elle c ce cela y a ont été est sont était étaient sera s se élève élèvent élevait élevé monte atteint
        vaut coûte vous avez de d du des à au aux en pour environ soit exactement actuellement total chiffre affaires
        montant date année an mois trimestre premier deuxième troisième quatrième dernier expire fixé fixée prévu prévue
        lieu aura un une réalisé enregistré généré""",
    "de": """es sie er ist sind war waren beträgt betrug betragen betrugen liegt lag liegen lagen beläuft belief sich
        gibt hat haben hatte kostet wird wurde bei auf im in am zum für von des dem den einen rund etwa ca circa genau
        insgesamt derzeit aktuell jahr monat quartal ersten zweiten dritten vierten letzten umsatz endet erzielte
        erzielt fällig""",
    "pt": """é são foi foram era será está há tem teve você custa totaliza totalizou atingiu de do da dos das em no na
        ao para uma um cerca aproximadamente exatamente atualmente total valor dia data ano mês trimestre primeiro
        segundo terceiro quarto último receita vence expira""",
    "it": """è sono era stato stata ha hanno ci ammonta ammontava pari costa di del della a al nel nella in per circa
        esattamente totale anno mese trimestre primo secondo terzo quarto fatturato scade""",
    "nl": """is zijn was waren er bedraagt bedroeg heeft kost op in van voor ongeveer circa precies totaal jaar maand
        kwartaal omzet verloopt""",
    "pl": "to jest są wynosi wynoszą wyniósł wyniosła wyniosło wyniosły w za około łącznie roku kwartale r",
    "sv": "är var det finns uppgår uppgick till på i för den cirka totalt år",
    "id": "adalah ada sebesar sebanyak mencapai pada untuk sekitar total tahun tanggal",
    "ru": "это составляет составляют составил составила составило составили равен равна в за около всего год году года",
    "ar": "هو هي كان كانت بلغ بلغت يبلغ تبلغ في حوالي ينتهي",
    "hi": "है हैं था थी थे रहा का की के को में कुल लगभग",
    "ja": "です でした となります となりました になります あります は が の に 約 合計 現在 件 個 人 名 年 第 四半期",
    "zh": "是 将 于 为 為 有 共 的 在 达 達 到 约 約 总计 總計 个 個 年 第 季度",
    "ko": "입니다 이었습니다 였습니다 있습니다 은 는 이 가 의 에 약 총 건 개 명 년 원",
}
_UNSPACED = ("ja", "zh", "ko")  # Korean joins its particles to a word.
_TOPIC = lazy_regex(r"\A\W*(?:[\p{Han}\p{Katakana}\dーの]++(?=は)|\p{Hangul}+(?=[은는] ))")
_WORD = lazy_regex(r"\p{L}[\p{L}\p{M}]*+")
_NOUN_PART = lazy_regex(r"[\p{Han}\p{Katakana}\p{Hangul}ー]{2}")
_DOUBTS = lazy_re(r"[?؟<>≤≥≠~〜+]")
_LONG_WORD = 6  # Letters. The words that deny or compare are mostly shorter, and a question may have one.


def only_states(rest: str, asked: str, lang: str, months: Container[str] = ()) -> bool:
    """`rest` is the answer less its values. Besides plain words, it may have the names and nouns that were `asked`."""
    rest, asked = (unicodedata.normalize("NFKC", text) for text in (rest, asked))
    if _DOUBTS.search(rest):
        return False
    tag, rest = re.split("[-_]", lang.lower())[0], prose_of(rest)
    plain, definite = _PLAIN.get(tag, "").split(), _DEFINITE.get(tag, "").split()
    if tag in _UNSPACED:
        rest = _TOPIC.sub(" ", rest)
        pairs = (it for it in _NOUN_PART.finditer(rest, overlapped=True) if it[0] in asked)
        borrowed = {at for pair in pairs for at in range(*pair.span())}
        rest = "".join(" " if at in borrowed else letter for at, letter in enumerate(rest))
        rest = regex.sub("|".join(sorted(plain, key=len, reverse=True)), " ", rest)
        return all(word.isascii() and word in asked for word in _WORD.findall(rest))
    theirs, found = set(map(_stem, _WORD.findall(asked))), _WORD.findall(rest)
    for place, word in enumerate(found):
        lower, previous = word.lower(), found[place - 1].lower() if place else ""
        is_subject = found[0].lower() in definite and (place == 1 or (place == 3 and previous in _OF))
        is_noun = previous in definite or word[0].isupper() or word.startswith("ال") or len(word) >= _LONG_WORD
        is_known = lower in plain or lower in definite or fold(word) in months
        if not (is_known or is_subject or (is_noun and _stem(word) in theirs)):
            return False
    return True


def _stem(word: str) -> str:
    return word.lower().removesuffix("s")[:_LONG_WORD]
