from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from analogfe.errors import AnalogFEWarning, SpiceError
from analogfe.spice import OPTIONS, RAW_NAME, find_ngspice, ngspice_version, read_raw, run, runner

RC = f"low-pass\n{OPTIONS}\nVin in 0 dc 2 ac 1 pulse(0 1 0 1n 1n 1 2)\nR1 in out 1k\nC1 out 0 1u\n"


def test_every_analysis_of_a_low_pass_matches_its_closed_form():
    analyses = ".op\n.dc Vin 0 1 0.5\n.ac dec 3 1 1e4\n.tran 5u 3m\n.noise v(out) Vin dec 3 1 1e4\n.end\n"
    plots = {plot.analysis: plot for plot in run(RC + analyses, stage="low-pass")}
    assert plots["op"]["out"] == pytest.approx([2])
    assert_allclose(plots["dc"]["V(OUT)"], [0, 0.5, 1])
    response = 1 / (1 + 2j * np.pi * plots["ac"].axis * 1e-3)
    assert_allclose(plots["ac"]["v(out)"], response)
    assert_allclose(plots["ac"]["i(vin)"], (response - 1) / 1e3)
    assert_allclose(plots["tran"]["out"], -np.expm1(-plots["tran"].axis / 1e-3), atol=1e-4)
    thermal = np.sqrt(4 * 1.380649e-23 * 300.15 * 1e3)
    assert_allclose(plots["noise"]["onoise_spectrum"], thermal * abs(response), rtol=1e-4)
    with pytest.raises(SpiceError, match="no vector 'missing'"):
        plots["op"]["missing"]


def test_a_control_block_and_included_files_work():
    deck = f"divider\n.include parts/r.inc\nV1 a 0 3\n.control\nop\nwrite {RAW_NAME}\nquit\n.endc\n.end\n"
    (plot,) = run(deck, stage="divider", files={"parts/r.inc": "R1 a b 2k\nR2 b 0 1k\n"})
    assert plot["b"] == pytest.approx([1])


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("X1 out 0 nowhere\n.op", "unknown subckt"),
        ("V2 in 0 1\n.op", "singular matrix"),
        ("B1 a 0 v=time > 1m ? (v(a) > 0.5 ? 0 : 1) : 0\nR2 a 0 1\n.tran 10u 2m", "(?i)timestep too small"),
        ("", "ngspice (failed|gave no complete results)"),
        (f".tran 10u 2m\n.control\nstop when time > 1m\nrun\nwrite {RAW_NAME}\nquit\n.endc", "interrupted|early"),
        (f".tran 10u 2m\n.control\ntran 10u 1m\nwrite {RAW_NAME}\nquit\n.endc", "stopped early, at 0.001 s of 0.002"),
    ],
)
def test_a_failed_run_names_the_stage_and_the_reason(lines, reason):
    with pytest.raises(SpiceError, match=reason) as caught:
        run(f"{RC}{lines}\n.end\n", stage="smoother")
    assert str(caught.value).startswith("smoother: ngspice ")


def test_a_slow_run_times_out():
    with pytest.raises(SpiceError, match=r"bandpass: ngspice did not finish in 0\.2 s"):
        run(RC + ".tran 1n 100 99.9 1n\n.end\n", stage="bandpass", timeout_s=0.2)


def test_a_misspelt_model_parameter_is_reported():
    with pytest.warns(AnalogFEWarning, match="vht0"):
        run(RC + ".model n nmos level=8 version=3.3.0 vht0=0.5\nM1 out in 0 0 n\n.op\n.end\n", stage="card")


def test_a_stray_spiceinit_changes_nothing(tmp_path, monkeypatch):
    settings = "option temp=100\nset filetype=ascii\nquit\n"
    (tmp_path / ".spiceinit").write_text(settings)
    monkeypatch.chdir(tmp_path)
    for variable in "HOME", "SPICE_USERINIT_DIR":
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("SPICE_ASCIIRAWFILE", "1")
    (plot,) = run("t\nB1 a 0 v=temper\n.op\n.end\n", stage="thermometer", files={".spiceinit": settings})
    assert plot["a"] == pytest.approx([27])


def test_a_missing_ngspice_says_how_to_install_it(tmp_path, monkeypatch):
    assert ngspice_version()[0].isdigit()
    monkeypatch.setenv("ANALOGFE_NGSPICE", str(tmp_path / "absent"))
    with pytest.raises(SpiceError, match="absent', which is not a program"):
        run(RC, stage="any")
    monkeypatch.delenv("ANALOGFE_NGSPICE")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SpiceError, match=r"not installed.*apt install ngspice"):
        run(RC, stage="any")


def test_a_truncated_raw_file_is_refused(tmp_path):
    header = b"Plotname: Transient Analysis\nFlags: real\nNo. Points: 2\nVariables:\n\t0\ttime\ttime\nBinary:\n"
    path = tmp_path / "run.raw"
    path.write_bytes(header + np.array([0.0, 1.0]).tobytes())
    assert list(read_raw(path)[0].axis) == [0, 1]
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(SpiceError, match="cut short"):
        read_raw(path)


@pytest.mark.parametrize(("platform", "program"), [("win32", "ngspice_con"), ("linux", "ngspice")])
def test_windows_prefers_the_console_program(tmp_path, monkeypatch, platform, program):
    for name in "ngspice", "ngspice_con":
        (tmp_path / name).touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("ANALOGFE_NGSPICE", raising=False)
    monkeypatch.setattr(runner, "sys", SimpleNamespace(platform=platform))
    assert Path(find_ngspice()).name == program
    (tmp_path / "ngspice_con").unlink()
    assert Path(find_ngspice()).name == "ngspice"


def test_vectors_of_the_same_name_are_all_kept(tmp_path):
    header = "Plotname: Noise Spectral Density\nFlags: real\nNo. Points: 1\nVariables:\n"
    names = "".join(f"\t{k}\t{name}\tx\n" for k, name in enumerate(["frequency", "n1_flicker", "n1_flicker"]))
    (path := tmp_path / "a.raw").write_bytes(f"{header}{names}Binary:\n".encode() + np.array([1.0, 2, 3]).tobytes())
    assert [vector[0] for name, vector in read_raw(path)[0].vectors.items() if "flicker" in name] == [2, 3]
