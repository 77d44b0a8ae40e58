"""The paths in an export, which must give it no hold on this machine's files."""

from contextlib import suppress
from pathlib import Path

from seenit.paths import uploads_folder
from seenit.recall.playback import FILE_KINDS
from seenit.sources.files import fingerprint, printable
from seenit.store.records import Row

# A file is played if it begins with the bytes that were watched, and anyone can guess how a file begins. So many are
# past guessing, for a longer file that lies at the path now; and so many, for one that may come to lie there.
LEAST_OF_A_LONGER_FILE, LEAST_OF_AN_ABSENT_FILE = 1 << 20, 1 << 12


class Trust:
    def __init__(self, memory: Path) -> None:
        self._uploads = {printable(file): file for file in uploads_folder(memory).glob("*/*") if file.is_file()}

    def name(self, source: Row) -> str:
        """Forgetting a source deletes the upload of that name, so only the same content may bear it."""
        upload = self._uploads.get(source["name"])
        is_another = upload and fingerprint(upload, upload.stat().st_size) != source["fingerprint"]
        return upload.name if upload and is_another else source["name"]

    def size(self, name: str, kind: str, size: int | None) -> int | None:
        """None where the fingerprint does not prove that the export's maker had the file. It is then never played."""
        if kind not in FILE_KINDS or size is None:
            return size
        if name.replace("/", "\\").startswith("\\\\"):  # On Windows, even a look at this would call another host.
            return None
        present = 0
        with suppress(OSError, ValueError):
            present = Path(name).stat().st_size
        least = LEAST_OF_A_LONGER_FILE if present > size else LEAST_OF_AN_ABSENT_FILE
        return size if present == size or size >= least else None
