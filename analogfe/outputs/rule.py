"""What a command may replace, and how files and folders of files change whole."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

from analogfe.errors import ConfigError
from analogfe.files import PathLike, atomic, interrupts_held, naming_failed_write
from analogfe.outputs.seals import is_sealed, seal


@dataclass(frozen=True)
class Outputs:
    """Writes the files of one run of `command`, which reads the files `inputs`.

    Call `check` on each output before any work, and then `writing` or `write_folder`, which check again::

        outputs = Outputs("features", inputs=[recording], force=force)
        path = outputs.check(output, ".npz")
        with outputs.writing(path) as scratch:
            np.savez(scratch, values=work())
    """

    command: str
    inputs: Collection[PathLike] = ()
    force: bool = False

    def check(self, path: PathLike, *suffixes: str) -> Path:
        """Refuse a file that may not be written, or that has none of `suffixes`. Return it, with ~ expanded."""
        path = Path(path).expanduser()
        if suffixes and path.suffix.lower() not in suffixes:
            raise ConfigError(f"cannot write {path}: give a file whose name ends in {', '.join(suffixes)}")
        folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise ConfigError(f"cannot write {path}: {folder} is not a writable folder")
        # Until `new` is made, new/../table.csv does not exist, but it is table.csv that would be replaced.
        found = Path(os.path.realpath(path.parent), path.name)
        if not os.path.lexists(found):
            return path
        if found.exists() and not found.is_file():
            raise ConfigError(f"cannot write {path}: it is a folder or a device. Give another name")
        if source := self._inputs_by_identity.get(_identity(found)):
            raise ConfigError(
                f"cannot write {path}: that is the input {source}, and not even --force replaces an input. "
                "Give another name"
            )
        if not self.force and not self._may_replace(found):
            raise ConfigError(
                f"{path} exists, and is not an unedited output of `{self.command}`, or is one from version 0.2.0. "
                "Give another name, or replace it with --force"
            )
        return path

    def owns(self, path: Path) -> bool:
        """Whether `path` is a file that this command wrote, and that is unchanged."""
        return path.is_file() and is_sealed(path, self.command)

    @contextmanager
    def writing(self, path: PathLike) -> Iterator[Path]:
        """Yield a scratch path with the same suffix. Once the block ends, it is sealed and replaces `path`."""
        path = self.check(path)
        with atomic(path) as scratch:
            yield scratch
            seal(scratch, self.command)

    def write_folder(self, folder: Path, files: Mapping[str, bytes], outdated: Iterable[str] = ()) -> None:
        """Write all of `files` and remove the `outdated` ones, or change nothing. Other files stay where they are.

        Names are relative to `folder`, and may lead into subfolders.
        """
        names = list(dict.fromkeys([*files, *outdated]))
        for name in names:
            self.check(folder / name)
        with naming_failed_write(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".analogfe-", dir=folder) as staging:
                new, old = Path(staging, "new"), Path(staging, "old")
                for name, content in files.items():
                    _stage(new / name, content, self.command)
                # Every old file leaves before a new one comes, so that not even a kill mixes the two.
                leaving = [(folder / name, old / name) for name in names if os.path.lexists(folder / name)]
                _move_all([*leaving, *((new / name, folder / name) for name in files)])

    @cached_property
    def _inputs_by_identity(self) -> dict[object, PathLike]:
        return {_identity(Path(source).expanduser()): source for source in self.inputs}

    def _may_replace(self, path: Path) -> bool:
        is_empty = path.is_file() and not path.stat().st_size  # as mktemp leaves one
        return is_empty or self.owns(path)


def require_distinct(*paths: PathLike | None) -> None:
    """Refuse two outputs of one command that are the same file, under whatever names."""
    for first, second in combinations([Path(path).expanduser() for path in paths if path is not None], 2):
        if _identity(first) == _identity(second):
            raise ConfigError(f"the outputs {first} and {second} are the same file. Give each its own")


def _identity(path: Path) -> object:
    """What all the names of one file share, links included, whether or not it exists yet."""
    resolved = os.path.realpath(path)
    try:
        status = Path(resolved).stat()
    except OSError:
        return resolved
    return (status.st_dev, status.st_ino) if status.st_ino else resolved  # some network drives number no files


def _stage(path: Path, content: bytes, command: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    seal(path, command)
    with path.open("rb+") as written:
        os.fsync(written.fileno())


def _move_all(moves: Iterable[tuple[Path, Path]]) -> None:
    """Make every move, or undo those that were made."""
    with interrupts_held(), ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, target)
            undo.callback(shutil.move, target, source)
        undo.pop_all()
