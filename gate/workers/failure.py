"""How the user's own code fails a trial."""

from gate.core.json_values import well_formed
from gate.core.trace import Ending, Trace


class ProgramError(Exception):
    """Its text goes into the trace. It is FATAL when another trial will do no better."""

    agent_at_fault = False

    def __init__(self, message: str, ending: Ending = Ending.ERROR) -> None:
        super().__init__(well_formed(message))
        self.ending = ending

    def ending_of(self, trace: Trace) -> Trace:
        update = {"ending": self.ending, "error": str(self), "agent_at_fault": self.agent_at_fault}
        return trace.model_copy(update=update)


class NoAnswerError(ProgramError):
    """The code was started or reached, and then crashed, ran out of time or gave nothing to read."""

    agent_at_fault = True


class FunctionError(NoAnswerError):
    """A worker's function raised an exception, which `summary` gives in a line. The worker is still usable."""

    def __init__(self, message: str, summary: str) -> None:
        super().__init__(message)
        self.summary = summary
