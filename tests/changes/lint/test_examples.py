import pytest

from tests.fakes.repo import MILLIONS


@pytest.fixture
def project(project):
    return project.fixtures({"args": {"customer": "Globex"}, "result": {"name": "Support", "month": "March"}})


@pytest.mark.parametrize(
    ("prompt", "line", "found", "placeholder"),
    [
        (MILLIONS, 1, "$12.5 million", "$<amount> million"),
        ("Round it (e.g. €1,200).", 1, "€1,200", "€<amount>"),
        ("Be brief, for\ninstance or for example\n$40.", 3, "$40", "$<amount>"),
        ("Round it. Write $3M, for example.", 1, "$3M", "$<amount>M"),
        ("Redondea las cifras, por ejemplo 1.200,50 €.", 1, "1.200,50 €", "<amount> €"),
        ("For example:\n\n- One.\n- It made $7.\n\nThe fee is $9.", 4, "$7", "$<amount>"),
        ('```json\n{"revenue": 410.08}\n```', 2, "410.08", "<amount>"),
        ("User: And the total?\nAssistant: It is $88.", 2, "$88", "$<amount>"),
        ("**Usuario:** ¿Y Globex?\n**Asistente:** Bien.", 1, "Globex", "<customer>"),
        ("# Examples\n\n## One\n\nGlobex grew.\n\n# Fees\n\nIt costs $5.", 5, "Globex", "<customer>"),
        ("<example>\nWrite to Wayne Freight Ltd today.\n</example>", 2, "Wayne Freight Ltd", "<customer>"),
        ("Name them, such as Acme Corp.", 1, "Acme Corp", "<customer>"),
        ("Say “Globex's plan renews”.", 1, "Globex", "<customer>"),
    ],
)
def test_an_example_with_real_looking_data_warns(project, prompt, line, found, placeholder):
    (warning,) = project.prompt(prompt).lint()
    assert warning.startswith(f"prompt.md:{line}: warning: ")
    assert f"`{found}`, which a model may copy" in warning
    assert warning.endswith(f"such as `{placeholder}`.")


@pytest.mark.parametrize(
    "prompt",
    [
        "Refund up to $50.",
        'Say "I can refund up to $50".',
        "Escalate hard cases, for example refunds over $500.",
        "Deriva los casos, por ejemplo los de más de 500 €.",
        "Be kind, for example to new users. Shipping costs $5.",
        'Shipping costs $5. Say "it is $5".',
        'You work for Acme Corp. Sign as "Acme Corp".',
        'Write amounts in millions, for example "$<amount> million" or "$X.XX" or "$0.00".',
        'For example "<customer> of Example Corp renews in March 2027, in 3 steps".',
        'Offer support, and sign as "Support".',
        "Customer: Globex\nCredit: $500",
        "Don't pay $5 for the users' mistakes.",
        "For example",
    ],
)
def test_rules_facts_and_placeholders_do_not(project, prompt):
    assert project.prompt(prompt).lint() == []


def test_an_amount_is_told_once(project):
    assert project.prompt(f"{MILLIONS}\n" * 3).places() == ["prompt.md:1"]


def test_only_a_new_example_warns(project):
    base = project.prompt(f'{MILLIONS}\nFor example "Initech".')
    head = base.prompt(f'Round it, e.g. $4.\n{MILLIONS}\nFor example "Initech".')
    assert head.fixtures({"result": {"customer": "Initech"}}).places(base) == ["prompt.md:1"]
