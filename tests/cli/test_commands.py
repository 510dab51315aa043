import os
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest

from analogfe.data import Dataset, write_dataset

MARKUP = "<script>[bold]$x_{$"


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


def test_demo_gives_accuracy_dies_and_power_and_overwrites_nothing(cli, tmp_path):
    (tmp_path / "analogfe-demo.html").write_text("mine")
    printed = cli("demo", "--set", "channels=16").stdout
    assert all(words in printed for words in ("synthetic", "nominal die", "mismatched dies", "µW", "bandpass"))
    assert printed.index("mismatched dies") < printed.index("nraf-lean") < printed.index("To go on from there")
    assert (tmp_path / "analogfe-demo.html").read_text() == "mine"
    assert (tmp_path / "analogfe-demo-2.html").is_file()


def test_evaluate_has_its_json_keys_and_a_self_contained_report(cli, corpus, tmp_path):
    labels = np.where(corpus.labels == "music", MARKUP, corpus.labels)
    write_dataset(Dataset.from_arrays(corpus.load(slice(None), 16_000), labels, rate_hz=16_000), tmp_path / "my data")
    arguments = "evaluate", "nraf", "my data", "--set", "channels=8", "--dies", 2, "--min-accuracy", "30%"
    found = cli(*arguments, "--snr", "20dB", "--report", "r.html", "--json").json
    assert {"accuracy", "accuracy_ci", "classes", "confusion", "power_w", "yield", "yield_ci"} <= set(found)
    assert (len(found["die_accuracy"]), found["min_accuracy"], found["origin"]["settings"]["snr"]) == (2, 0.3, 20)
    page = (tmp_path / "r.html").read_text()
    tags = Tags(page).found
    assert "&lt;script&gt;" in page and "analogfe evaluate nraf" in page
    assert not {"script", "link"} & {tag for tag, _ in tags}
    assert [attrs["src"][:11] for tag, attrs in tags if tag == "img"] == ["data:image/"] * 4
    assert MARKUP in cli(*arguments).stdout


def test_named_columns_are_used_and_what_was_understood_is_printed(cli, corpus, tmp_path):
    table = write_dataset(corpus, tmp_path / "clips") / "clips.csv"
    table.write_text(table.read_text(encoding="utf-8-sig").replace("label,group", "noise_type,site", 1), "utf-8")
    done = cli("evaluate", "mfcc", table, "--columns", "label=noise_type,group=site", "--json")
    (line,) = done.stderr.splitlines()
    assert all(words in line for words in ("4 classes", "80 clips", "folds", "site")) and done.json["accuracy"] > 0.5


def test_a_shown_design_can_be_edited_and_used(cli, tmp_path):
    (tmp_path / "mine.toml").write_text(cli("show", "nraf").stdout.replace("channels = 128", "channels = 64"))
    half, whole = (cli("power", design, "--json").json for design in ("mine.toml", "nraf"))
    assert half["power_w"]["total"] == pytest.approx(whole["power_w"]["total"] / 2, rel=0.03)
    assert set(whole["area_m2"]) == set(whole["power_w"]) and whole["system_power_w"] > whole["power_w"]["total"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["power", "nrf"], "Did you mean 'nraf'"),
        (["power", "nraf", "--set", "channels"], "KEY=VALUE"),
        (["power", "nraf", "--set", "corner=ss"], "typical, slow, fast"),
        (["power", "nraf", "--set", "temperature=150"], "-20 to 85"),
        (["power", "nraf", "--report", "r.txt"], ".html"),
        (["power", "nraf", "--set", "channels=4", "--set", "channels=8"], "given as 4 and as 8"),
        (["evaluate", "nraf", "demo", "--snr", "0", "--snr=10"], "--snr is given as 0 and as 10"),
        (["evaluate", "nraf", "demo", "--false-accept", "5%"], "as in --keywords"),
        (["evaluate", "nraf", "nowhere"], "nowhere"),
        (["features", "nraf", "none.wav", "-o", "f.npz"], "none.wav"),
        (["evaluate", "nraf", "demo", "--device", "cuda"], "NVIDIA GPU"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(cli, monkeypatch, arguments, words):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    done = cli(*arguments, code=2)
    assert words in done.stderr and len(done.stderr.splitlines()) == 1 and not done.stdout


def test_a_report_replaces_only_its_own_page(cli, tmp_path):
    page = tmp_path / "r.html"
    page.write_text("mine")
    assert not cli("power", "nraf-lean", "--report", page, code=2).stdout and page.read_text() == "mine"
    cli("power", "nraf-lean", "--report", page, "--force")
    cli("power", "nraf-lean", "--report", page)
    for command in (["demo"], ["validate", "nraf"], ["evaluate", "nraf", "demo"], ["reproduce", "nraf", "demo"]):
        assert "--force" in cli(*command, "--report", page, code=2).stderr
    assert "that is the input" in cli("power", page, "--report", page, "--force", code=2).stderr
    assert "same file" in cli("optimize", "nraf", "demo", "-o", "o.html", "--report", "./o.html", code=2).stderr


def test_power_loads_no_heavy_library():
    script = "import sys, analogfe.cli; analogfe.power('nraf'); print(*{m.partition('.')[0] for m in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in loaded and not {"numba", "sklearn", "scipy", "matplotlib", "pandas", "PySpice"} & set(loaded)


def test_an_unwritable_home_only_costs_compile_time(cli, corpus, tmp_path):
    write_dataset(corpus.subset([0]), tmp_path / "data")
    (tmp_path / "home").write_text("a file, so that nothing can be made under it")
    environment = {k: v for k, v in os.environ.items() if k not in ("XDG_CACHE_HOME", "ANALOGFE_CACHE")}
    audio = next(path for path in (tmp_path / "data").rglob("*.*") if path.suffix != ".csv")
    cli("features", "nraf-ideal", audio, "-o", "f.npz", env=environment | {"HOME": str(tmp_path / "home")})
    assert np.load(tmp_path / "f.npz")["values"].shape == (125, 128)


def test_data_lists_the_corpora(cli):
    assert {"esc10", "speech-commands"} <= {corpus["name"] for corpus in cli("data", "--json").json}
