"""The tables of a project file. Format n is what the first n migrations make of an empty file."""

APPLICATION_ID = 0x53484150  # "SHAP"

# A released migration is never edited: a change to the tables is a new entry.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE objects (
            id TEXT NOT NULL UNIQUE, revision INTEGER NOT NULL,
            label TEXT, label_source TEXT NOT NULL, status TEXT NOT NULL, note TEXT NOT NULL,
            photo TEXT, placement TEXT NOT NULL, source TEXT NOT NULL,
            recipe TEXT NOT NULL, quality REAL, reasons TEXT NOT NULL,
            scale REAL, unit TEXT NOT NULL, "group" TEXT, columns TEXT NOT NULL
        )""",
        # Apart from the objects, so that relabelling does not rewrite the points.
        """CREATE TABLE outlines (
            id TEXT NOT NULL, role TEXT NOT NULL, closed INTEGER NOT NULL, landmarks TEXT NOT NULL,
            points BLOB NOT NULL, PRIMARY KEY (id, role)
        )""",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        # Counts the edits, which tells one program that another has written.
        "CREATE TABLE clock (edits INTEGER NOT NULL)",
        "INSERT INTO clock VALUES (0)",
    ),
)
