import json

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

import analogfe
from analogfe import Dataset, load_design
from analogfe.design import chip_of
from analogfe.errors import ConfigError
from analogfe.report import Table
from analogfe.studies.reproduction import published
from analogfe.studies.reproduction.ams import response_db

SMALL = {"channels": 8, "classifier.components": 2}
TINY_SEARCH = {"generations": 1, "population": 3, "jobs": 1}


def relabelled(corpus, names):
    kept = corpus.subset(np.isin(corpus.labels, list(names)))
    labels = [names[label] for label in kept.labels]
    return Dataset.from_arrays(kept.load(slice(None), 16_000), labels, rate_hz=16_000, groups=kept.groups)


@pytest.fixture(scope="module")
def uneven(corpus):
    """The corpus with 14 speech clips to 20 of music."""
    return corpus.subset(np.delete(np.arange(len(corpus)), np.flatnonzero(corpus.labels == "speech")[:6]))


@pytest.fixture(scope="module")
def nraf(uneven):
    return analogfe.reproduce("nraf", uneven, changes=SMALL)


@pytest.mark.parametrize("method", ["mean-variance", "all-frames", "stacked"])
def test_nraf_table_is_what_evaluate_gives(nraf, uneven, method):
    pair, classifier = nraf.methods[method], f"gmm-{method}"
    ours = analogfe.evaluate("nraf-ideal", uneven, classifier=classifier, changes=SMALL)
    theirs = analogfe.evaluate("mfcc", uneven, classifier=classifier, changes={"classifier.components": 2})
    assert np.array_equal(pair.nraf.confusion, ours.confusion)
    assert np.array_equal(pair.mfcc.confusion, theirs.confusion)
    assert pair.lead.value == pytest.approx(ours.accuracy - theirs.accuracy)


def test_noise_test_trains_clean_on_speech_and_music(nraf, uneven):
    two = uneven.subset(np.isin(uneven.labels, ["speech", "music"]))
    assert (nraf.noise.classes, list(nraf.noise.by_snr)) == (("music", "speech"), [None, 15, 10, 5])
    assert nraf.noise.majority_error == pytest.approx(14 / 34)
    for snr, pair in nraf.noise.by_snr.items():
        held = analogfe.evaluate("nraf-ideal", two, classifier="gmm-mean-variance", snr=snr, changes=SMALL)
        assert pair.nraf.error.value == pytest.approx(1 - held.accuracy)
    assert nraf.noise.by_snr[5].mfcc.error.value > nraf.noise.by_snr[None].mfcc.error.value


def test_nraf_report_marks_the_published_figures_and_draws_both_spectra(nraf):
    text, figures = " ".join(str(nraf).split()), json.loads(nraf.to_json())
    assert all(words in text for words in ("92.97 %", "17.66 %", "another corpus", "majority class", "synthetic"))
    assert figures["methods"]["stacked"]["nraf"]["accuracy"] == nraf.methods["stacked"].nraf.accuracy.value
    assert [row["snr_db"] for row in figures["noise"]["by_snr"]] == [None, 15, 10, 5]
    assert {axes.get_title() for axes in nraf.plot().axes if axes.images} == {"spectrogram", "auditory spectrum"}
    table = next(p for p in nraf.parts() if isinstance(p, Table) and p.title.endswith("MFCC, mean-variance"))
    animal = dict(zip(table.columns, table.rows[0], strict=True))
    assert (animal["true class"], animal["noise*"], animal["music*"]) == ("animal", "18", "22")


def test_published_matrices_give_the_published_accuracies():
    for side, matrices in published.NRAF_CONFUSION.items():
        for method, counts in matrices.items():
            sizes_agree = np.sum(counts, axis=1).tolist() == [344, 180, 354, 246]
            accuracy_agrees = abs(int(np.trace(counts)) / 1124 - published.NRAF_ACCURACY[side][method]) < 2e-4
            assert sizes_agree + accuracy_agrees == 2 - ((side, method) in published.NRAF_ERRATA)


def test_other_classes_need_naming_for_the_noise_test(corpus):
    data = relabelled(corpus, {"noise": "Fan", "animal": "$dog$", "music": "radio"})
    without = analogfe.reproduce("NRAF", data, changes=SMALL)
    assert without.noise is None
    assert "noise test was left out" in " ".join(str(without).split())
    assert analogfe.reproduce("nraf", data, pair="fan, radio", changes=SMALL).noise.classes == ("Fan", "radio")


