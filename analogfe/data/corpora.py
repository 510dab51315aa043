"""Public corpora: where they come from, their licences, and fetching them."""

import logging
import os
import sys
import tarfile
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from analogfe.data.layouts import corpus_listing, esc_entries
from analogfe.data.rows import write_table
from analogfe.data.walk import audio_in, contents
from analogfe.errors import ConfigError, DataError, unknown
from analogfe.files import PathLike

if TYPE_CHECKING:
    from rich.progress import Progress


@dataclass(frozen=True)
class Corpus:
    """A public corpus. `checksum` is None where none is published; `tried` says whether `url` has been tested."""

    name: str
    summary: str
    credit: str
    licence: str
    url: str
    checksum: str | None = None
    tried: bool = False

    @property
    def folder(self) -> Path:
        """Its default place: under `ANALOGFE_DATA`, else in the user's data folder."""
        return Path(os.environ.get("ANALOGFE_DATA") or platformdirs.user_data_dir("analogfe")) / self.name

    @property
    def downloaded(self) -> bool:
        return self.folder.is_dir()


_ESC_CREDIT = "K. J. Piczak, ESC: Dataset for Environmental Sound Classification, 2015; recordings by Freesound users"
_ESC_URL = "https://github.com/karoldvl/ESC-50/archive/master.zip"
CORPORA = {
    corpus.name: corpus
    for corpus in (
        Corpus(
            "dcase2013",
            "10 acoustic scenes, 100 recordings of 30 s",
            "D. Giannoulis, E. Benetos, D. Stowell and M. D. Plumbley, IEEE AASP Challenge, 2013",
            "as stated at https://archive.org/details/dcase2013_scene_classification",
            "https://archive.org/download/dcase2013_scene_classification/scenes_stereo.zip",
            "md5:abdefde136d84de33b0f20a0f13a6b97",
        ),
        Corpus("esc50", "50 sounds, 2,000 clips of 5 s", _ESC_CREDIT, "CC BY-NC 3.0 (non-commercial use)", _ESC_URL),
        Corpus("esc10", "10 of ESC-50's sounds, 400 clips of 5 s", _ESC_CREDIT, "CC BY 3.0", _ESC_URL),
        Corpus(
            "speech-commands",
            "10 keywords, unknown and silence, from about 100,000 clips of 1 s",
            "P. Warden, Speech Commands: A Dataset for Limited-Vocabulary Speech Recognition, 2018",
            "CC BY 4.0",
            # The bucket behind download.tensorflow.org, under a name that its certificate covers.
            "https://storage.googleapis.com/download.tensorflow.org/data/speech_commands_v0.02.tar.gz",
            "sha256:af14739ee7dc311471de98f5f9d2c9191b18aedfe957f4a6ff791c709868ff58",
        ),
    )
}


def list_corpora() -> list[Corpus]:
    """The corpora that `get_corpus` can fetch."""
    return list(CORPORA.values())


def get_corpus(name: str, folder: PathLike | None = None, *, url: str | None = None) -> Path:
    """Download and unpack a corpus into `folder`/`name`, and return that path for `open_dataset`.

    A copy that is already there is kept. The licence and progress go to stderr. `url` names a mirror.
    """
    if name not in CORPORA:
        raise ConfigError(unknown("corpus", name, CORPORA))
    corpus = CORPORA[name]
    target = corpus.folder if folder is None else Path(folder).expanduser() / name
    print(f"{name}: {corpus.credit}.\nLicence: {corpus.licence}", file=sys.stderr)
    if target.exists() and any(contents(target)):
        if not _holds(target, corpus):
            raise DataError(f"{target} exists but does not hold {name}. Move it, or choose another folder.")
        return target
    if url is None and not corpus.tried:
        print("This address comes from the corpus's documentation, and is untried.", file=sys.stderr)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # The corpus appears under its name only once it is whole.
        with tempfile.TemporaryDirectory(prefix=f".{name}-", dir=target.parent) as scratch:
            archive = _download(corpus, url or corpus.url, Path(scratch))
            _unpack(corpus, archive, Path(scratch, name)).replace(target)
    except OSError as error:
        raise DataError(f"cannot write {target} ({error.strerror}). Choose another folder.") from None
    return target


def _holds(folder: Path, corpus: Corpus) -> bool:
    listing = corpus_listing(folder)
    layout = listing.corpus if listing else None
    return (layout == "esc50" and (folder / "clips.csv").is_file()) if corpus.name == "esc10" else layout == corpus.name


class _Bar:
    """A rich progress bar with the methods that pooch calls."""

    def __init__(self, progress: "Progress", description: str) -> None:
        self.progress, self.task, self.total = progress, progress.add_task(description, total=None), 0

    def update(self, size: int) -> None:
        self.progress.update(self.task, advance=size, total=self.total or None)

    def reset(self) -> None:
        self.progress.reset(self.task)

    def close(self) -> None:
        self.progress.refresh()


def _download(corpus: Corpus, url: str, folder: Path) -> Path:
    import pooch
    from requests import HTTPError, RequestException
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    print(f"Downloading {url}", file=sys.stderr)
    pooch.get_logger().setLevel(logging.WARNING)
    with Progress(*Progress.get_default_columns(), DownloadColumn(), console=Console(stderr=True)) as progress:
        downloader = pooch.HTTPDownloader(progressbar=_Bar(progress, corpus.name), chunk_size=1 << 18)
        try:
            return Path(pooch.retrieve(url, corpus.checksum, "archive", folder, downloader=downloader))
        except HTTPError as error:
            cause = str(error).partition(" for url")[0]
        except RequestException as error:
            cause = f"the connection failed or was cut off ({type(error).__name__})"
        except ValueError:
            cause = f"the file does not match its checksum, {corpus.checksum}, so it was cut off or has changed"
    raise DataError(f"could not download {url}: {cause}. Try again, or unpack a copy yourself and give its folder.")


def _unpack(corpus: Corpus, archive: Path, folder: Path) -> Path:
    """Unpack and return the corpus's own folder."""
    print("Unpacking", file=sys.stderr)
    folder.mkdir()
    try:
        if corpus.url.endswith(".zip"):
            with zipfile.ZipFile(archive) as zipped:
                zipped.extractall(folder)
        else:
            _untar(archive, folder)
    except (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error) as error:
        raise DataError(f"the download of {corpus.name} is cut off or damaged ({error}). Try again.") from None
    subfolders, files = contents(folder)
    root = subfolders[0] if len(subfolders) == 1 and not files else folder
    if corpus.name == "esc10" and corpus_listing(root):
        _keep_esc10(root)
    if not _holds(root, corpus):
        raise DataError(f"the downloaded archive does not have the layout of {corpus.name}. Nothing was kept.")
    return root


def _untar(archive: Path, folder: Path) -> None:
    """Unpack plain files only, and only into `folder`. (tarfile's own filter needs Python 3.11.4.)"""
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                path = Path(os.path.normpath(folder / member.name))
                if not path.is_relative_to(os.path.normpath(folder)):
                    raise tarfile.TarError(f"'{member.name}' lies outside the archive's folder")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())


def _keep_esc10(folder: Path) -> None:
    """Cut a fresh copy of ESC-50 down to ESC-10, whose licence differs from the rest."""
    entries = esc_entries(folder, esc10_only=True)
    for path in set(audio_in(folder / "audio")) - {entry.clip.path for entry in entries}:
        path.unlink()
    rows = [(f"audio/{entry.clip.path.name}", entry.label, str(entry.fold), str(entry.group)) for entry in entries]
    write_table(folder / "clips.csv", ("path", "label", "fold", "group"), rows)
