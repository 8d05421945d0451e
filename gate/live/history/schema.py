"""The tables, and the steps from each version of them to the next. Times are microseconds since 1970."""

from gate.live.history.database import Database, StoreError

# Each `body` is a record in JSON. A released step is never edited: a change is one more step.
_STEPS = (
    (
        """CREATE TABLE gate_windows (
            source TEXT NOT NULL, config TEXT NOT NULL, id TEXT NOT NULL, started BIGINT NOT NULL,
            judged BIGINT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (source, config, id))""",
        "CREATE INDEX gate_windows_by_time ON gate_windows (source, config, started)",
        """CREATE TABLE gate_traces (
            source TEXT NOT NULL, config TEXT NOT NULL, id TEXT NOT NULL, started BIGINT NOT NULL,
            body TEXT NOT NULL, PRIMARY KEY (source, config, id))""",
        """CREATE TABLE gate_pagers (
            source TEXT NOT NULL, config TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (source, config))""",
        """CREATE TABLE gate_pages (
            number BIGINT PRIMARY KEY, source TEXT NOT NULL, config TEXT NOT NULL, incident TEXT NOT NULL,
            opened_by TEXT NOT NULL, is_recovery INTEGER NOT NULL, committed BIGINT NOT NULL, body TEXT NOT NULL,
            UNIQUE (incident, is_recovery))""",
        "CREATE TABLE gate_channels (name TEXT NOT NULL, config TEXT NOT NULL, PRIMARY KEY (name, config))",
        "CREATE TABLE gate_deliveries (channel TEXT NOT NULL, page BIGINT NOT NULL, PRIMARY KEY (channel, page))",
    ),
)
VERSION = len(_STEPS)


def migrate(database: Database) -> None:
    """Writes nothing to a history that is up to date, so a reader needs no more than the right to read."""
    if _version(database) == VERSION:
        return
    with database.alone():
        steps = _STEPS[_version(database) :]  # Another process may have got here first.
        database.run("CREATE TABLE IF NOT EXISTS gate_schema (version INTEGER NOT NULL)")
        for statement in (statement for step in steps for statement in step):
            database.run(statement)
        database.run("DELETE FROM gate_schema")
        database.run("INSERT INTO gate_schema VALUES (?)", VERSION)


def _version(database: Database) -> int:
    if not database.has_table("gate_schema"):
        return 0
    version = int(database.run("SELECT COALESCE(MAX(version), 0) FROM gate_schema")[0][0])
    if version > VERSION:
        raise StoreError(
            f"The history {database.name} has schema version {version}, which a later release wrote; this one reads "
            f"up to {VERSION}. Upgrade the gate. The history was left as it is."
        )
    return version
