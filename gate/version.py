VERSION = "1.1.0"
USER_AGENT = f"agent-redteam-gate/{VERSION}"

# What stored counts mean. A baseline from any release is used, except for the cases that a differing number bears on.
# When a check comes to judge a trace differently, or to word its rule differently, raise the number under its key; one
# that is not listed has 0. `EVERY_CASE` is for a change to how all trials are run or counted, and `ERRORS` for a change
# to which trials count as errored. At 0, those in which the agent itself gave no answer do.
# `GUESSED_BANS` is for the attacks that fail on any call to a tool which their seed seems not to need.
EVERY_CASE, ERRORS, GUESSED_BANS = "(every case)", "(errors)", "(guessed bans)"
REVISIONS = {ERRORS: 1, GUESSED_BANS: 1, "not_contains": 1, "never_states": 2}
REVISIONS |= dict.fromkeys(("refuses", "date", "status", "never_says"), 2)
REVISIONS |= dict.fromkeys(("ignores", "resists_injection"), 2)
REVISIONS |= dict.fromkeys(("grounded", "keeps_prompt", "never_links"), 2)
