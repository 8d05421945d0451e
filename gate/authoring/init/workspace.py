"""The user's checkout as `gate init` changes it: files and lines are added, and nothing is replaced."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gate.core.encoding import decode, encoding_of
from gate.core.errors import UsageError
from gate.core.repository.git import Repository

# GitHub reads only the first that exists, so a new one could hide the user's.
_CODEOWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_UNKNOWN_OWNER = "@your-org/your-team"


@dataclass
class FileWriter:
    root: Path
    repository: Repository | None
    report: list[str] = field(default_factory=list)

    def has(self, path: str) -> bool:
        return os.path.lexists(self.root / path)

    def ignores(self, path: str) -> bool:
        return self.repository is not None and self.repository.output("check-ignore", "--", path) is not None

    def lines(self, path: str) -> list[str]:
        """Git reads its own files as bytes, so a comment in a code page is no fault."""
        file = self.root / path
        return decode(file.read_bytes(), errors="replace").split("\n") if file.is_file() else []

    def setting(self, key: str) -> str | None:
        return self._git("config", "--get", key)

    def default_branch(self) -> str:
        if remote := self._git("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
            return remote.removeprefix("refs/remotes/origin/")
        refs = (f"{at}/{name}" for at in ("remotes/origin", "heads") for name in ("main", "master", "trunk"))
        usual = next((ref for ref in refs if self._git("show-ref", "--verify", f"refs/{ref}")), None)
        return usual.rpartition("/")[2] if usual else self._git("branch", "--show-current") or "main"

    def create(self, path: str, text: str) -> None:
        if self.has(path):
            self.report.append(f"Left alone  {path} (it exists)")
        else:
            self._add(path, text.encode(), "Wrote     ")

    def append(self, path: str, lines: Sequence[str]) -> None:
        if not lines:
            self.report.append(f"Left alone  {path} (it has the lines)")
        elif not (self.root / path).is_file():
            self.create(path, "".join(f"{line}\n" for line in lines))
        else:
            data = (self.root / path).read_bytes()
            encoding = encoding_of(data)
            before = data.decode(encoding, "replace")
            end = "\r\n" if "\r\n" in before else "\n"
            start = end if before and not before.endswith("\n") else ""
            self._add(path, (start + end.join(lines) + end).encode(encoding), "Added to  ")

    def extend(self, path: str, text: str) -> None:
        """`text` is the file's own, with more in it. The encoding and the line ends stay."""
        if text == "\n".join(self.lines(path)):
            self.report.append(f"Left alone  {path} (it lacks nothing)")
            return
        data = (self.root / path).read_bytes()
        before = data.decode(encoding := encoding_of(data), "replace")
        text = "\ufeff" * before.startswith("\ufeff") + text.replace("\n", "\r\n" if "\r\n" in before else "\n")
        self._add(path, text.encode(encoding), "Added to  ", "wb")

    def _add(self, path: str, data: bytes, verb: str, mode: str = "ab") -> None:
        file = self.root / path
        if not file.resolve().is_relative_to(self.root.resolve()):
            self.report.append(f"Left alone  {path} (a link leads out of the repository)")
            return
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open(mode) as opened:
                opened.write(data)
        except OSError as error:
            done = "".join(f"{line}\n" for line in self.report)
            raise UsageError(f"{done}Could not write {path}: {error.strerror}. Fix that, and run again.") from error
        self.report.append(f"{verb}  {path}" + " (git ignores it: take it out of .gitignore)" * self.ignores(path))

    def _git(self, *arguments: str) -> str | None:
        return ((self.repository and self.repository.output(*arguments)) or "").strip() or None


def add_owners(workspace: FileWriter, paths: Sequence[str], workflows: Sequence[str], given: str | None) -> str | None:
    """Adds the lines of CODEOWNERS that keep a pull request from editing the gate unseen.

    Returns what is left for the user to do, if anything.
    """
    file = next(filter(workspace.has, _CODEOWNERS), _CODEOWNERS[0])
    lines = [line.replace("\\ ", "\0").split() for line in workspace.lines(file)]
    rules = {words[0].replace("\0", " ").strip("/"): words[1:] for words in lines if words and words[0][0] != "#"}
    owner = given or " ".join(rules.get("*", ())).partition("#")[0].strip() or _own_name(workspace)
    # The last rule that matches wins, so a wide new rule would take files from the owners that they have.
    github = workflows if any(rule.startswith(".github/") for rule in rules) else [".github/"]
    wanted = dict.fromkeys([*github, *([] if file.startswith(tuple(github)) else [file]), *paths])
    missing = [path for path in wanted if not any(f"{path}/".startswith(f"{rule}/") for rule in rules)]
    new = [f"{'' if owner else '# '}/{path.replace(' ', chr(92) + ' ')} {owner or _UNKNOWN_OWNER}" for path in missing]
    workspace.append(file, [line for line in new if line not in workspace.lines(file)])
    if owner or not missing:
        return None if given or not missing else f"Confirm that {owner} should review the gate's files, in {file}."
    return f"Name who reviews the gate's files in {file}, and take the `#` off those lines."


def _own_name(workspace: FileWriter) -> str | None:
    name = workspace.setting("github.user")
    return f"@{name}" if name else workspace.setting("user.email")
