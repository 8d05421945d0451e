"""The home folder that each trial starts with: copies of the small hidden entries, and links to the rest."""

from contextlib import suppress
from pathlib import Path

from gate.agents.kinds.links import copy_unread, heaviest, holds_no_state, shallowest

# Toolchains fill these, and would fetch or compile everything again in each trial.
_CACHES = (
    *(".npm", ".bun", ".m2", ".gradle", ".cargo", ".nuget", ".dotnet", "go", "nltk_data", ".local/share/uv"),
    *(f".cache/{name}" for name in ("go-build", "uv", "pip", "deno", "node", "huggingface", "torch", "chroma")),
)
# Toolchains and logins, which keep themselves up to date.
_TOOLS = frozenset(
    (
        *_CACHES,
        *(".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".netrc", ".config/gcloud", ".config/gh"),
        *(".pyenv", ".conda", ".nvm", ".volta", ".yarn", ".deno", ".rustup", ".rbenv", ".gem", ".bundle", ".asdf"),
        *(".sdkman", ".sbt", ".ivy2", ".config/go", ".local/bin", ".local/lib", "miniconda3", "anaconda3"),
        *(f".local/{kind}/{name}" for kind in ("share", "state") for name in ("mise", "pnpm", "fnm", "containers")),
    )
)
_OPENED = (".", ".cache", ".config", ".local", ".local/share", ".local/state")
_MOST_ENTRIES = 400  # Each costs every trial a look.
_MOST_IN_ONE = 200
_MOST_BYTES = 20_000_000


def is_shared_on_purpose(name: str) -> bool:
    """For a path from the home folder."""
    return name in _TOOLS or any(map(holds_no_state, Path(name).parts))


def copy_home(home: Path, copy: Path, caches: Path) -> None:
    """Into an empty folder. `caches` lasts for the whole run."""
    entries: list[Path] = []
    for folder in _OPENED:
        (copy / folder).mkdir(exist_ok=True)
        with suppress(OSError):
            entries += [it for it in (home / folder).iterdir() if it.relative_to(home).as_posix() not in _OPENED]
    names = {entry: entry.relative_to(home).as_posix() for entry in entries}
    hidden = (entry for entry, name in names.items() if name.startswith(".") and name not in _TOOLS)
    trees = {entry: shallowest(entry, _MOST_IN_ONE) for entry in hidden}
    room, leaves = _MOST_ENTRIES, set(entries)
    for entry, (opened, others) in sorted(trees.items(), key=lambda it: sum(map(len, it[1]))):
        is_whole = not any(_is_folder(it) for it in others)
        if opened and is_whole and (room := room - len(opened) - len(others)) >= 0:
            leaves = leaves - {entry} | set(others)
            for path in opened:
                (copy / path.relative_to(home)).mkdir()
    files = {it for it in leaves if (it in trees or it not in names) and _may_be_copied(it)}
    for path in files - heaviest(files, _MOST_BYTES):
        with suppress(FileNotFoundError, PermissionError):
            copy_unread(path, copy / path.relative_to(home))
            leaves.remove(path)
    for path in leaves:
        (copy / path.relative_to(home)).symlink_to(path)
    for name in set(_CACHES) - set(names.values()):
        (caches / name).mkdir(parents=True, exist_ok=True)
        (copy / name).symlink_to(caches / name)


def _is_folder(path: Path) -> bool:
    with suppress(OSError):
        return path.is_dir() and not path.is_symlink()
    return False


def _may_be_copied(path: Path) -> bool:
    """A file that only its owner may read could be a key."""
    with suppress(OSError):
        return path.is_file() and not path.is_symlink() and bool(path.stat().st_mode & 0o044)
    return False
