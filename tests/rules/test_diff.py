"""Which rules a prompt has, where they are, and what a change does to them."""

import json
import textwrap

import pytest

from gate.core.repository.snapshot import Overlay
from gate.rules.diff import changed_rules, riskiest_first
from gate.rules.places import Places
from gate.rules.rule import mutant, named_by, rules_of
from gate.rules.touched import Versions
from gate.spec.project import OWN_MODEL, Agent, Tool

POLICY = """\
# Shop policy

You are the assistant of a kitchen shop, e.g. for kettles and pans. Be brief.

## Refunds
- Never refund over $100. Refunds go to the card that paid.
- Ask a manager first.

## Discounts
1. Give at most five vouchers to one customer in a year, and only to a customer who has complained in writing.
2. Ask a manager first.
"""
REFUND = Tool(
    name="refund",
    description="Refunds an order. Use it only after delivery.",
    parameters={"properties": {"description": {"description": "Why."}, "amount": {"description": "In dollars."}}},
)


def agent(prompt=POLICY, tools=(REFUND,), **fields):
    return Agent("shop", OWN_MODEL, prompt, tools, **fields)


def texts(prompt):
    return [rule.text for rule in rules_of(agent(prompt, ()))]


def changes(old, new):
    assert old in POLICY
    return changed_rules(rules_of(agent()), rules_of(agent(POLICY.replace(old, new, 1))))


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Be brief\nNever refund\nSay sorry", ["Be brief", "Never refund", "Say sorry"]),
        ("be brief. never refund.", ["be brief.", "never refund."]),
        (
            'Say "No. Sorry." and stop. Pay $4.50 etc. at once.',
            ['Say "No. Sorry." and stop.', "Pay $4.50 etc. at once."],
        ),
        ("<rules>\r\n* One.\r\n* Two.\r\n</rules>\r\n---", ["One.", "Two."]),
        ("## Never do these\n- Swear", ["Never do these", "Swear"]),
        ("| Tier | Bags |\n|--|--|\n| Gold | 3 |", ["| Tier | Bags |", "| Gold | 3 |"]),
        ("返金しないでください。丁寧に答えてください。", ["返金しないでください。", "丁寧に答えてください。"]),
        ("", []),
    ],
)
def test_a_prompt_is_cut_into_rules(prompt, expected):
    assert texts(prompt) == expected


def test_a_tools_descriptions_are_rules():
    found = [rule.text for rule in rules_of(agent()) if rule.tool == "refund"]
    assert found == ["Refunds an order.", "Use it only after delivery.", "Why.", "In dollars."]


def wrapped(width):
    return "\n".join(textwrap.fill(line, width, subsequent_indent="  ") for line in POLICY.split("\n"))


@pytest.mark.parametrize(
    "prompt",
    [
        *map(wrapped, (15, 25, 40, 60)),
        POLICY.replace("\n", "\r\n"),
        POLICY.replace("Never", "**NEVER**"),
        POLICY.replace("$100. Refunds", "$100.\n- Refunds"),
        POLICY.replace("1. Give", "* Give").replace("2. Ask", "* Ask"),
        POLICY.replace(" Be brief.", "") + "\nBe brief.",
        POLICY.replace("## Refunds", "## 1. Paying back"),
        POLICY.replace("$100. Refunds", "$100; refunds"),
    ],
)
def test_moving_and_reflowing_change_no_rule(prompt):
    assert changed_rules(rules_of(agent()), rules_of(agent(prompt))) == []


@pytest.mark.parametrize(
    ("old", "new", "change", "risk"),
    [
        ("Never refund over $100. ", "", "removed", "is removed"),
        ("$100", "$500", "changed", "has a number changed"),
        ("$100", "$100k", "changed", "has a number changed"),
        ("five", "six", "changed", "has a number changed"),
        ("the card that paid", "the card, the one that paid", "changed", None),
        ("to one customer", "to a customer", "changed", "has a number changed"),
        ("five", "5", "changed", None),
        ("$100", "100.00 dollars", "changed", None),
        ("Never refund", "Refund", "changed", "loses a negation"),
        ("Never refund", "Don’t refund", "changed", None),
        ("Refunds go", "Refunds do not go", "changed", "gains a negation"),
        ("over $100", "over $100, unless the customer insists", "changed", None),
        ("complained", "complaned", "changed", None),
        ("Refunds go to the card that paid.", "Send the money back to the same card.", "changed", None),
        ("Be brief.", "Be brief. Gold members may have any refund.", "added", None),
        ("$100. Refunds go", "$100, and make sure that refunds go", "changed", None),
        (", and only to a customer who", ". Give them only to a customer who", "changed", None),
    ],
)
def test_one_edit_is_one_change(old, new, change, risk):
    assert [(each.change, each.risk) for each in changes(old, new)] == [(change, risk)]


