import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogfe.errors import ConfigError
from analogfe.spice import run, spice_name
from analogfe.spice.library import read_library
from analogfe.spice.text import spice_number

CLEAN = ".model n nmos level=8 cj=429u\n.param k=2\n"
SAVED_AS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bom": "\ufeff" + CLEAN,
    "upper case": CLEAN.upper(),
    "continued": ".model n nmos\n* note\n\n  + level = 8 $ why\n+cj=\t429u ; why\n.param k=2",
    "micro sign": CLEAN.replace("9u", "9\u00b5"),
    "greek mu": CLEAN.replace("9u", "9\u03bc"),
    "spice inside spectre": "simulator lang=spice\n" + CLEAN,
    "whole deck": f"My café's deck\n{CLEAN}R1 a 0 1k\n.temp 85\n.option gmin=1\n.control\nlet a=1\nop\n.endc\n.end\n",
}


@pytest.mark.parametrize("style", SAVED_AS)
def test_a_card_reads_the_same_however_it_was_saved(tmp_path, style):
    (path := tmp_path / "card.lib").write_bytes(SAVED_AS[style].encode())
    assert read_library([path]) == CLEAN.splitlines()


def test_sections_and_includes_resolve_through_paths_with_spaces(tmp_path):
    (folder := tmp_path / "my kit" / "Model Files").mkdir(parents=True)
    (folder / "r.inc").write_text(".subckt load a\nR1 a 0 {ohms}\n.ends\n")
    (folder / "all corners.lib").write_text(
        ".LIB TT\n.param ohms=1M\n.inc r.inc\n.ENDL TT\n.lib ss\n.param ohms=1MEG\n.include 'r.inc'\n.endl\n"
    )
    top = folder.parent / "top.lib"
    top.write_text("".join(f'.lib {c}\n.lib "Model Files/all corners.lib" {c}\n.endl\n' for c in ("tt", "ss")))
    for section, ohms in ("TT", 1e-3), ("ss", 1e6):
        deck = "\n".join(["t", *read_library([top], [section]), "I1 0 a 1", "X1 a load", ".op", ".end"])
        assert run(deck, stage="load")[0]["a"] == pytest.approx([ohms])
    with pytest.raises(ConfigError, match=r"unknown section 'ff'.*Known: tt, ss"):
        read_library([top], ["ff"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (".model n nmos cj=429µ".encode("latin-1"), "line 1: SPICE would misread.*write micro as 'u'"),
        (".model n nmos vth0=−0.5".encode(), "would misread 'vth0=−0.5'"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (b".model n nmos\ntox = 14n", r"line 2.*must start with '\+'"),
        (b"\n.include gone.inc", "line 2: there is no file .*gone.inc"),
        (b".include card.lib", "includes itself"),
        (b".lib gone.inc", "there is no file .*gone.inc, nor an .endl"),
        (b".include $ANALOGFE_UNSET/a.inc", "environment variable ANALOGFE_UNSET, which is not set"),
        (b"simulator lang=spectre\nparameters a=1", "line 2: this is Spectre syntax"),
        (b"// cards\nmodel nn bsim3v3 type=n tox=8e-9", "line 2: this is Spectre syntax"),
        (b".subckt a b\nR1 b 0 1", "no .ends"),
    ],
)
def test_an_unreadable_card_is_refused_with_its_cause(tmp_path, content, message):
    (path := tmp_path / "card.lib").write_bytes(content)
    with pytest.raises(ConfigError, match=message):
        read_library([path])


@pytest.mark.parametrize(
    "line",
    [
        ".include $PDK_ROOT/cards.inc",
        '.inc "${PDK_ROOT}/cards.inc" $ the models',
        ".include kit//cards.inc ; the models",
        ".lib kit/cards.inc",
        ".lib $PDK_ROOT/cards.inc\n.lib ss\n.param other=1\n.endl",
        ".lib $PDK_ROOT/corners.lib tt",
    ],
)
def test_every_way_to_include_a_file_finds_it(tmp_path, monkeypatch, line):
    (kit := tmp_path / "kit").mkdir()
    monkeypatch.setenv("PDK_ROOT", str(kit))
    (kit / "cards.inc").write_text(CLEAN)
    (kit / "corners.lib").write_text(".lib tt\n.lib cards.inc\n.endl\n")
    (top := tmp_path / "top.lib").write_text(line)
    assert read_library([top]) == CLEAN.splitlines()


@pytest.mark.parametrize(
    ("levels", "copies", "last", "message"),
    [
        (1500, 1, CLEAN, "nested more than 50 deep"),
        (40, 2, CLEAN, "more than 10,000 includes"),
        (10, 2, CLEAN * 1000, "more than 1,000,000 statements"),
        (10, 2, ".param a=" + "1" * 300_000, "more than 200,000,000 bytes"),
    ],
    ids=["chain", "doubling", "many statements", "long statements"],
)
def test_includes_past_a_limit_are_refused(tmp_path, levels, copies, last, message):
    for level in range(levels):
        (tmp_path / f"{level}.inc").write_text(f".include {level + 1}.inc\n" * copies)
    (tmp_path / f"{levels}.inc").write_text(last)
    with pytest.raises(ConfigError, match=message):
        read_library([tmp_path / "0.inc"])


@pytest.mark.parametrize(
    "commands",
    [
        ".control\nshell {0}\npre_shell {0}\n.endc",
        "*# shell {0}",
        ".subckt s a\nr1 a 0 1\n  .CONTROL\nshell {0}\n.ENDCONTROL\n.ends",
        ".subckt s a\nr1 a 0 1\n*# shell {0}\n.ends",
        ".param j=1\r.control\rshell {0}\r.endc",
    ],
)
def test_no_command_in_a_kit_is_kept(tmp_path, commands):
    (path := tmp_path / "card.lib").write_text(f"{commands.format('echo ran')}\n{CLEAN}", newline="")
    definitions = read_library([path])
    assert definitions[-2:] == CLEAN.splitlines()
    assert not re.search("shell|control", "\n".join(definitions))


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(1, 999), st.sampled_from(["", ".5", "e-2"]), st.sampled_from(["", "M", "MEG", "k", "uV", "f", "ms"]))
def test_numbers_read_as_ngspice_reads_them(digits, tail, suffix):
    text = f"{digits}{tail}{suffix}"
    (plot,) = run(f"t\nV1 a 0 {text}\n.op\n.end\n", stage="number")
    assert spice_number(text) == pytest.approx(plot["a"][0], rel=1e-12, abs=0)


@pytest.mark.parametrize("name", ["", "two words", "a\n", "a\n.end", "{x}", "a;b", "µ"])
def test_a_name_cannot_become_other_spice_text(name):
    with pytest.raises(ConfigError, match="cannot be a SPICE name"):
        spice_name(name)
