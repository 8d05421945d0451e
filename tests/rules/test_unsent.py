"""Which texts in a program's files are instructions."""

from dataclasses import replace

import pytest

from gate.core.repository.snapshot import Overlay
from gate.rules.unsent import unsent
from tests.agents.proxy.programs import a_program

ASK = "Ask a manager before a discount."
NEVER = "Never refund more than $100."
LOADER = 'open(f"prompts/{name}.md"); open("config/agents.yaml"); open("texts.json")  # See notes.md'


def found(path, text, sent="", before=""):
    agent, files = a_program(), {"main.py": LOADER, path: text}
    program = replace(agent.program, files=Overlay({name: it.encode() for name, it in files.items()}))
    return unsent(replace(agent, program=program, watched=dict.fromkeys(files, "")), [path], sent, before)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", f'BILLING_PROMPT = """\n    {ASK}\n"""', ASK),
        ("a.py", f'billing = Agent(name="Billing of the shop", instructions="{ASK}")', ASK),
        ("a.py", 'MOST = 100\nTEXT = f"Never refund more than ${MOST}."', NEVER),
        ("a.py", f'print(ask([{{"role": "system", "content": "{ASK}"}}]))', ASK),
        ("a.py", f'@function_tool\ndef refund():\n    """{NEVER}"""', NEVER),
        ("a.ts", f"// It's here.\nconst billingPrompt =\n  `{ASK}`;", ASK),
        ("prompts/billing.md", f"- {ASK}", f"- {ASK}"),
        ("config/agents.yaml", f"billing:\n  # {NEVER}\n  backstory: >\n    {ASK}", ASK),
        ("config/agents.yaml", f"task:\n  description: {ASK}\n  expected_output: Done", ASK),
        ("a.py", f'Agent(goal="{ASK}", backstory=STORY)', ASK),
        ("a.py", f'ERROR_PROMPT = "{ASK}"', ASK),
        ("a.py", f'SHIPPING_INSTRUCTIONS = "{ASK}"', ASK),
        ("a.py", f'chain = from_messages([("system", "{ASK}")])', ASK),
        ("a.py", 'PROMPT = "I want you to act as a clerk."', "I want you to act as a clerk."),
        ("a.ts", f'console.log(await ask([{{\n role: "system",\n content: "{ASK}" }}]));', ASK),
        ("a.ts", f"const prompt = `${{vip ? `a` : `b`}}\n\n{ASK}`;", ASK),
        ("a.ts", f'const prompt = `${{vip ? "" : "{ASK}"}}`;', ASK),
        ("texts.json", f'{{"billing": "{NEVER}", "bye": "Thank you for your visit."}}', NEVER),
    ],
)
def test_instructions_are_found(path, text, expected):
    assert found(path, text) == expected


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", f'"""{NEVER}"""\n# {NEVER}\ndef prompt():\n    """{NEVER}"""'),
        ("a.py", f'logger.warning("{NEVER}")\nprint("{NEVER}")\nraise ValueError("{NEVER}")'),
        ("a.py", f'parser.add_argument("--prompt", help="{NEVER}")'),
        ("a.py", 'def reply():\n    return "You must be signed in to see this order."'),
        ("a.py", 'PROMPT_FILE = "prompts/billing_and_refunds.md"'),
        ("a.py", "def broken(:"),
        ("a.py", 'MODE = "never"\nPOLICY_QUERY = "SELECT id FROM policies LIMIT 5"'),
        ("rules.py", 'def check_policy():\n    return "Your order is over 30 days old."'),
        ("a.js", f'/* {NEVER} */\nconsole.log("{NEVER}");\nthrow new RangeError("{NEVER}");'),
        ("a.js", f'logger.warn(\n  {{ id }},\n  "{NEVER}",\n);'),
        ("a.py", f'SYSTEM_ERROR = "{NEVER}"\ntext = "{NEVER}"\nraise ValueError(text)'),
        ("a.py", f'prompt: str = Field(description="{ASK}")\nsystem: str = field(metadata={{"about": "{ASK}"}})'),
        ("a.py", 'def send_care_instructions():\n    return {"message": "They are on their way."}'),
        ("a.py", 'def build_prompt():\n    db.run("select id from rules where shop = 1")'),
        ("prompt-box.tsx", '<PromptBox className="flex gap-1 items-center" title="Add photos or files" />'),
        ("a.tsx", 'const prompts = [{ label: "Change my seat", prompt: "My bag is missing. Find it." }];'),
        ("a.tsx", 'const text = "Don\'t have an account?";'),
        ("tests/test_a.py", f'PROMPT = "{NEVER}"'),
        ("docs/prompts.md", NEVER),
        ("prompts/README.md", NEVER),
        ("notes.md", NEVER),
    ],
)
def test_what_no_model_is_told_is_not(path, text):
    assert found(path, text) == ""


def test_what_was_seen_is_left_out_whatever_filled_its_blanks():
    assert found("a.py", f'PROMPT = "Greet {{name}} by name. {ASK}"', "Greet Ada by name.") == ASK


def test_one_that_only_changes_its_name_is_still_there():
    assert found("a.py", f'BILLING = "{ASK}"', before=ASK) == ASK
    assert found("a.py", f'print("{ASK}")', before=ASK) == ""