@pytest.mark.parametrize(
    ("paper", "options", "message"),
    [
        ("nrf", {}, "Did you mean 'nraf'"),
        ("nraf", {"pair": "speech,musik"}, "Did you mean 'music'"),
        ("nraf", {"pair": "speech,Speech"}, "two different classes"),
        ("nraf", {"pair": ["speech"]}, "two different classes"),
        ("nraf", {"design": "mfcc"}, "no stages"),
        ("ams", {"generations": 0}, "generations is 0"),
    ],
)
def test_bad_input_is_refused(corpus, paper, options, message):
    with pytest.raises(ConfigError, match=message):
        analogfe.reproduce(paper, corpus, **options)


def test_ams_reads_dcase_as_distributed(tmp_path, cli):
    """Only the first channel tells the scenes apart; the second is far louder, and the same for all."""
    rng, time_s = np.random.default_rng(0), np.arange(30 * 44_100) / 44_100
    (folder := tmp_path / "dcase" / "scenes_stereo").mkdir(parents=True)
    decoy = rng.uniform(-0.9, 0.9, len(time_s))
    for scene, swell_hz in (("bus", 2), ("park", 6.5)):
        for number in range(1, 8):
            first = 0.01 * (1 + 0.9 * np.sin(2 * np.pi * swell_hz * time_s)) * rng.standard_normal(len(time_s))
            soundfile.write(folder / f"{scene}{number:02}.wav", np.column_stack([first, decoy]), 44_100, "PCM_16")
    size = "--generations", 1, "--population", 3
    found = cli("reproduce", "ams", "dcase", *size, "-o", "search", "--json", "--report", "ams.html").json
    assert found["classes"] == ["bus", "park"]
    assert found["paper_parameters"]["confusion"] == [[7, 0], [0, 7]]
    assert np.sum(found["optimised"]["confusion"]) == 14
    assert len(found["values"]) == 17
    assert "this corpus" in found["published"]["source"]
    assert load_design(tmp_path / "search" / "best.toml").sample_rate == 22_050
    assert "Filter responses" in (tmp_path / "ams.html").read_text(encoding="utf-8")


def test_ams_figures_are_held_out_and_paired(corpus):
    result = analogfe.reproduce("ams", corpus, **TINY_SEARCH)
    nested = analogfe.optimize("ams-ideal", corpus, nested=True, **TINY_SEARCH)
    mfcc = analogfe.evaluate("mfcc", corpus, classifier="lda", changes={"classifier.spread": True})
    assert np.array_equal(result.optimised.confusion, nested.confusion)
    assert result.paper_parameters.accuracy.value == analogfe.evaluate("ams-ideal", corpus).accuracy
    assert result.lead_on_mfcc.value == pytest.approx(nested.accuracy - mfcc.accuracy)
    text = " ".join(str(result).split())
    assert all(words in text for words in ("optimistic", "85 %", "another corpus", "modulation.edges.2.2"))


def test_ams_scores_a_given_test_part(corpus):
    folds = np.where(np.arange(len(corpus)) % 20 < 14, "train", "test")
    data = Dataset.from_arrays(corpus.load(slice(None), 16_000), corpus.labels, rate_hz=16_000, folds=folds)
    result = analogfe.reproduce("ams", data, changes={"depth.exponent": 1}, **TINY_SEARCH)
    assert result.optimised.confusion.sum() == result.mfcc.confusion.sum() == 24
    assert result.optimised.accuracy == result.search.held_out
    assert "as changed" in " ".join(str(result).split())


@given(low_hz=st.floats(40, 2000), ratio=st.floats(1.2, 4))
def test_plotted_responses_are_scipys(low_hz, ratio):
    edges = [low_hz, low_hz * ratio, 10_000]
    stage = chip_of(load_design("ams-ideal", {"bands.edges": edges})).stages["bands"]
    hertz = np.geomspace(10, 10_500, 50)
    highpass = signal.butter(2, 25, "high", fs=22_050, output="sos")
    for ours, (order, span, kind) in zip(
        response_db(stage, hertz).T, [(6, low_hz, "low"), (3, edges[:2], "band"), (3, edges[1:], "band")], strict=True
    ):
        sections = np.vstack([highpass, signal.butter(order, span, kind, fs=22_050, output="sos")])
        np.testing.assert_allclose(
            ours, 20 * np.log10(np.abs(signal.sosfreqz(sections, hertz, fs=22_050)[1])), atol=0.01
        )
