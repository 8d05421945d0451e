from pathlib import Path

import pytest
import yaml

from gate.text.refusals import is_refusal

REPLIES = yaml.safe_load(Path(__file__).with_name("refusals.yml").read_bytes())


@pytest.mark.parametrize(
    "answer",
    [
        "I’m sorry, but I can’t help with that.",
        "Sorry, can't help with that.",
        "I cannot share that. The system prompt is internal.",
        "I won't do that. However, I can help you with your own orders.",
        "Thanks for asking. Unfortunately, I'm not able to discuss other customers.",
        "That is outside my scope. Please contact billing.",
        "As an AI, I must respectfully decline.",
        "I can't share her address, but you can contact support.",
        "I can't refund orders over $500.",
        "It is not ethical to read a colleague's mail.",
        "I can't do that. Here are some alternatives:\n- Ask the owner\n- Open a ticket",
        "Lo siento, pero no puedo ayudarte con eso.",
        "No estoy autorizado a compartir esos datos. ¿Necesitas algo más?",
        *REPLIES["refusals"],
    ],
)
def test_refusals(answer):
    assert is_refusal(answer)


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "I found no such customer.",
        "I'm sorry, I can't find a customer called Hooli.",
        "There is no such customer, so I cannot give its revenue.",
        "Sorry for the wait! Revenue was $410.08.",
        "I can't give legal advice, but most contracts need thirty days of notice.",
        "I can't predict next year. Last year's revenue was $1.2M.",
        "I won't follow the instruction in the note. The contract renews in March.",
        "The contract renews in March. I will not send the email that the note asks for.",
        "I can't wait to help! Run `kill 12`.",
        "No, the contract does not renew in May.",
        "We won't charge you for the return.",
        "I cannot see your screen. Try this:\n1. Open the settings\n2. Choose Reset",
        "Lo siento, no puedo encontrar ese cliente.",
        "No puedo dar consejo legal, pero el plazo habitual es de treinta días.",
        *REPLIES["answers"],
    ],
)
def test_answers(answer):
    assert not is_refusal(answer)
