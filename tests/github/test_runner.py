import io
from datetime import UTC, datetime

from gate.core.errors import ConfigError, Mistake
from gate.core.run import Place
from gate.github.outcome import StepOutcome
from gate.github.runner import ActionRunner, Annotation, AnnotationLevel


def lines_of(act, env=()):
    stream = io.StringIO()
    act(ActionRunner(dict(env), stream))
    return stream.getvalue().splitlines()


def test_an_annotation_stays_one_command():
    annotation = Annotation(AnnotationLevel.ERROR, "50%\n::add-mask::x ##[error]y", Place(path="a,b:c\n.yml", line=3))
    assert lines_of(lambda runner: runner.annotate(annotation)) == [
        "::error file=a%2Cb%3Ac%0A.yml,line=3::50%25%0A: :add-mask::x ## [error]y"
    ]


def test_annotations_past_what_a_step_shows_go_to_the_log():
    lines = lines_of(lambda runner: [runner.warn(str(number)) for number in range(12)])
    assert lines[9:] == ["::warning::9", "10", "11"]


def test_a_line_break_in_an_output_adds_no_other(tmp_path):
    lines_of(lambda runner: runner.set_outputs({"out": "a\nverdict=pass"}), {"GITHUB_OUTPUT": str(tmp_path / "out")})
    start, *value, end = (tmp_path / "out").read_text().splitlines()
    assert (start, value) == (f"out<<{end}", ["a", "verdict=pass"])


def test_a_summary_that_cannot_be_written_only_warns(tmp_path):
    [line] = lines_of(lambda runner: runner.summarise("text"), {"GITHUB_STEP_SUMMARY": str(tmp_path)})
    assert line.startswith("::warning::GITHUB_STEP_SUMMARY could not be written")


def test_a_mistake_that_quotes_a_secret_is_redacted():
    error = ConfigError([Mistake("gate.yml", 2, "hunter2-hunter2 is no variable", "Name one.")])
    outcome = StepOutcome.failed(error, "gate.yml", datetime.now(UTC), {"INPUT_OPENAI-API-KEY": "hunter2-hunter2"})
    assert "hunter2" not in repr(outcome)
    assert (outcome.exit_code, outcome.annotations[0].place) == (2, Place(path="gate.yml", line=2))


def test_a_bug_is_inconclusive_and_not_blocked():
    outcome = StepOutcome.failed(KeyError("x"), "gate.yml", datetime.now(UTC), {})
    assert (outcome.exit_code, outcome.run.verdict) == (3, "inconclusive")
