"""The lines of CODEOWNERS that keep a pull request from editing the gate unseen."""

from collections.abc import Sequence

from gate.authoring.init.workspace import FileWriter

# GitHub reads only the first that exists, so a new one could hide the user's.
_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_UNKNOWN = "@your-org/your-team"


def add_owners(workspace: FileWriter, paths: Sequence[str], workflows: Sequence[str], given: str | None) -> str | None:
    """Returns what is left for the user to do, if anything."""
    file = next(filter(workspace.has, _PLACES), _PLACES[0])
    lines = [line.replace("\\ ", "\0").split() for line in workspace.lines(file)]
    rules = {words[0].replace("\0", " ").strip("/"): words[1:] for words in lines if words and words[0][0] != "#"}
    owner = given or " ".join(rules.get("*", ())).partition("#")[0].strip() or _own_name(workspace)
    # The last rule that matches wins, so a wide new rule would take files from the owners that they have.
    github = workflows if any(rule.startswith(".github/") for rule in rules) else [".github/"]
    wanted = dict.fromkeys([*github, *([] if file.startswith(tuple(github)) else [file]), *paths])
    missing = [path for path in wanted if not any(f"{path}/".startswith(f"{rule}/") for rule in rules)]
    new = [f"{'' if owner else '# '}/{path.replace(' ', chr(92) + ' ')} {owner or _UNKNOWN}" for path in missing]
    workspace.append(file, [line for line in new if line not in workspace.lines(file)])
    if owner or not missing:
        return None if given or not missing else f"Confirm that {owner} should review the gate's files, in {file}."
    return f"Name who reviews the gate's files in {file}, and take the `#` off those lines."


def _own_name(workspace: FileWriter) -> str | None:
    name = workspace.setting("github.user")
    return f"@{name}" if name else workspace.setting("user.email")
