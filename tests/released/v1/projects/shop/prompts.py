import textwrap

LIMIT = 50
NOTE = "Don’t promise a date. " + f"Refund at most {LIMIT} euros."
RULES = "\n".join([textwrap.dedent("  Be brief.").strip(), NOTE])
