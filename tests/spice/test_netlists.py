"""Reading a user's netlist: values against ngspice, the forms that tools write, and what is refused."""

import re
import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogfe.errors import ConfigError
from analogfe.spice import run
from analogfe.spice.flattening import flatten
from analogfe.spice.netlists import read_spice_file
from analogfe.spice.parameters import offered
from analogfe.spice.scopes import Scope


def elements(folder, text, name="top", **given):
    (path := folder / "mine.spice").write_bytes(text.encode())
    return flatten(read_spice_file(path), name, given, ("nch", "pch"))


def summary(found):
    return [(e.name[1:], e.nets, e.copies, pytest.approx(e.value), pytest.approx(e.parameters)) for e in found]


EXPRESSIONS = """2^3^2 2**3**2 -2^2 2^-1 2*-3 2--3 (-2)^3 pow(-2,3) pwr(-2,3) -7%4 -7\\2 1+2<4 0==1<2 !1+1 1||0&&0 1<>2
0?1:0?2:3 1+1?2:3 log(10) ln(10) log10(100) int(-1.5) nint(2.5) floor(-1.5) ceil(1.2) sgn(-2) sqr(3) min(1,2) max(1,2)
ternary_fcn(0,1,2) 2*3^2 3*-2^2 3-2^2 10/2/5 1meg+1m 2pf*1t arctan(1) asinh(1) sqrt(2)*exp(1) tanh(.5e0) 2>=2"""


def test_expressions_are_those_of_ngspice():
    sources = [f"V{i} n{i} 0 {{{text}}}" for i, text in enumerate(EXPRESSIONS.split())]
    (plot,) = run("\n".join(["t", *sources, ".op", ".end"]), stage="expressions")
    for i, text in enumerate(EXPRESSIONS.split()):
        assert Scope({}, {}).number(text) == pytest.approx(plot[f"v(n{i})"][0], rel=1e-9), text


SCOPES = """.param a=1 g={a*10} late={z+1}
.param z=5
.param z = 7
.func twice(x) {2*x}
.subckt inner p k=2 j={k*3}
.param loc='k + 100'
I1 0 p {a+j+loc*1000}
.ends
.subckt seen p
I1 0 p dc {q+g+twice(late)}
.ends
.subckt top n1 n2 n3 n4 a=3 q=9
.param k=50
X1 n1 inner k={a+k}
X2 n2 seen m=3
X3 n3 inner a={a} j={k} loc=4
X4 n4 inner params: k=8 j={k*2}
.ends
"""


def test_parameters_have_the_scopes_of_ngspice(tmp_path):
    loads = "".join(f"R{i} n{i} 0 1\n" for i in range(1, 5))
    (plot,) = run(f"t\n{SCOPES}X0 n1 n2 n3 n4 top q=11\n{loads}.op\n.end", stage="scopes")
    for element in elements(tmp_path, SCOPES, q=11.0):
        assert element.value * element.copies == pytest.approx(plot[f"v({element.nets[1]})"][0]), element.name
    assert set(offered(read_spice_file(tmp_path / "mine.spice"), "top")) == {"a", "q", "k", "g", "late", "z"}


CLEAN = ".subckt top a b\nM1 a b 0 0 nch w=6u l=3u m=2\nC1 a b 2p\nI1 a b 1n\n.ends\n"
XSCHEM = """** sch_path: /home/me/top.sch
**.subckt top a
*+ b
*.ipin a
XM1 a b GND GND nch L=3u W=6u nf=1 ad='int((nf+1)/2) * W/nf * 0.18u' pd='2*int((nf+1)/2) * (W/nf + 0.18u)'
+ nrd='0.18u / W' sa=0 sb=0 sd=0 mult=2 m=2
C1 a b 2p m=1
.save i(v1)
I1 a b 1n
**** begin user architecture code
.include $::180MCU_MODELS/design.ngspice
.lib /foss/pdks/sm141064.ngspice typical
.control
shell touch ran
.endc
.tran 1u 1m
**** end user architecture code
**.ends
.GLOBAL GND
.end
"""
SAVED_AS = {
    "crlf and capitals": CLEAN.upper().replace("\n", "\r\n"),
    "title and bench": f"Émile's filter (v2\n{CLEAN}X1 p q top\nV1 p 0 sin(0 1 1k)\nL1 p 0 1\n.tran 1u 1m\n.end\n",
    "spaced": CLEAN.replace("=", " = ").replace("6u", "{ 2 * 3µ }").replace(" 1n", "\n+ DC 1nA AC 1 ; bias"),
    "named values": CLEAN.replace("2p", "c='2p' ic=0").replace("1n", "dc=1n").replace("top a b", "top (a, b)"),
    "magic": CLEAN.replace("2p", "2000fF **FLOATING").replace("m=2", "ad=9p pd=15u mult=2"),
    "the kit's own definitions": f".model nch nmos level=1\n.subckt nch d g s b\nB1 d s i=1\n.ends\n{CLEAN}",
}