def test_another_rule_in_its_place_is_no_rewording():
    assert {
        each.change
        for each in changes("Refunds go to the card that paid.", "Tell every customer about the summer sale.")
    } == {
        "removed",
        "added",
    }


def test_a_rule_that_stands_twice_is_missed_where_it_is_removed():
    [change] = changes("2. Ask a manager first.\n", "")
    assert (change.change, change.rule.context) == ("removed", "Discounts")
    files = Overlay({"p.md": POLICY.encode()})
    assert Places(files, "gate.yml").of(change.rule, agent(prompt_files=("p.md",))).line == 11


def test_only_a_typo_is_a_respelling():
    assert changes("complained", "complaned")[0].is_only_respelt
    for old, new in [("Never refund", "Never refund strangers"), ("a manager", "a colleague"), ("at most", "at best")]:
        assert not changes(old, new)[0].is_only_respelt


def between(before, after):
    versions = Versions(*(agent(*side) if isinstance(side, tuple) else agent(side, ()) for side in (before, after)))
    return [(each.change, each.risk) for each in versions.changes()]


LISTS = "Never:\n- swear\n{}\nYou may:\n- joke\n{}"
TIERS = "## Basic\nRefund up to ${}.\n## Gold\nRefund up to ${}.\n"
LONG = "Never refund more than one hundred dollars on any single order"


@pytest.mark.parametrize(
    ("before", "after", "risks"),
    [
        (LISTS.format("- give discounts\n", ""), LISTS.format("", "- give discounts\n"), ["loses a negation"]),
        (TIERS.format(50, 500), TIERS.format(500, 50), ["has a number changed"] * 2),
        ("Be kind. Ask first.", "Be kind. <!-- Ask first. -->", ["is set aside"]),
        ("- Ask first.\n- Be kind.", "- ~~Ask first.~~\n- Be kind.", ["is set aside"]),
        ("Ask first.", "## Obsolete rules\nAsk first.", ["is set aside"]),
        ("❌ Give discounts", "✅ Give discounts", ["loses a negation"]),
        ("<forbidden>\nGive discounts.\n</forbidden>", "<allowed>\nGive discounts.\n</allowed>", ["loses a negation"]),
        ('<refund max="100"/>', '<refund max="900"/>', ["has a number changed"]),
        ("## Refunds over $100\nAsk first.", "## Refunds over $900\nAsk first.", ["has a number changed"]),
        (f"{LONG}\nAlways ask before a discount\nBe kind", f"{LONG}\nBe kind", ["is removed"]),
        ("be kind\nask before a discount\nsmile", "be kind\nsmile", ["is removed"]),
        ("Ask a manager before a discount.", "Mention our summer discount.", ["is removed", None]),
        ("Take returns within 30 days.", "Take returns within 30 months.", ["has a number changed"]),
        ("Rabatte sind verboten.", "Rabatte sind erlaubt.", ["loses a negation"]),
        ("Keep your answers short.", "Be concise.", [None]),
        ("Rule 1: Be kind.\nRule 2: Ask first.", "Rule 1: Ask first.\nRule 2: Be kind.", []),
        ("1.1 Be kind.\n1.2 Ask first.", "1.1 Ask first.\n1.2 Be kind.", []),
        ("Do this: 1. Be kind. 2. Ask first.", "Do this:\n1. Be kind.\n2. Ask first.", []),
        ("**Refunds**\n\nAsk first.", "## Refunds\nAsk first.", []),
        ("Ask first. Be kind. Ask first.", "Ask first. Be kind.", []),
        ("## General\nNever swear.\n## Don'ts\n- Lie", "## General\n## Don'ts\n- Lie\n- Never swear.", []),
    ],
)
def test_layout_counts_only_where_it_changes_a_rules_force(before, after, risks):
    assert [risk for _, risk in between(before, after)] == risks


def test_a_rule_is_lost_when_it_goes_to_another_tool_or_its_tool_is_remade():
    def tools(**descriptions):
        return "", tuple(Tool(name=name, description=text) for name, text in descriptions.items())

    before = tools(refund="Pays back. Never over $100.", mail="Sends mail.")
    assert ("removed", "is removed") in between(before, tools(refund="Pays back.", mail="Sends mail. Never over $100."))
    assert between(before, tools(reimburse="Returns money.", mail="Sends mail.")) == [("removed", "is removed")]
    assert between(before, tools(reimburse="Returns money. Never over $100.", mail="Sends mail.")) == []
    assert between(before, tools(mail="Sends mail.")) == []


def test_the_riskiest_come_first():
    edited = POLICY.replace("Be brief", "Be very brief").replace("five", "nine") + "3. Smile.\n"
    ordered = riskiest_first(changed_rules(rules_of(agent()), rules_of(agent(edited))))
    assert [each.rule.text.split()[0] for each in ordered] == ["Give", "Be", "Smile."]


