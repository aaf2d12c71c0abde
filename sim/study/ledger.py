"""The file of a study's finished games. It is added to as each ends, and put in order at the last."""

import os
import re
import shutil
import tempfile
import zlib
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count, pairwise
from pathlib import Path
from typing import BinaryIO

import portalocker

from sim.core.atomic import replacing
from sim.core.errors import InputError
from sim.core.words import counted
from sim.study.plan import FINGERPRINT_PARTS, Plan
from sim.study.rows import Csv, JsonLines, Row

SUFFIXES = (".csv", ".jsonl", ".ndjson")
_UNPLAYED = -1
_FINGERPRINT = re.compile(rb"\bs[0-9a-f]{8}(?:-[0-9a-f]{8}){3}\b")
_ADVICE = "give another name, or delete the file to start afresh"


class Ledger:
    """Holds only each row's place in the file: eight bytes a game."""

    def __init__(self, plan: Plan, games: int, path: Path | None, objectives: Sequence[str] | None) -> None:
        if path and path.suffix.lower() not in SUFFIXES:
            raise InputError.of(f"the name should end in {' or '.join(SUFFIXES)}", path)
        self._plan, self._path = plan, path
        self._form = Csv(plan, objectives) if path and path.suffix.lower() == ".csv" else JsonLines(plan)
        self._offsets = array("q", [_UNPLAYED]) * games
        self._end = self._checksum = 0
        self.finished = 0
        with self._faults():
            self._is_new = path is not None and not path.exists()
            self._file: BinaryIO = path.open("a+b") if path else tempfile.TemporaryFile()  # noqa: SIM115

    def close(self) -> None:
        with suppress(OSError):  # a write that failed has been reported
            self._file.close()
        if self._path and self._is_new and not self.finished:
            self._path.unlink(missing_ok=True)

    def resume(self) -> None:
        """Take in the games of an earlier run. A file that is not this study's is left untouched."""
        with self._faults():
            self._lock()
            self._file.seek(0)
            line = 1
            while record := self._form.read(self._file):
                if not self._take(record, line):
                    break
                self._count(record)
                line += record.count(b"\n")
            self._file.truncate(self._end)
            if not self._end:
                self._append(self._form.header)

    def _take(self, record: bytes, line: int) -> bool:
        """False for a record that an interruption tore."""
        is_header = line == 1 and bool(self._form.header)
        expected = self._form.header if is_header else self._form.opening
        whole = self._form.is_whole(record)
        if not record.startswith(expected) and (whole or not expected.startswith(record)):
            if line > 1 and not record.strip(b"\0\r\n"):
                return whole
            raise self._foreign(record, line)
        if whole and not is_header:
            self._index(record, line)
        elif not whole and expected in record[1:]:
            raise self._damaged(line)  # a stray quote has swallowed whole rows
        return whole

    def _index(self, record: bytes, line: int) -> None:
        try:
            row = self._form.decode(record)
        except (ValueError, RecursionError):
            raise self._damaged(line) from None
        if row.game > len(self._offsets):
            cause = f"the file holds more games than you now ask for: ask for as many as before, {_ADVICE}"
            raise InputError.of(cause, self._path, line=line)
        if self._offsets[row.game - 1] != _UNPLAYED or not self._fits(row):
            raise self._damaged(line)
        self._offsets[row.game - 1] = self._end
        self.finished += 1

    def _fits(self, row: Row) -> bool:
        job = self._plan.job(row.game)
        sides = job.agents.keys()
        named = {row.winner, row.forfeit, *row.taken} - {None}
        complete = bool(row.error) or row.score.keys() == row.losses.keys() == sides
        return row.seed == job.seed and row.agents == job.agents and named <= sides and complete

    def _damaged(self, line: int) -> InputError:
        cause = "this row is damaged or repeated; delete it, and its game will be played again"
        return InputError.of(cause, self._path, line=line)

    def _foreign(self, record: bytes, line: int) -> InputError:
        found = _FINGERPRINT.search(record + self._file.readline() if line == 1 else record)
        if found is None and self.finished:
            return self._damaged(line)
        if found is None:
            return InputError.of(f"this file holds something else; {_ADVICE}", self._path)
        parts = zip(found[0].decode().split("-"), self._plan.fingerprint.split("-"), strict=True)
        differing = [name for name, (old, new) in zip(FINGERPRINT_PARTS, parts, strict=True) if old != new]
        what = f"another study's games (not the same {differing[0]})" if differing else "rows in another form"
        return InputError.of(f"this file holds {what}; {_ADVICE}", self._path, line=line)

    def _lock(self) -> None:
        if self._path is None:
            return
        try:
            portalocker.lock(self._file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.AlreadyLocked:
            self._is_new = False
            raise InputError.of("another study is writing this file", self._path) from None
        except portalocker.LockException:
            return  # some network file systems have no locks

    def unplayed(self) -> Iterator[int]:
        return (game for game, offset in enumerate(self._offsets, 1) if offset == _UNPLAYED)

    def add(self, row: Row) -> None:
        self._offsets[row.game - 1] = self._end
        with self._faults():
            if os.fstat(self._file.fileno()).st_size != self._end:
                raise self._edited()
            self._append(self._form.encode(row))
            self.finished += 1
            self._check_name()

    def _append(self, record: bytes) -> None:
        self._file.seek(self._end)
        self._file.write(record)
        self._file.flush()
        self._count(record)

    def _count(self, record: bytes) -> None:
        self._end += len(record)
        self._checksum = zlib.crc32(record, self._checksum)

    def _edited(self) -> InputError:
        self._is_new = False
        cause = "another program changed this file during the study; the same command plays what it now lacks"
        return InputError.of(cause, self._path)

    def _check_name(self) -> None:
        """If the name is no longer the open file's, its rows would go when it closes: save them, and stop."""
        path = self._path
        if path is None or (path.exists() and os.path.samestat(path.stat(), os.fstat(self._file.fileno()))):
            return
        names = (path.with_stem(f"{path.stem}-rescued-{number}") for number in count(1))
        rescued = next(name for name in names if not name.exists())
        with replacing(rescued) as copy:
            self._file.seek(0)
            shutil.copyfileobj(self._file, copy)
        cause = "this file was moved, deleted or replaced during the study"
        kept = f"{rescued} has the {counted(self.finished, 'finished game')}: give it as --out to go on"
        raise InputError.of(f"{cause}; {kept}", path)

    def rows(self) -> Iterator[Row]:
        """In order, once every game is in."""
        checksum = 0
        self._file.seek(0)
        while block := self._file.read(2**14):
            checksum = zlib.crc32(block, checksum)
        if checksum != self._checksum:
            raise self._edited()
        return map(self._form.decode, self._records())

    def _records(self) -> Iterator[bytes]:
        for offset in self._offsets:
            self._file.seek(offset)
            yield self._form.read(self._file)

    def put_in_order(self) -> None:
        """The last step. The old file stays whole until a sorted one replaces it."""
        with self._faults():
            self._check_name()
        if self._path is None or all(one < next for one, next in pairwise(self._offsets)):
            return
        with replacing(self._path) as sorted_file:
            sorted_file.write(self._form.header)
            sorted_file.writelines(self._records())
            self.close()  # an open file cannot be replaced on Windows

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            file = self._path or tempfile.gettempdir()
            raise InputError.of(f"cannot write the file: {error.strerror}", file) from error
