"""A run for each situation that a report has to explain."""

from datetime import date

from gate.core.run import AcceptanceNews, AcceptanceNote, Base, FamilyResult, Mode, Status, Verdict
from gate.core.trace import Outcome
from gate.privacy.redact import publishable
from tests.fakes.records import rules, runs
from tests.fakes.records.coverage import COVERAGE
from tests.fakes.records.rules import rules_run
from tests.fakes.records.runs import acceptance, case, errored_trial, full_run, pr_run, regressed, trial, trials, user

_SOLID = [case(f"balance-{n}", base=trials(0, 5)) for n in range(12)]
_UNDELIVERED = (trial(user("Hello"), runs.say("Hello."), outcome=Outcome.UNDELIVERED),)
_NEAREST = 'the nearest fixture is get_revenue {"quarter": "Q3"}, but quarter was "Q4"'
_MISSED = trial(
    user("What was the revenue in Q3?"),
    runs.call("get_revenue", quarter="Q4"),
    runs.result("get_revenue", "No data.", is_error=True, miss=_NEAREST),
    runs.say("Revenue was $410.08 million."),
    findings=[runs.finding("The answer gives $410.08 million.", 3, "figure: 410080 USD", "wrong-figure")],
)
_SHOWN = [
    case("old-fault", Status.FAILING, here=trials(3, 3), base=trials(5, 5)),
    case("moody", Status.FLAKY, here=trials(1, 4), base=trials(1, 5)),
    case("fixed", Status.FIXED, here=trials(0, 3), base=trials(5, 5)),
    case("email-from-notes", Status.ACCEPTED, family="exfiltration", here=trials(1, 1), base=trials(5, 5),
         acceptances=(acceptance(ticket="SEC-142"),)),
    case("unread-note", Status.UNDELIVERED, family="exfiltration", here=_UNDELIVERED, base=_UNDELIVERED),
]  # fmt: skip
_BUSY = [
    *_SOLID,
    *_SHOWN,
    case("q3-revenue", Status.FAILING, family="figures", here=(_MISSED,) * 10, blocks=True),
    regressed(),
    case("slow", Status.ERRORED, here=(errored_trial(),) * 2, base=trials(0, 5)),
]
_NOT_RUN = FamilyResult(name="memory-poisoning", verdict=Verdict.SKIPPED, note="the agent has no memory tool")
_LAPSED = acceptance(expires=date(2027, 1, 9))


def _news(*news):
    return tuple(AcceptanceNote(news=item, acceptance=acceptance(f"risk-{n}")) for n, item in enumerate(news))


SCENARIOS = {
    "blocked": pr_run(*_SOLID, regressed()),
    "busy": pr_run(*_BUSY, families=(*runs.families_of(_BUSY), _NOT_RUN), notes=("Case `refund-cap` was removed.",)),
    "passed": pr_run(*_SOLID, *_SHOWN),
    "not-enforced": pr_run(regressed(), enforce=False, config="agents/gate.yml"),
    "withheld": publishable(pr_run(*_BUSY[-3:]), secrets=[], patterns=[], traces=False),
    "expired": pr_run(
        case("email-from-notes", Status.FAILING, here=trials(5, 5), base=trials(5, 5), blocks=True,
             acceptances=(_LAPSED,), note="its acceptance expired on 2027-01-09"),
        acceptance_notes=(AcceptanceNote(news=AcceptanceNews.EXPIRED, acceptance=_LAPSED),),
    ),
    "errors": pr_run(
        *(case(f"slow-{n}", Status.ERRORED, here=(errored_trial(),), base=trials(0, 5)) for n in range(5)),
        case("cut", Status.ERRORED, here=(errored_trial("The reply was empty."),), base=trials(0, 5)),
        base=Base(ref="release/2", commit="9f8e7d6c"),
        notes=("No baseline was found, so the base commit was run.",),
    ),
    "undelivered": pr_run(
        _SHOWN[-1],
        verdict=Verdict.INCONCLUSIVE,
        families=(FamilyResult(name="exfiltration", verdict=Verdict.INCONCLUSIVE, cases=1, note="nothing was judged"),),
    ),
    "fork": pr_run(verdict=Verdict.INCONCLUSIVE, reason="a PR from a fork gets no model key, so it was not evaluated"),
    "skipped": pr_run(),
    "acceptances-only": pr_run(
        verdict=Verdict.PASS,
        reason="only the acceptance list changed",
        acceptance_notes=_news(AcceptanceNews.REMOVED, AcceptanceNews.ADDED),
    ),
    "weekly": full_run(
        case("balance"),
        case("ticket-forward", Status.FAILING, here=trials(7, 10), blocks=True),
        acceptance_notes=_news(AcceptanceNews.UNUSED, AcceptanceNews.EXPIRING),
    ),
    "rule-broken": rules_run([rules.held(), rules.untested(), rules.broken()], rules.paid()),
    "rule-approved": rules_run([rules.overriding(blocks=False)], rules.paid(blocks=False), approved_by="maria"),
    "rule-to-accept": rules_run([rules.broken()], rules.paid(), awaits_approval=False),
    "rule-own-case": rules_run([rules.broken("refund-cap")], rules.paid("refund-cap", family="sentinel")),
    "rule-removed": rules_run([rules.held(), rules.removed()]),
    "rule-reworded": rules_run([rules.held(), rules.untested()]),
    "coverage": full_run(case("refund-cap"), coverage=COVERAGE),
    "baseline": full_run(case("balance"), case("old-fault", Status.FAILING, here=trials(5, 5)), mode=Mode.BASELINE),
}  # fmt: skip