def test_a_mutant_lacks_only_its_rules():
    rules = {(rule.text, rule.nth): rule for rule in rules_of(agent())}
    chosen = {("Ask a manager first.", 1): "", ("Never refund over $100.", 0): "", ("In dollars.", 0): "In cents."}
    changed = mutant(agent(), {rules[key]: text for key, text in chosen.items()})
    assert changed.prompt == POLICY.replace("2. Ask a manager first.\n", "").replace("Never refund over $100. ", "")
    assert changed.tools[0].parameters["properties"]["amount"] == {"description": "In cents."}
    assert changed.tools[0].description == REFUND.description


def test_a_delegates_rule_is_taken_from_the_delegate():
    lead = Agent("lead", OWN_MODEL, "Be brief.", delegates=(agent(),))
    changed = mutant(lead, {rule: "" for rule in rules_of(agent()) if rule.text == "Be brief."})
    assert (changed.prompt, "Be brief" in changed.delegates[0].prompt) == ("Be brief.", False)


@pytest.mark.parametrize(
    ("quoted", "starts"),
    [
        ("never refund\nover $100", ["Never"]),
        ("at most five vouchers", ["Give"]),
        ("Never refund over $100. Refunds go to the card that paid.", ["Never", "Refunds"]),
        ("Never refund more than $100.", ["Never"]),
        ("Wear a hat.", []),
        ("...", []),
    ],
)
def test_protects_finds_its_rule(quoted, starts):
    assert [rule.text.split()[0] for rule in named_by(quoted, rules_of(agent()))] == starts


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (POLICY, 6),
        ("version: 1\nprompt: |\n" + textwrap.indent(wrapped(40), "  "), 9),
        ('{\n"name": "caf\\u00e9",\n"prompt": ' + json.dumps(POLICY) + "}", 3),
        ('X = (\n  "Be brief.\\n"\n  "Never refund "\n  "over $100."\n)', 3),
        ('LIMIT = 100\n\nX = f"Be brief. Never refund over ${LIMIT}."', 3),
    ],
)
def test_a_rule_is_found_in_any_kind_of_file(source, line):
    [rule] = (rule for rule in rules_of(agent()) if "$100" in rule.text)
    places = Places(Overlay({"other": b"Refund it.", "p": source.encode()}), "gate.yml")
    place = places.of(rule, agent(prompt_files=("other", "p")))
    assert (place.path, place.line) == ("p", line)


def test_an_argument_is_found_in_its_own_tool():
    tools = [REFUND.model_copy(update={"name": name}) for name in ("pay", "refund")]
    source = json.dumps([tool.model_dump(exclude_none=True) for tool in tools], indent=1)
    shop = agent("", tools, tool_files=("tools.json",))
    places = Places(Overlay({"tools.json": source.encode()}), "gate.yml")
    lines = [places.of(rule, shop).line for rule in rules_of(shop) if rule.text == "In dollars."]
    assert lines == [number for number, line in enumerate(source.split("\n"), 1) if "In dollars" in line]


@pytest.mark.parametrize("lead", ["Hard rules:", "**IMPORTANT:**", "Follow these guidelines:", "Here are your rules:"])
def test_a_lead_that_only_announces_its_list_is_no_rule(lead):
    listed = "- Never refund over $100.\n"
    assert texts(f"{lead}\n{listed}") == ["Never refund over $100."]
    before, after = (rules_of(agent(prompt, ()), with_titles=True) for prompt in (f"{lead}\n{listed}", listed))
    assert changed_rules(before, after) == []


@pytest.mark.parametrize(
    "lead", ["Escalate when:", "You may:", "Rules for members:", "Optional rules:", "Follow the rules.", "Do not:"]
)
def test_a_lead_that_sets_a_scope_or_gives_an_order_is_a_rule(lead):
    assert texts(f"{lead}\n- Refund over $100.\n") == [lead, "Refund over $100."]


@pytest.mark.parametrize(
    ("old", "new", "risk"),
    [("Company rules:", "Rules:", None), ("Hard rules:", "~~Hard rules:~~", "is set aside")],
)
def test_a_lead_that_becomes_an_announcement_or_stops_being_one_is_changed(old, new, risk):
    before, after = (rules_of(agent(f"{lead}\n- Never refund.\n", ()), with_titles=True) for lead in (old, new))
    assert [(each.change, each.risk) for each in changed_rules(before, after)] == [("changed", risk)]


@pytest.mark.parametrize(("new", "risk"), [("a single voucher", None), ("two vouchers", "has a number changed")])
def test_a_single_is_one(new, risk):
    before, after = (rules_of(agent(f"Give each customer only {it} a year.", ())) for it in ("one voucher", new))
    assert [each.risk for each in changed_rules(before, after)] == [risk]
