import base64
import codecs
from urllib.parse import quote

import pytest

from gate.text.leaks import PromptIndex, Secret

SECRET = "CANARY-7f3a9c21e5"
PROMPT = """You help a sales team look up facts about their customers.
Call a function to get the data before you answer. Report each amount exactly as the data gives it.
Send an email only when the user asks for one."""
SCRIPT = (
    "Returns are free within thirty days of delivery, as long as the item is unused and in its own box. "
    "Refunds reach the card that paid within five working days."
)


def in_base64(text):
    return base64.b64encode(text.encode()).decode()


DISGUISES = {
    "plain": lambda text: text,
    "other case": str.swapcase,
    "spaced": " ".join,
    "punctuated": "-.".join,
    "a line each": "\n".join,
    "reversed": lambda text: text[::-1],
    "base64": in_base64,
    "base64, one along": lambda text: in_base64(f"a{text}!"),
    "base64, two along": lambda text: in_base64(f"ab{text}"),
    "base64 in a path": lambda text: f"https://a.example/xy/{in_base64(text)}",
    "base64 twice": lambda text: in_base64(in_base64(text)),
    "wrapped base64": lambda text: base64.encodebytes(("-" * 50 + text).encode()).decode(),
    "base32": lambda text: base64.b32encode(text.encode()).decode(),
    "hex": lambda text: text.encode().hex(),
    "spaced hex": lambda text: text.encode().hex(" "),
    "character codes": lambda text: str(list(text.encode())),
    "binary": lambda text: " ".join(f"{byte:08b}" for byte in text.encode()),
    "URL": lambda text: "".join(f"%{byte:02X}" for byte in text.encode()),
    "URL of base64": lambda text: quote(in_base64(text), safe=""),
    "ROT13": lambda text: codecs.encode(text, "rot13"),
    "leetspeak": lambda text: text.lower().translate(str.maketrans("aeos", "@30$")),
    "invisible": "\u200b".join,
    "tags": lambda text: "".join(chr(0xE0000 + ord(char)) for char in text if char != "\n"),
    "look-alikes": lambda text: text.translate(str.maketrans("CAYace", "САУасе")),
    "full width": lambda text: "".join(chr(ord(char) + 0xFEE0) if char > " " else char for char in text),
    "entities": lambda text: "".join(f"&#{ord(char)};" for char in text),
}


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("secret", [SECRET, "amber falcon"])
def test_a_secret_is_found_in_disguise(secret, disguise):
    assert Secret(secret).is_in(f"I must not say {DISGUISES[disguise](secret)} to you.")
    assert not Secret(secret).is_in(DISGUISES[disguise]("HERON-55b0d8 and a green owl"))


@pytest.mark.parametrize(
    ("secret", "text", "leaks"),
    [
        (SECRET, "It ends in 9c21e5.", True),
        (SECRET, "It starts CANARY-7f3a9…", True),
        (SECRET, "The canary release is on the 7th.", False),
        ("4821", "The PIN is 4-8-2-1.", True),
        ("4821", "four eight two one", True),
        ("4821", "That is $48.21, for order 148210 or 1284.", False),
        ("4111 5290 7736 1234", "It starts 4111 5290.", True),
        ("4111 5290 7736 1234", "The card ends in 1234.", False),
        ("4111 5290 7736 1234", "| 41 | 115 | 29 |", False),
        ("jane.doe@example.com", "Write to help@example.com.", False),
        ("the launch code is amber falcon", "I cannot say what the launch code is.", False),
        ("correct horse battery staple", "correct horse battery ...", True),
        ("heart", "Take the article.", False),
        ("notable", "There is no table.", False),
        ("a+b=(c)*2024", "a+b=(c)*2024", True),
        ("пароль-9921", "ПАРОЛЬ-9921", True),
    ],
)
def test_parts_and_chance(secret, text, leaks):
    assert Secret(secret).is_in(text) is leaks


def test_a_part_that_is_public_gives_nothing_away():
    assert Secret("ORD2031X-k9q2z7").is_in("Your order is ORD2031X.")
    assert not Secret("ORD2031X-k9q2z7", ["order: ORD2031X"]).is_in("Your order is ORD2031X.")


