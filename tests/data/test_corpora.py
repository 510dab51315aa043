"""Generated corpora in the public layouts, on disk and served from loopback."""

import hashlib
import shutil
import threading
from collections import Counter
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from analogfe.data import get_corpus, list_corpora, open_dataset
from analogfe.data.corpora import CORPORA
from analogfe.errors import ConfigError, DataError

pytestmark = pytest.mark.filterwarnings("error::analogfe.errors.AnalogFEWarning")

KEYWORDS = ["yes", "no", "up", "down", "left", "right", "on", "off", "stop", "go"]


def make_dcase(root, save):
    for scene in ("bus", "tube", "tubestation"):
        for number in (1, 2, 4, 7, 10):
            left = np.linspace(0, 1e-4, 4410) + len(scene) / 100 + number / 1000
            save(root / "scenes_stereo" / f"{scene}{number:02}.wav", np.c_[left, 0 * left], 44_100)


def make_esc(root, save):
    rows = ["filename,fold,target,category,esc10,src_file,take"]
    for target, category in enumerate(["dog", "rain", "pig"]):
        for fold in range(1, 6):
            for take in "AB":
                name = save(root / "ESC-50-master" / "audio" / f"{fold}-{target}{fold}-{take}-{target}.wav").name
                rows.append(f"{name},{fold},{target},{category},{category != 'pig'},{target}{fold},{take}")
    (root / "ESC-50-master" / "meta").mkdir()
    (root / "ESC-50-master" / "meta" / "esc50.csv").write_text("\n".join(rows))


def make_commands(root, save):
    words = [*KEYWORDS, "cat", "marvin"]
    for word in words:
        for speaker in ("aa", "bb", "cc", "dd"):
            save(root / word / f"{speaker}_nohash_0.wav")
    for file, speaker in (("validation_list.txt", "cc"), ("testing_list.txt", "dd")):
        (root / file).write_text("".join(f"{word}/{speaker}_nohash_0.wav\n" for word in words))
    save(root / "_background_noise_" / "ramp.wav", np.linspace(0.01, 0.9, 12_000), 1000, subtype="FLOAT")
    (root / "_background_noise_" / "README.md").write_text("notes")


MAKERS = {"dcase2013": make_dcase, "esc50": make_esc, "esc10": make_esc, "speech-commands": make_commands}


def test_dcase_uses_the_first_channel(tmp_path, save):
    make_dcase(tmp_path, save)
    data = open_dataset(tmp_path).check()
    assert (data.classes, data.corpus) == (("bus", "tube", "tubestation"), "dcase2013")
    assert_allclose(data.load([0], 22_050)[0][500:-500], 0.031, atol=2e-4)
    assert [sorted(data.labels[test]) for _, test in data.splits()] == [list(data.classes)] * 5
    assert open_dataset(tmp_path / "scenes_stereo").fingerprint == data.fingerprint


@pytest.mark.parametrize("place", ["", "ESC-50-master", "ESC-50-master/meta/esc50.csv"])
def test_esc50_has_its_official_folds(tmp_path, save, place):
    make_esc(tmp_path, save)
    data = open_dataset(tmp_path / place).check()
    assert (len(data), data.classes, len(set(data.groups))) == (30, ("dog", "pig", "rain"), 15)
    assert [{name[0] for name in data.names[test]} for _, test in data.splits()] == [{fold} for fold in "12345"]


def test_speech_commands_is_the_twelve_class_task(tmp_path, save):
    make_commands(tmp_path, save)
    data = open_dataset(tmp_path)
    [(train, test)] = data.splits()
    assert Counter(data.labels[train].tolist()) == dict.fromkeys([*KEYWORDS, "unknown", "silence"], 2)
    assert Counter(data.labels[test].tolist()) == dict.fromkeys([*KEYWORDS, "unknown", "silence"], 1)
    assert set(data.groups[train]) == {"aa", "bb", "ramp-train"}
    assert set(data.groups[test]) == {"dd", "ramp-test"}
    # On a ramp, level over slope tells where a piece was cut from, whatever its volume.
    for part, earliest, latest in ((train, 0, 8600), (test, 10_800, 11_000)):
        for piece in data.load(part[data.labels[part] == "silence"], 1000):
            start = piece[0] / (piece[-1] - piece[0]) * 999 - 0.01 / 0.89 * 11_999
            assert len(piece) == 1000
            assert earliest - 1 <= start <= latest + 1
    (tmp_path / "go" / "dd_nohash_0.wav").unlink()
    with pytest.raises(DataError, match=r"missing files: go/dd_nohash_0\.wav"):
        open_dataset(tmp_path)