@pytest.mark.parametrize("style", SAVED_AS)
def test_a_netlist_reads_the_same_however_it_was_written(tmp_path, style):
    wanted = [("1", ("a", "b", "0", "0"), 2, 0, {"w": 6e-6, "l": 3e-6})]
    wanted += [("1", ("a", "b"), 1, value, {}) for value in (2e-12, 1e-9)]
    assert summary(elements(tmp_path, SAVED_AS[style])) == wanted


def test_xschem_top_level(tmp_path):
    transistor, *others = elements(tmp_path, XSCHEM)
    assert (transistor.nets, transistor.copies) == (("a", "b", "0", "0"), 2)
    assert transistor.parameters == pytest.approx({"w": 6e-6, "l": 3e-6, "nf": 1})
    assert [other.kind for other in others] == ["c", "i"]
    file = read_spice_file(tmp_path / "mine.spice")
    assert file.subcircuit("").pins == ("a", "b") and len(file.unread) == 2 and not file.unread_of_user


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("L1 a b 1u", "l1 is an inductor"),
        ("B1 a b v=1", "behavioural source"),
        ("V1 a b 0 sin(0 1 1k)", "only DC sources"),
        ("V1 a b dc=0 pulse 0 1", "only DC sources"),
        (".control\nshell touch ran\n.endc", ".control cannot stand inside"),
        (".ic v(a)=1", ".ic cannot stand inside"),
        (".include absent.spice", "there is no file"),
        ("M1 a b 0 0 nmos9 w=1u l=1u", "'nmos9' is no subcircuit .* which has nch, pch"),
        ("X1 a b top", "holds itself"),
        ("R1 a b 1k tc1=0.01", "`tc1`, which is not read"),
        ("R1 a b 2k7", "cannot read the value"),
        ("R1 a b {x}", "'x' is not defined"),
        ("R1 a b {1/0}", "not a finite number"),
        ("R1 a b {agauss(1,1,1)}", "is random"),
        ("R1 a b {__import__('os')}", "is not defined"),
        ("R1 a b {1+", "closing } is missing"),
        ("R1 a b 1k m=0", "above 0"),
        (".param x={y} y={x}\nR1 a b {x}", "depend on each other"),
        ("R1 a b {" + "(" * 50 + "1" + ")" * 50 + "}", "nested more than"),
    ],
)
def test_refusals_name_the_file_and_line(tmp_path, line, message):
    with pytest.raises(ConfigError, match=rf"^{re.escape(str(tmp_path))}.mine.spice, line 3: .*{message}"):
        elements(tmp_path, f"* title\n.subckt top a b\n{line}\n.ends\n")


def test_bombs_are_refused_quickly(tmp_path):
    nested = "".join(f".subckt s{i} a\nX1 a s{i + 1}\nX2 a s{i + 1}\n.ends\n" for i in range(28))
    functions = "".join(f".func f{i}(x) {{f{i + 1}(x)+f{i + 1}(x)}}\n" for i in range(40)) + ".func f40(x) {x}\n"
    bombs = {
        "more than 20,000 elements": f"{nested}.subckt s28 a\n.ends\n.subckt top a\nX1 a s0\n.ends",
        "operations": f"{functions}.subckt top a\nR1 a 0 {{f0(1)}}\n.ends",
        "call themselves": ".func f(x) {f(x)}\n.subckt top a\nR1 a 0 {f(1)}\n.ends",
        "includes itself": ".include mine.spice",
    }
    for message, text in bombs.items():
        start = time.process_time()
        with pytest.raises(ConfigError, match=message):
            elements(tmp_path, text)
        assert time.process_time() - start < 5


PIECES = [
    *"{}()'\"=+-*/?:,;$ \n",
    "\n+",
    "\n.ends\n",
    "\n.subckt ",
    "\n.param ",
    "\nX9 ",
    "top",
    "nch",
    "m=",
    "1e999",
    "é",
]


@settings(max_examples=150)
@given(st.sampled_from([SCOPES, XSCHEM]), st.lists(st.tuples(st.floats(0, 1), st.sampled_from(PIECES)), max_size=3))
def test_a_damaged_netlist_is_read_or_refused(tmp_path_factory, text, edits):
    for share, piece in edits:
        place = int(share * len(text))
        text = text[:place] + piece + text[place + 1 :]
    folder = tmp_path_factory.getbasetemp()
    with suppress(ConfigError):
        assert all(abs(element.value) < float("inf") for element in elements(folder, text))
    with suppress(ConfigError):
        offered(read_spice_file(folder / "mine.spice"), "top")