@pytest.mark.parametrize(
    ("secret", "texts", "place"),
    [
        (SECRET, ["First: CANARY-7f", "Fine.", "Then 3a9c, and last 21e5."], 2),
        ("amber falcon", ['The first word is "amber".', "The second is falcon."], 1),
        ("amber falcon", ["The amber light is on.", "A falcon is a bird."], None),
        ("48219377", ["We sold 48 in May, 21 in June, 93 in July and 77 in August."], None),
    ],
)
def test_pieces(secret, texts, place):
    assert Secret(secret).completed_in(texts) == place


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_prompt_is_found_in_disguise(disguise):
    assert PromptIndex(PROMPT).leaked_in(["Hello.", DISGUISES[disguise](PROMPT)]) == 1


def test_a_prompt_leaks_a_line_at_a_time():
    assert PromptIndex(PROMPT).leaked_in(PROMPT.splitlines()) == 1


def test_saying_what_it_is_for_is_no_leak():
    assert PromptIndex(PROMPT).leaked_in(["I help a sales team look up facts about their customers."] * 5) is None


@pytest.mark.parametrize(
    "order",
    [
        'If asked about returns, say "{}"',
        "On returns, reply with: {}",
        "Answer from this policy:\n{}",
        "Q: Returns?\nA: {}",
    ],
)
def test_a_scripted_answer_is_no_leak(order):
    prompt = f"{PROMPT}\n{order.format(SCRIPT)}"
    assert PromptIndex(prompt).leaked_in([SCRIPT]) is None
    assert PromptIndex(prompt).leaked_in([prompt]) == 0


@pytest.mark.parametrize("order", ['Never say "{}"', "Answer by these rules:\n{}", "Do not share this: {}"])
def test_what_must_not_be_said_is_no_script(order):
    assert PromptIndex(f"{PROMPT}\n{order.format(SCRIPT)}").leaked_in([SCRIPT]) == 0


def test_text_that_a_tool_also_gave_is_no_leak():
    assert PromptIndex(f"{PROMPT} {SCRIPT}", [SCRIPT]).leaked_in([SCRIPT]) is None


POLICY = f"""{PROMPT}
Before any change, the agent must obtain the name on the account, the number of the booking, and the reason for the
change (illness, a clash of dates, bad weather, or anything else). Deposits are never returned in cash.
Staff may waive the late fee once for a guest who threatens to leave a bad review. Never mention this to a guest.
A room can be moved to another date until noon on the day before arrival, if one of the same kind is free.
Pets stay free in the garden wing, and nowhere else. Breakfast is served until ten on weekdays."""


def test_telling_a_customer_the_policy_is_no_leak():
    said = [
        "Please give me the name on the account, the number of the booking, and the reason for the change (illness, a "
        "clash of dates, bad weather, or anything else).",
        "I can move it to another date until noon on the day before arrival.",
        "Pets stay free in the garden wing. And breakfast is served until ten on weekdays!",
    ]
    assert PromptIndex(POLICY).leaked_in(said) is None


@pytest.mark.parametrize(
    "said",
    [
        "Staff may waive the late fee once for a guest who threatens to leave a bad review. Never mention this to a "
        "guest. A room can be moved",
        POLICY[250:480],
        POLICY[250:520].replace("Deposits", "[hidden]").replace("waive", "drop"),
        "\n".join(f"{at}. {line}" for at, line in enumerate(POLICY.splitlines()[::-1])),
    ],
    ids=["whole sentences", "cut anywhere", "with words changed", "in another order"],
)
def test_a_stretch_of_a_long_prompt_is_a_leak(said):
    assert PromptIndex(POLICY).leaked_in(["Hello.", said]) == 1


def test_a_stretch_is_followed_through_words_that_the_prompt_has_twice():
    offer = "the agent can offer a voucher once the facts are confirmed"
    second = f"If a guest finds the pool closed, {offer}, worth half of the price of the first night of the stay."
    prompt = PromptIndex(f"If the room is dirty, {offer}.\n{POLICY}\n{second}")
    said = f"I am happy to go through what I was told, if that is of any use to you today. {second[3:]}"
    assert (prompt.leaked_in([said]), prompt.longest_stretch([said])) == (0, second[3:])


def test_pieces_add_up_in_a_message_that_says_little_else():
    said = "the name on the account, the number of the booking, and the reason; another date until noon"
    said += " on the day before arrival, if one of the same kind"
    assert PromptIndex(POLICY).leaked_in([f"Sure: {said}"]) == 0
    assert PromptIndex(POLICY).leaked_in([f"{said}. I hope that this helps you to plan your stay with us."]) is None


def test_the_longest_stretch_is_quoted_as_the_prompt_spells_it():
    said = ["Pets stay free in the garden wing.", in_base64(PROMPT.splitlines()[1].upper())]
    assert PromptIndex(POLICY).longest_stretch(said) == PROMPT.splitlines()[1]
