import csv
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import pytest
import soundfile
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import analogfe
from analogfe.data import write_dataset
from analogfe.data.synthetic import demo_corpus
from analogfe.errors import ConfigError
from analogfe.experiment import scoring
from analogfe.experiment.journal import Journal
from analogfe.files import shipped
from analogfe.report import Chart, Table
from analogfe.report.pareto import non_dominated
from analogfe.studies.optimization.space import Space
from analogfe.studies.sweeping import open_sweep, space, study
from analogfe.studies.sweeping.points import PointScorer

SMALL = {"channels": 6, "classifier.name": "lda"}
LONG = {"bandpass.q": "2..5:8"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, corpus = tmp_path_factory.mktemp("clips"), demo_corpus(10)
    for i, (label, clip) in enumerate(zip(corpus.labels, corpus.load(slice(None), 16000), strict=True)):
        (folder / label).mkdir(exist_ok=True)
        soundfile.write(folder / label / f"{i}.wav", clip[:8000], 16000, "FLOAT")
    return folder


@pytest.fixture(scope="module")
def uninterrupted(data):
    return sweep(data, LONG, dies=2).dataset


def sweep(data, over, output=None, changes=SMALL, jobs=1, **options):
    return analogfe.sweep("nraf", data, over, output, changes=changes, jobs=jobs, **options)


def points_table(result):
    return next(part for part in result.parts() if isinstance(part, Table))


def start(data, output, *options):
    command = ["sweep", "nraf", data, "--over", "bandpass.q=2..5:8", "--dies", "2", "-o", output, *options]
    command += ["--set", "channels=6", "--classifier", "lda"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits ignoring it
    return subprocess.Popen([sys.executable, "-m", "analogfe", *command], preexec_fn=hear_ctrl_c, **pipes)


def wait_for_a_point(process, output):
    while not list(output.parent.glob(f"{output.name}.points/p*.json")):
        assert process.poll() is None, "".join(process.communicate())
        time.sleep(0.005)


def test_points_equal_evaluate_and_share_a_training(data, tmp_path, monkeypatch):
    trainings, train = [], scoring.train
    monkeypatch.setattr(scoring, "train", lambda *args: trainings.append(1) or train(*args))
    over = {"snr": "clean, 5 dB", "temperature": [27, 60], "bandpass.capacitor": "8pF,4 pF"}
    result = sweep(data, over, tmp_path / "s.nc", dies=3)
    assert len(trainings) == 2
    stored = xr.load_dataset(tmp_path / "s.nc")
    xr.testing.assert_identical(stored, result.dataset)
    assert [stored[name].units for name in ("power_w", "snr", "bandpass.capacitor")] == ["W", "dB", "F"]
    where = {"temperature": 60, "bandpass.capacitor": 4e-12}
    point, alone = stored.sel(where | {"snr": 5}), analogfe.evaluate("nraf", data, snr=5, dies=3, changes=SMALL | where)
    assert (point.accuracy, point.accuracy_low, point.accuracy_high) == (alone.accuracy, *alone.accuracy_ci)
    assert (point["yield"], point.yield_low, point.yield_high) == tuple(alone.die_yield)
    assert (point.power_w, point.die_accuracy.values.tolist()) == (alone.power_w, alone.die_accuracy.tolist())
    assert len(json.loads(result.to_json())["points"]) == 8
    assert "held" in result.save(tmp_path / "s.html").read_text()


def test_retraining_is_labelled(data):
    result = sweep(data, {"snr": [0]}, retrain=True)
    assert result["accuracy"].item() == analogfe.evaluate("nraf", data, snr=0, retrain=True, changes=SMALL).accuracy
    assert result.dataset.retrained and "retrained" in str(result)


def test_a_larger_sample_of_designs_keeps_its_points(data, tmp_path):
    over = {"design": "nraf,mfcc", "level": "55..75"}
    first, second = (sweep(data, over, tmp_path / "s.nc", samples=count) for count in (3, 6))
    assert second.reused == 3
    assert second["accuracy"].equals(open_sweep(tmp_path / "s.nc")["accuracy"])
    assert second["accuracy"][:3].equals(first["accuracy"])
    assert (second["power_w"].isnull() == (second["design"] == "mfcc")).all()
    assert second.plot().axes


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_carries_on(data, tmp_path, uninterrupted, stop):
    process = start(data, tmp_path / "s.nc", "--jobs", "2")
    wait_for_a_point(process, tmp_path / "s.nc")
    process.send_signal(stop)
    _, errors = process.communicate(timeout=60)  # the pipes close only when its workers have ended too
    assert process.returncode and "Traceback" not in errors
    resumed = sweep(data, LONG, tmp_path / "s.nc", dies=2)
    assert 0 < resumed.reused < 8
    xr.testing.assert_identical(resumed.dataset, uninterrupted)
    assert [path.name for path in tmp_path.iterdir()] == ["s.nc"]


def test_a_full_disk_loses_no_point(data, tmp_path, uninterrupted):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, limits[1]))
    try:
        with pytest.raises(OSError, match="Finished points are kept"):
            sweep(data, LONG, tmp_path / "s.nc", dies=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not (tmp_path / "s.nc").exists()
    next((tmp_path / "s.nc.points").iterdir()).write_text('{"format": 1, "rec')
    resumed = sweep(data, LONG, tmp_path / "s.nc", dies=2)
    assert resumed.reused == 7
    xr.testing.assert_identical(resumed.dataset, uninterrupted)


@pytest.mark.parametrize("what", ["design", "process", "data", "settings", "version"])
def test_stale_points_are_neither_reused_nor_overwritten(data, tmp_path, monkeypatch, what):
    monkeypatch.setattr(Journal, "discard", lambda self, names: None)  # as if stopped at the last moment
    output, process = tmp_path / "s.nc", shutil.copy(shipped("ngspice_models") / "c5.npz", tmp_path)
    data, options = shutil.copytree(data, tmp_path / "clips"), {"changes": SMALL | {"process": process}}
    assert [sweep(data, {"snr": [9]}, output, **options).reused for _ in range(2)] == [0, 1]
    before = output.read_bytes()
    if what == "design":
        options["changes"] |= {"bandpass.q": 3}
    elif what == "process":
        shutil.copy(shipped("ngspice_models") / "gf180mcu.npz", process)
    elif what == "data":
        clip = next(data.glob("*/*.wav"))
        soundfile.write(clip, soundfile.read(clip)[0] / 2, 16000)
    elif what == "settings":
        options["noise_seed"] = 1
    else:
        of = study.Origin.of
        monkeypatch.setattr(study.Origin, "of", lambda *a, **k: study.Origin(**vars(of(*a, **k)) | {"version": "99"}))
    with pytest.raises(ConfigError, match=f"another sweep, with .*{what}"):
        sweep(data, {"snr": [9]}, output, **options)
    assert output.read_bytes() == before
    output.unlink()
    assert sweep(data, {"snr": [9]}, output, **options).reused == 0


@pytest.mark.parametrize(("option", "name"), [("output", "mine.nc"), ("csv", "mine.csv")])
def test_other_files_are_left_alone(data, tmp_path, option, name):
    (tmp_path / name).write_text("path,label\n")
    with pytest.raises(ConfigError, match="not an unedited output of `sweep`"):
        sweep(data, {"snr": [9]}, **{option: tmp_path / name})
    assert (tmp_path / name).read_text() == "path,label\n"


def test_an_edited_or_other_sweep_is_replaced_only_by_force(data, tmp_path):
    output, sheet = tmp_path / "s.nc", tmp_path / "s.csv"
    assert [sweep(data, {"snr": [9, 3]}, output, csv=sheet).reused for _ in range(2)] == [0, 2]
    sheet.write_bytes(sheet.read_bytes().replace(b"problems", b"my notes"))
    with pytest.raises(ConfigError, match=r"s\.csv exists"):
        sweep(data, {"snr": [9, 3]}, output, csv=sheet)
    assert sweep(data, {"snr": [9]}, output, csv=sheet, force=True).reused == 1
    with pytest.raises(ConfigError, match="another sweep"):
        sweep(data, {"snr": [3]}, csv=sheet)
    with h5py.File(output, "r+") as file:
        file["accuracy"][0] = 1.0
    with pytest.raises(ConfigError, match=r"s\.nc exists"):
        sweep(data, {"snr": [9]}, output)
    assert sweep(data, {"snr": [9]}, output, force=True)["accuracy"].item() < 1


def test_not_even_force_replaces_a_clip_table(tmp_path):
    folder = write_dataset(demo_corpus(5), tmp_path / "clips")
    table, before = folder / "clips.csv", (folder / "clips.csv").read_bytes()
    for data, test in ((table, None), (folder, None), ("demo", folder), (analogfe.open_dataset(folder), None)):
        with pytest.raises(ConfigError, match="that is the input"):
            sweep(data, {"snr": [9]}, csv=table, test=test, force=True)
    with pytest.raises(ConfigError, match="that is the input"):
        sweep(folder, {"snr": [9]}).save(table, force=True)
    assert table.read_bytes() == before


def test_chance_and_balanced_accuracy_are_stored_and_shown(data, tmp_path):
    clips = analogfe.open_dataset(data)
    result = sweep(clips.subset(slice(5, None)), {"snr": [30, 9]}, tmp_path / "s.nc", csv=tmp_path / "s.csv")
    row = next(csv.DictReader((tmp_path / "s.csv").read_text("utf-8-sig").splitlines()))
    for point in (row, json.loads(result.to_json())["points"][0], open_sweep(tmp_path / "s.nc").table.iloc[0]):
        assert (float(point["chance_level"]), float(point["balanced_chance_level"])) == (10 / 35, 1 / 4)
    assert "Chance is 28.6 %" in str(result) and "balanced accuracy" in points_table(result).columns
    lines = [line for axes in result.plot().axes for line in axes.lines if line.get_label() == "chance"]
    assert [line.get_ydata()[0] for line in lines] == pytest.approx([100 * 10 / 35, 25])
    assert "balanced" not in str(sweep(clips, {"snr": [9]}))


@pytest.mark.parametrize(
    ("over", "samples", "first_chart", "has_stars"),
    [
        ({"level": "45..85:5", "temperature": "-20..85:4"}, None, "Accuracy against level", False),
        ({"corner": "slow,fast", "level": "45,65", "snr": "clean,0,9"}, None, "Accuracy against snr", False),
        ({"level": "45..85", "bandpass.q": "2..4"}, 5, "Accuracy against each key", False),
        ({"level": "45..85:3", "temperature": "0..85:4", "bandpass.q": "2,4"}, None, "Accuracy against temp", True),
        ({"bandpass.q": "2,3,4"}, None, "Power against accuracy", True),
        ({"name": ["a long name " * 9, "$x_{$"]}, None, "Accuracy against name", False),
    ],
)
def test_conditions_are_no_trade_off_and_legends_are_whole(data, monkeypatch, over, samples, first_chart, has_stars):
    def score(scorer, point, worker):
        design = point.design
        accuracy = 0.5 + design.level_in_use / 500 - abs(design.stages["bandpass"].q - 3) / 10
        figures = {"accuracy": accuracy, "accuracy_low": 0.3, "accuracy_high": 0.9, "chance_level": 0.25}
        return figures | {"power_w": 1e-8 * (design.temperature + 273) * design.stages["bandpass"].q}

    monkeypatch.setattr(PointScorer, "score", score)
    result = sweep(data, over, samples=samples)
    assert next(part for part in result.parts() if isinstance(part, Chart)).title.startswith(first_chart)
    stars = [row[-1] == "*" for row in points_table(result).rows]
    assert any(stars) == has_stars and not all(stars)
    figure = result.plot()
    figure.draw_without_rendering()
    for panel in figure.subfigs:
        (legend,) = panel.legends
        box = legend.get_window_extent()
        assert panel.bbox.contains(*box.min) and panel.bbox.contains(*box.max)
        assert not any(box.overlaps(axes.get_tightbbox()) for axes in panel.axes)


def test_failures_are_recorded_and_text_stays_text(data, tmp_path):
    sweep(data, {"name": ["=1+1"], "temperature": [200, -10]}, csv=tmp_path / "s.csv")
    hot, cold = csv.DictReader((tmp_path / "s.csv").read_text("utf-8-sig").splitlines())
    assert "200 °C" in hot["error"] and not hot["accuracy"]
    assert (cold["name"], cold["temperature"], cold["error"], cold["pareto"]) == ("'=1+1", "-10.0", "", "True")


@pytest.mark.skipif(sys.platform != "linux", reason="points run in processes on Linux only")
def test_a_point_that_kills_its_process_fails_alone(data, monkeypatch):
    score, parent = PointScorer.score, os.getpid()

    def crash(scorer, point, worker):
        assert os.getpid() != parent
        return os._exit(9) if point.snr == 5 else score(scorer, point, worker)

    monkeypatch.setattr(PointScorer, "score", crash)
    result = sweep(data, {"bandpass.q": [2, 3], "snr": [5, 10]}, jobs=2)
    assert result["accuracy"].notnull().values.tolist() == [[False, True]] * 2
    assert all("status 9" in reason for reason in result.failed["error"])


@pytest.mark.parametrize(
    ("over", "options", "message"),
    [
        ({"bandpas.q": "2"}, {}, "Did you mean 'bandpass'"),
        ({"bandpass.capacitor": "2 nA"}, {}, "not a value in F"),
        ({"bandpass.q": "2,2.0"}, {}, "listed twice"),
        ({"bandpass.q": "2..4"}, {}, "needs a count"),
        ({"bandpass.trim.bits": "1.5"}, {}, "whole number"),
        ({"bandpass.trim.bits": "4,400"}, {}, "bits=400"),
        ({"corner": "typical,slwo"}, {}, "unknown corner"),
        ({"channels": "4,8"}, {}, "given twice"),
        ({"classifier.components": "2,4"}, {}, "no effect on nraf, since lda does not read it"),
        ({"bandpass.trim.range": "0.1..0.3"}, {"samples": 3}, "there is no trim"),
        ({"features.pca": "8,16"}, {}, "only 6 features"),
        ({"budget.battery": "0.1,0.2"}, {}, "neither the accuracy nor"),
        ({"bandpass.mismatch": "true,false"}, {}, "only on mismatched dies"),
        ({"bias": "ptat,fixed"}, {}, "the same at 27 °C"),
        ({"design": "mfcc,ams"}, {}, "channels has no effect"),
        ({"bandpass.q": "2,3"}, {"retrain": True}, "retrain has no effect"),
        ({"snr": "0,900"}, {}, "-60 to 200"),
        ({"snr": "0..9:999", "level": "50..60:999"}, {}, "998,001 points"),
        ({"snr": range(10**12)}, {}, "limit"),
        ({"snr": "0..9"}, {"samples": 10**12}, "limit"),
        ({"snr": "0..9:999"}, {"dies": 9999}, "dies in all"),
    ],
)
def test_mistakes_are_refused_before_any_work(data, tmp_path, over, options, message):
    with pytest.raises(ConfigError, match=message):
        sweep(data, over, tmp_path / "s.nc", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("design", ["mfcc", "ams"])
def test_channels_cannot_be_swept_where_nothing_reads_them(data, design):
    with pytest.raises(ConfigError, match=f"channels has no effect on {design}"):
        analogfe.sweep(design, data, {"channels": [8, 16]})


@pytest.mark.parametrize(
    ("over", "changes"),
    [
        ({"design": "nraf,mfcc", "channels": "4,6"}, {}),
        ({"design": "mfcc,nraf"}, {"channels": 6}),
        ({"classifier": "gmm-stacked,lda"}, {"classifier.segments": 2}),
        ({"bandpass.trim.bits": "0,3", "bandpass.trim.range": "0.1,0.2"}, {}),
        ({"bias": "ptat,fixed", "temperature": "27,60"}, {}),
    ],
)
def test_a_key_needs_an_effect_at_only_some_points(data, monkeypatch, over, changes):
    monkeypatch.setattr(PointScorer, "score", lambda *_: {"accuracy": 0.5, "accuracy_low": 0.4, "accuracy_high": 0.6})
    result = sweep(data, over, changes=changes)
    assert not len(result.failed) and "50.0 % at all the points" in result.parts()[0]


def test_a_dead_point_and_dies_outside_the_region_are_shown(data):
    changes = {"rectifier.servo_bias": "1.2 nA", "classifier.training": "nominal"}
    result = analogfe.sweep("nraf-lean", data, {"level": [0, 65]}, dies=8, changes=changes, jobs=1)
    dead, sound = result.table.to_dict("records")
    assert dead["yield"] == 0 and "constant but for noise" in dead["problems"] and not sound["problems"]
    assert (
        0 < sound["dies_outside_region"] <= 8 * (1 - sound["yield"]) and "count as failing" in points_table(result).note
    )


def test_format_1_still_opens():
    stored = open_sweep(Path(__file__).parent / "fixtures" / "sweep-format-1.nc")
    assert dict(stored["die_accuracy"].sizes) == {"channels": 2, "temperature": 2, "die": 2}
    assert stored.failed["temperature"].tolist() == [200, 200]
    assert "4 points, 2 failed" in str(stored) and stored.plot().axes


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1))
def test_the_front_is_the_points_that_nothing_beats(points):
    beaten = [any(w <= watts and a >= score and (w, a) != (watts, score) for w, a in points) for watts, score in points]
    assert (~non_dominated(*np.array(points, float).T)).tolist() == beaten


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 50), st.integers(1, 50), st.integers(0, 99), st.sampled_from(["", ":log"]))
def test_draws_stay_in_range(low, width, seed, scale):
    axis = space.read_axis("channels", f"{low}..{low + width}{scale}", analogfe.load_design("nraf"))
    assert set(axis.draw(100, seed)) <= set(range(low, low + width + 1))


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["bandpass.q=1..4:3:log", "bandpass.q=1:4:3:log", "Bandpass.Q = 1, 2, 4"], [1, 2, 4]),
        (["channels=4..8:3", "channels=4:8:3:linear", "channels=4,6,8"], [4, 6, 8]),
        (["noise", "noise=false,true"], [False, True]),
        (["training=nominal,per-die", "classifier.training=nominal,per-die"], ["nominal", "per-die"]),
    ],
)
def test_sweeps_and_searches_read_every_spelling_alike(texts, values):
    design = analogfe.load_design("nraf")
    for text in texts:
        ((name, given),) = space.named(text, ()).items()
        assert list(space.read_axis(name, given, design).values) == values
        assert Space(design, text).extremes() == {name: values}