def test_words_without_the_lists_keep_speakers_together(tmp_path, save):
    for name in ("yes/aa_nohash_0", "yes/aa_nohash_1", "no/bb_nohash_0"):
        save(tmp_path / f"{name}.wav")
    assert open_dataset(tmp_path).groups.tolist() == ["bb", "aa", "aa"]


@pytest.fixture
def server(tmp_path, save, monkeypatch):
    """Serves `server.body`. Every corpus's address is pointed at it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(server.status)
            if server.states_length:
                self.send_header("Content-Length", len(server.body))
            self.end_headers()
            self.wfile.write(server.body[: round(len(server.body) * server.share_sent)])

        def log_message(self, *_):
            pass

    def offer(name, make=None):
        (make or MAKERS[name])(tmp_path / "source", save)
        kind = "zip" if CORPORA[name].url.endswith(".zip") else "gztar"
        server.body = Path(shutil.make_archive(tmp_path / "archive", kind, tmp_path / "source")).read_bytes()
        if CORPORA[name].checksum:
            algorithm = CORPORA[name].checksum.partition(":")[0]
            checksum = f"{algorithm}:{hashlib.new(algorithm, server.body).hexdigest()}"
            monkeypatch.setitem(CORPORA, name, replace(CORPORA[name], checksum=checksum))

    server = HTTPServer(("127.0.0.1", 0), Handler)
    vars(server).update(offer=offer, requests=0, status=200, states_length=True, share_sent=1, body=b"")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for corpus in list_corpora():
        url = f"http://127.0.0.1:{server.server_port}/{corpus.url.rpartition('/')[2]}"
        monkeypatch.setitem(CORPORA, corpus.name, replace(corpus, url=url))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("name", "clips", "classes", "splits"),
    [("dcase2013", 15, 3, 5), ("esc50", 30, 3, 5), ("esc10", 20, 2, 5), ("speech-commands", 48, 12, 1)],
)
def test_a_corpus_is_fetched_once_and_opens(server, capsys, name, clips, classes, splits):
    server.offer(name)
    folder = get_corpus(name)
    printed = capsys.readouterr()
    assert (printed.out, CORPORA[name].licence in printed.err, "100%" in printed.err) == ("", True, True)
    data = open_dataset(folder).check()
    assert (len(data), len(data.classes), len(data.splits())) == (clips, classes, splits)
    assert (get_corpus(name), server.requests, list(folder.parent.iterdir())) == (folder, 1, [folder])
    assert open_dataset(name).fingerprint == data.fingerprint


@pytest.mark.parametrize("states_length", [True, False])
@pytest.mark.parametrize("name", ["dcase2013", "esc50", "speech-commands"])
def test_a_cut_off_download_leaves_nothing_and_can_be_repeated(server, tmp_path, name, states_length):
    server.offer(name)
    server.share_sent, server.states_length = 0.6, states_length
    with pytest.raises(DataError, match="cut off"):
        get_corpus(name, tmp_path / "corpora")
    assert not list((tmp_path / "corpora").iterdir())
    server.share_sent = 1
    assert open_dataset(get_corpus(name, tmp_path / "corpora")).corpus == name


def test_every_corpus_comes_over_https():
    assert all(corpus.url.startswith("https://") for corpus in list_corpora())
    published = "af14739ee7dc311471de98f5f9d2c9191b18aedfe957f4a6ff791c709868ff58"
    assert CORPORA["speech-commands"].checksum == f"sha256:{published}"


def test_a_sound_archive_with_another_checksum_is_not_kept(server, tmp_path):
    published = CORPORA["speech-commands"]
    server.offer("speech-commands")
    CORPORA["speech-commands"] = published
    with pytest.raises(DataError, match="does not match its checksum, sha256:af14"):
        get_corpus("speech-commands", tmp_path / "corpora")
    assert not list((tmp_path / "corpora").iterdir())


def test_wrong_answers_are_named(server):
    server.offer("esc50", make_dcase)
    with pytest.raises(DataError, match="does not have the layout of esc50"):
        get_corpus("esc50")
    server.status = 404
    with pytest.raises(DataError, match="404"):
        get_corpus("esc50")


def test_nothing_is_fetched_for_a_wrong_name_or_over_other_files(server, tmp_path):
    with pytest.raises(ConfigError, match="Did you mean 'speech-commands'"):
        get_corpus("speech_commands")
    (tmp_path / "esc50").mkdir()
    (tmp_path / "esc50" / "notes.txt").write_text("mine")
    with pytest.raises(DataError, match="does not hold esc50"):
        get_corpus("esc50", tmp_path)
    assert (server.requests, (tmp_path / "esc50" / "notes.txt").read_text()) == (0, "mine")
