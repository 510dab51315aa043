from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from analogfe.data import demo_corpus, open_dataset, speech_like
from analogfe.errors import ConfigError


def level_db(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=float), axis=-1))


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.floats(0.15, 1), st.sampled_from([16_000, 44_100, 128_000]), st.integers(0, 99))
def test_speech_like_has_its_level_band_and_onsets(duration_s, rate_hz, seed):
    speech = speech_like(duration_s, rate_hz, seed)
    assert (len(speech), speech.dtype, speech[0]) == (round(duration_s * rate_hz), np.float32, 0)
    assert level_db(speech) == pytest.approx(-26, abs=0.01)
    frequency_hz, density = signal.periodogram(speech, rate_hz)
    shares = np.histogram(frequency_hz, [120, 300, 600, 1200, 2400, 4800, 6000, 7300], weights=density)[0]
    assert shares.min() > 1e-3 * density.sum()
    assert shares.sum() > 0.99 * density.sum()
    frames_db = level_db(speech[: 15 * (rate_hz // 100)].reshape(15, -1))
    assert frames_db[4:8].max() > frames_db[10] + 20 < frames_db[12:].max() + 10


def test_speech_like_is_one_sound_at_every_rate():
    assert np.corrcoef(speech_like(0.3, 16_000), speech_like(0.3, 128_000)[::8])[0, 1] > 0.999
    assert np.corrcoef(speech_like(0.3, 16_000), speech_like(0.3, 16_000, 1))[0, 1] < 0.9


@pytest.mark.filterwarnings("error::analogfe.errors.AnalogFEWarning")
def test_the_demo_corpus_is_as_described():
    data = open_dataset("demo").check()
    assert data.synthetic
    assert "synthetic" in data.description
    assert Counter(data.labels.tolist()) == dict.fromkeys(["noise", "animal", "music", "speech"], 40)
    assert (set(data.durations_s), set(data.rates_hz), len(set(data.groups))) == ({1}, {16_000}, 80)
    assert level_db(data.load(slice(None), 16_000)) == pytest.approx(-26, abs=0.01)


def test_the_demo_corpus_follows_its_seed_and_splits_when_small():
    assert demo_corpus(5).fingerprint == demo_corpus(5).fingerprint != demo_corpus(5, seed=1).fingerprint
    assert len(demo_corpus(5).splits()) == 5


@pytest.mark.parametrize("make", [lambda: demo_corpus(0), lambda: demo_corpus(10**6), lambda: speech_like(1e5, 8000)])
def test_sizes_past_the_limits_are_refused(make):
    with pytest.raises(ConfigError, match="Give"):
        make()
