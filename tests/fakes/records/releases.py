"""A golden set for the sample repository, and an agent that gets chosen cases wrong."""

from tests.fakes.repo import sample_agent

GOLDEN = "suites/golden.yml"


def add_golden_set(repo, cases=4, *, header="source: synthetic\n", release="{max_failing_share: 1}"):
    """Case `golden-N` asks "Question N"."""
    lines = (f"  - {{id: golden-{n}, input: Question {n}, expect: [contains: right]}}\n" for n in range(cases))
    repo.write(GOLDEN, f"agent: insights\nkind: golden\nfamily: answers\n{header}cases:\n{''.join(lines)}")
    repo.append("gate.yml", f"release: {release}\n")
    return repo.commit()


def wrong_on(*numbers, reply="No idea."):
    def script(chat):
        if not chat.user.startswith("Question"):
            return sample_agent(chat)
        return reply if int(chat.user.split()[1]) in numbers else "That is right."

    return script
