"""The coverage of a made-up shop's agent."""

from gate.core.rule_results import Coverage, CoveredRule, PromptLine, Protection


def covered(line, text, status=Protection.UNPROTECTED, *cases, **fields):
    usual = {"path": "policy.md", "agent": "support"}
    return CoveredRule(line=line, text=text, status=status, cases=cases, **usual | fields)


def prompt_line(*pieces, agent="support"):
    return PromptLine(agent=agent, pieces=tuple((it, None) if isinstance(it, str) else it for it in pieces))


COVERAGE = Coverage(
    rules=(
        covered(3, "Be brief."),
        covered(3, "Never refund more than $100 without a manager.", Protection.PROTECTED, "refund-cap"),
        covered(6, "Never cancel an order that has shipped.", Protection.UNKNOWN, note="its cases errored"),
        covered(14, "Only for delivered orders.", path="tools.yml", tool="refund"),
    ),
    lines=(
        prompt_line("# Shop"),
        prompt_line(),
        prompt_line(("Be brief.", 0), " ", ("Never refund more than", 1)),
        prompt_line(("$100 without a manager.", 1)),
        prompt_line(),
        prompt_line("- ", ("Never cancel an order that has shipped.", 2)),
    ),
    calls=84,
)
