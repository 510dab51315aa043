import math
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from analogfe.design import change, chip_of, from_toml, load_design, lookup, presets, read_value, show
from analogfe.errors import ConfigError

STORED = Path(__file__).parent / "format1.toml"


@pytest.mark.parametrize("name", presets())
def test_show_prints_the_whole_design(name, tmp_path):
    (tmp_path / "mine.toml").write_text(show(name), encoding="utf-8")
    assert load_design(tmp_path / "mine.toml") == load_design(name)


@example('\x1b\x7f"\n#', 1e-12, 4)
@given(st.text(max_size=20), st.floats(1e-13, 1e-10), st.integers(1, 300))
def test_any_name_and_value_survive_a_file(name, farads, channels):
    design = load_design("nraf", {"name": name, "bandpass.capacitor": farads, "channels": channels})
    assert from_toml(show(design)) == design


def test_a_format_1_file_opens_whole():
    design = load_design(STORED)
    assert (design.channels, design.temperature, design.classifier.training) == (16, 40, "calibrated")
    assert list(design.stages) == list(load_design("nraf").stages)
    assert lookup(design, "bandpass.capacitor") == 2e-12
    assert lookup(design, "bandpass.trim.bits") == 4


def test_a_format_1_ams_design_finds_its_stages_by_kind():
    design = load_design(STORED.with_name("format1-ams.toml"))
    assert (design.stages["smooth"].modulation, design.stages["compression"].envelope) == (("rhythm",), "smooth")
    # The stop band starts 40 Hz above the highest modulation edge, and alpha holds at twice that rate.
    assert chip_of(design).stages["smoother"].behaviour.tau_s == pytest.approx(-1 / (2 * 240 * math.log(0.6)))
    assert from_toml(show(design)) == design


def test_a_file_as_an_editor_saves_it(tmp_path):
    text = show("nraf").replace("[bandpass]", "[Bandpass]").replace("channels =", "Channels\xa0=").replace("\n", "\r\n")
    (tmp_path / "a.toml").write_bytes(b"\xef\xbb\xbf" + text.encode())
    assert load_design(tmp_path / "a.toml") == load_design("nraf")


def test_a_deeply_nested_option_is_refused():
    with pytest.raises(ConfigError, match="nested too deeply"):
        read_value("[" * 600 + "]" * 600)


def test_a_partial_size_keeps_the_rest():
    pair = load_design("nraf", {"bandpass.pair": {"width": "48 um"}}).stages["bandpass"].pair
    assert (pair.width, pair.length) == (48e-6, 6e-6)


def test_a_partial_table_keeps_the_designs_own_values_and_not_the_defaults():
    lean, changed = load_design("nraf-lean"), load_design("nraf-lean", {"bandpass": {"pair": {"width": "8 um"}}})
    assert changed == load_design(lean, {"bandpass.pair.width": 8e-6})
    assert lookup(changed, "bandpass.pair.length") == lookup(lean, "bandpass.pair.length") == 4e-6


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"chanels": 8}, "Did you mean 'channels'"),
        ({"bandpass.capacitr": 1e-12}, "Did you mean 'capacitor'"),
        ({"q": 2}, "bandpass.q"),
        ({"compressor.bias": "2,5 nA"}, "compressor.bias.*comma"),
        ({"bandpass.capacitor": "10 pA"}, "bandpass.capacitor.*in F"),
        ({"bandpass.capacitor": 10}, "outside the allowed range"),
        ({"channels": 100_000}, "channels.*4096"),
        ({"channels": 2.5}, "channels.*integer"),
        ({"bandpass.low": "8 kHz"}, "must be below high"),
        ({"sample_rate": 8000}, "raise sample_rate"),
        ({"smoother.input": "bandpass"}, "smoother: it takes"),
        ({"bandpass.input": "smoother"}, "unknown earlier stage"),
        ({"process": "caf\udce9.npz"}, "process: .* is not UTF-8"),
        ({"classifier.name": "svm"}, "classifier.name"),
    ],
)
def test_a_mistake_names_its_key_and_cause(changes, words):
    with pytest.raises(ConfigError, match=words):
        change(load_design("nraf"), changes)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[bandpas]", "Did you mean 'bandpass'"),
        ("[bandpass]\nqq = 2", "bandpass.qq.*Did you mean 'q'"),
        ("[bandpass]\ncapacitor = 10 pF", "need quotes"),
        ("format = 4\n[bandpass]", "Upgrade"),
        ('["a\\n.control"]\nblock = "bandpass"', "cannot name a stage"),
        ('[x]\nblock = "os.system"', "unknown block"),
        ("", "needs either stages"),
        pytest.param("a = " + "[" * 600 + "]" * 600, "nested too deeply", id="deep lists"),
        pytest.param("a = " + "{b = " * 600 + "1" + "}" * 600, "nested too deeply", id="deep tables"),
        pytest.param("a = " + "{b = " * 100 + "1" + "}" * 100, "nested too deeply", id="tables that parse"),
        pytest.param("[" + "a." * 100_000 + "a]", "nested too deeply", id="deep dotted key"),
        pytest.param("# padding\n" * 30_000, "limit is 250 kB", id="large"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, words):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(ConfigError, match=f"bad.toml.*{words}"):
        load_design(tmp_path / "bad.toml")