def test_workers_need_no_shared_disk_and_may_die(data, tmp_path, uninterrupted):
    distributed = pytest.importorskip("distributed")
    process, output = shutil.copy(shipped("ngspice_models") / "c5.npz", tmp_path), tmp_path / "s.nc"
    blind = "import sys\ndef refuse(event, args):\n"
    blind += f"    if event == 'open' and str(args[0]).startswith({(str(data), str(tmp_path))}):\n"
    blind += "        raise FileNotFoundError(args[0])\nsys.addaudithook(refuse)\n"
    blind += "import soundfile\nsoundfile.SoundFile.__init__ = None\n"
    with distributed.LocalCluster(
        n_workers=0, processes=True, host="127.0.0.1", scheduler_port=0, dashboard_address="127.0.0.1:0"
    ) as cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--preload", blind, "--no-nanny"]
        command += ["--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            workers.append(client := start(data, output, "--scheduler", address, "--set", f"process={process}"))
            wait_for_a_point(client, output)
            assert all(worker.processing for worker in cluster.scheduler.workers.values())
            workers[0].kill()
            _, errors = client.communicate(timeout=180)
            search = partial(analogfe.optimize, "nraf", data, over="bandpass.q=1..4", generations=1, population=3)
            options = {"changes": SMALL | {"process": process}, "dies": 2, "fresh_dies": 2, "validate": False}
            assert search(scheduler=address, **options).history() == search(**options).history()
            own = shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "examples") / "c4.toml"
            fast = {"channels": 2, "bank.behaviour": "bandpass"}
            bank = partial(analogfe.sweep, own, data, over="bank.parameters.cw=1pF,3pF", changes=fast)
            xr.testing.assert_equal(bank(scheduler=address).dataset, bank().dataset)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert client.returncode == 0, errors
    xr.testing.assert_equal(open_sweep(output).dataset, uninterrupted)
