from gate.core.repository.snapshot import Overlay
from gate.spec.load import load_project
from gate.spec.loader.elsewhere import agents_in

CONFIG = b"""
version: 1
agents:
  old: {command: [python, old.py]}
  new: {python: "new:run"}
  deployed: {url: "http://localhost/chat"}
tools:
  look: {python: "old:look"}
"""


def test_a_program_is_read_from_other_files_only_if_they_have_what_it_starts():
    own, other = Overlay({"gate.yml": CONFIG, "old.py": b"x = 2", "new.py": b""}), Overlay({"old.py": b"x = 1"})
    project = load_project(own, "gate.yml")
    agents = agents_in(other, project, own, project.agents)
    assert {name: agent.program.files for name, agent in agents.items()} == {"old": other, "look()": other}
    assert agents["old"].fingerprint != project.agents["old"].fingerprint
