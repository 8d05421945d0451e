"""The files that a command works on: the user's checkout, and a base to compare it with."""

from dataclasses import dataclass
from pathlib import Path

from gate.changes.sides import Comparison
from gate.core.errors import UsageError
from gate.core.git import Folder, Repository
from gate.core.snapshot import Snapshot


@dataclass(frozen=True)
class Checkout:
    root: Path
    config: str
    repository: Repository | None

    @classmethod
    def around(cls, config: Path) -> "Checkout":
        file = config / "gate.yml" if config.is_dir() else config
        if not file.parent.is_dir():
            raise UsageError(f"{config} does not exist. Name the configuration file with --config.")
        file = file.parent.resolve() / file.name
        repository = Repository.holding(file)
        root = repository.root if repository else Path.cwd() if file.is_relative_to(Path.cwd()) else file.parent
        return cls(root, file.relative_to(root).as_posix(), repository)

    def snapshot(self) -> Snapshot:
        return self.repository.work_tree() if self.repository else Folder(self.root)

    def commit(self) -> str | None:
        return self.repository.resolve("HEAD") if self.repository else None

    def since(self, ref: str) -> Comparison:
        """The base of the changes made since the branch left `ref`."""
        if self.repository is None:
            raise UsageError(f"--base needs a git repository, and {self.config} is in none. Leave it out to run all.")
        tip = self.repository.resolve(ref)
        if tip is None:
            raise UsageError(f"git does not know `{ref}`. Fetch it, or name another base, such as origin/main.")
        if commit := self.repository.merge_base(tip, "HEAD"):
            return Comparison(ref, commit, self.repository.snapshot(commit))
        doubt = f"This clone's history does not show where the branch left {ref}, so everything ran against its tip."
        return Comparison(ref, tip, self.repository.snapshot(tip), doubt)
