"""The schema. Add a migration for every change, and raise VERSION in database.py; never edit one that was released."""

from sqlite_utils import Database, Migrations

migrations = Migrations("verify-tui")

_RUN = "run_id TEXT NOT NULL REFERENCES runs(id) ON DELETE CASCADE"
_PROJECT = "project TEXT NOT NULL REFERENCES projects(name) ON DELETE CASCADE"


@migrations()
def create_tables(db: Database) -> None:
    for statement in f"""
        CREATE TABLE projects (name TEXT PRIMARY KEY, our_names TEXT NOT NULL DEFAULT '[]');
        CREATE TABLE project_sources ({_PROJECT}, path TEXT NOT NULL, PRIMARY KEY (project, path));
        CREATE TABLE groupings ({_PROJECT}, path TEXT NOT NULL, lead TEXT NOT NULL, PRIMARY KEY (project, path));
        CREATE TABLE texts (id TEXT PRIMARY KEY, document BLOB NOT NULL);
        CREATE TABLE files (
            sha256 TEXT PRIMARY KEY, reader INTEGER NOT NULL,
            text_id TEXT NOT NULL REFERENCES texts(id) ON DELETE CASCADE
        );
        CREATE TABLE runs (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, {_PROJECT}, created TEXT NOT NULL, mode TEXT NOT NULL,
            claim TEXT NOT NULL, check_id TEXT, source TEXT NOT NULL, verdict TEXT NOT NULL, confidence TEXT,
            review_state TEXT, urgency REAL, words TEXT NOT NULL, work TEXT, learned TEXT,
            model_calls INTEGER, tokens INTEGER, seconds REAL
        );
        CREATE INDEX runs_by_project ON runs (project);
        CREATE INDEX runs_by_urgency ON runs (project, review_state, urgency);
        CREATE INDEX runs_by_work ON runs (work) WHERE work IS NOT NULL;
        CREATE TABLE reports (
            {_RUN} PRIMARY KEY, question TEXT NOT NULL, original TEXT, recomputed TEXT, spans BLOB, logs BLOB
        );
        CREATE TABLE run_sources ({_RUN}, path TEXT NOT NULL, text_id TEXT REFERENCES texts(id));
        CREATE INDEX run_sources_by_run ON run_sources (run_id);
        CREATE INDEX run_sources_by_text ON run_sources (text_id);
        CREATE TABLE steps ({_RUN}, number INTEGER NOT NULL, step TEXT NOT NULL, PRIMARY KEY (run_id, number));
        CREATE TABLE marks (number INTEGER PRIMARY KEY, {_RUN}, mark TEXT NOT NULL);
        CREATE INDEX marks_by_run ON marks (run_id);
        CREATE TABLE rulings (
            number INTEGER PRIMARY KEY, {_RUN}, state TEXT NOT NULL, reason TEXT, ruling TEXT NOT NULL
        );
        CREATE INDEX rulings_by_run ON rulings (run_id);
        CREATE TABLE precedents (
            number INTEGER PRIMARY KEY, {_PROJECT}, run_id TEXT NOT NULL, key TEXT NOT NULL,
            text_id TEXT REFERENCES texts(id), precedent TEXT NOT NULL, UNIQUE (project, run_id)
        );
        CREATE INDEX precedents_by_key ON precedents (project, key);
        CREATE TABLE word_models (
            {_PROJECT}, key TEXT NOT NULL, fingerprint TEXT NOT NULL, model BLOB NOT NULL, PRIMARY KEY (project, key)
        );
        CREATE TABLE alerts (
            number INTEGER PRIMARY KEY, {_PROJECT}, payload TEXT NOT NULL, name TEXT NOT NULL,
            fingerprint TEXT NOT NULL, starts_at TEXT, handled_at TEXT NOT NULL, skipped TEXT, run_id TEXT
        )
    """.split(";"):
        db.execute(statement)
    for table in ("marks", "rulings"):
        db.execute(
            f"CREATE TRIGGER {table}_are_kept BEFORE UPDATE ON {table} "
            f"BEGIN SELECT RAISE(ABORT, '{table} are appended, never edited'); END"
        )


@migrations()
def list_answers(db: Database) -> None:
    """So that a list can show a question's answer without opening its report."""
    for column in (
        "asks TEXT NOT NULL DEFAULT 'claim'",
        "finding TEXT NOT NULL DEFAULT ''",
        "answer TEXT",
        "passing TEXT",
    ):
        db.execute(f"ALTER TABLE runs ADD COLUMN {column}")


@migrations()
def keep_questions_out_of_the_queue(db: Database) -> None:
    """What was waiting in the queue stays there."""
    db.execute("ALTER TABLE runs ADD COLUMN queued INTEGER NOT NULL DEFAULT 1")
