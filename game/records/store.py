"""The records in a data folder."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from game.places import data_folder
from game.records.database import Database, NoRoom
from game.records.levels import Levels
from game.records.notes import Notes
from game.records.patients import Patients
from game.records.progress import Progress
from game.records.ranges import Ranges
from game.records.references import ReferenceTrials
from game.records.sessions import Sessions
from intent.errors import UserError

_PRIVATE_FOLDER, PRIVATE_FILE = 0o700, 0o600
_IF_DAMAGED = "Rename the folder that it is in, start mirrorhand again, and restore a backup."


class Records:
    """The contents of one database, whether the data folder's or a file on its way in or out."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.patients = Patients(database)
        self.levels = Levels(database, self.patients)
        self.sessions = Sessions(database)
        self.progress = Progress(database, self.patients)
        self.references = ReferenceTrials(database, self.patients)
        self.notes = Notes(database)
        self.ranges = Ranges(database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()


class Store(Records):
    """Any thread may use it, and several programs may have one open on the same folder."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or data_folder()).absolute()
        # The data folder may have been made by someone else and be open to all, so records get their own.
        self.private_folder = self.folder / "records"
        self.private_folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
        self.private_folder.chmod(_PRIVATE_FOLDER)
        path = self.private_folder / "records.sqlite"
        # Opening a file that is there already and closing it would drop this process's SQLite locks on it.
        with suppress(FileExistsError):
            path.touch(PRIVATE_FILE, exist_ok=False)
        super().__init__(Database(path, str(path), _IF_DAMAGED))
        with ExitStack() as stack:
            stack.callback(self.close)
            self.database.prepare(journal="WAL")
            stack.pop_all()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """Yield a private folder for files on their way in or out, which is removed afterwards."""
        with tempfile.TemporaryDirectory(
            prefix="scratch-", dir=self.private_folder, ignore_cleanup_errors=True
        ) as folder:
            yield Path(folder)

    def delete_patient(self, patient_id: str) -> None:
        """Remove the patient and all of theirs from every file in the data folder."""
        self.patients.get(patient_id)
        self.database.change("DELETE FROM patients WHERE id = ?", patient_id)
        for left_by_a_crash in self.private_folder.glob("scratch-*"):
            shutil.rmtree(left_by_a_crash, ignore_errors=True)
        # Deleted rows are overwritten, but copies from when pages were split go only with a rebuild.
        try:
            self._empty_the_log()
            self.database.rows("VACUUM")
        except NoRoom as error:
            raise UserError(
                "The patient is deleted, but the disk is too full to clear the last traces from the file. "
                "Free some space: they are cleared when a patient is next deleted."
            ) from error
        finally:
            self._empty_the_log()

    def _empty_the_log(self) -> None:
        if self.database.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise UserError(
                "The patient is deleted, but another program is reading the records, so traces remain in "
                "their log. Close every mirrorhand window, and the log is removed."
            )
