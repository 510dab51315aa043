import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import librosa
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from analogfe.classifiers import AllFramesGMM
from analogfe.errors import ConfigError, DataError
from analogfe.frontends import MFCC, NRAF

SMALL = {"channels": 8}


@pytest.fixture(scope="module")
def clips(corpus):
    return [clip[: 8000 + 97 * i] for i, clip in enumerate(corpus.load(slice(None), 16_000))]


def test_mfcc_is_librosas(clips):
    ours = MFCC(rate_hz=16_000).fit_transform(clips[:3])
    for clip, frames in zip(clips, ours, strict=False):
        mel = librosa.feature.melspectrogram(y=clip, sr=16_000, n_fft=512, hop_length=256, center=False, n_mels=40)
        assert_allclose(frames, librosa.feature.mfcc(S=librosa.power_to_db(mel, top_db=None), n_mfcc=13).T, atol=2e-3)


def test_pca_keeps_64_components_or_fewer(clips):
    assert NRAF(rate_hz=16_000).fit_transform(clips[:4])[0].shape == (62, 64)
    assert NRAF(rate_hz=16_000, changes=SMALL).fit_transform(clips[:4])[3].shape == (64, 8)


def test_grid_search_over_a_pipeline_of_unequal_clips(corpus, clips):
    pipeline = make_pipeline(NRAF(rate_hz=16_000), AllFramesGMM(4))
    search = GridSearchCV(pipeline, {"nraf__changes": [{"channels": 1}, {"channels": 12}]}, cv=2, error_score="raise")
    search.fit(clips, corpus.labels)
    assert search.best_params_ == {"nraf__changes": {"channels": 12}}
    assert search.best_score_ > 0.5
    assert_array_equal(pickle.loads(pickle.dumps(search.best_estimator_)).predict(clips), search.predict(clips))


def test_pooled_features_suit_any_classifier(corpus):
    pipeline = clone(make_pipeline(NRAF(changes=SMALL, pooled=True), StandardScaler(), SVC()))
    even, odd = corpus.subset(slice(0, None, 2)), corpus.subset(slice(1, None, 2))
    assert pipeline.fit(even, even.labels).score(odd, odd.labels) > 0.5


def test_order_threads_and_sample_type_change_nothing(clips):
    front_end = NRAF(rate_hz=16_000, changes=SMALL, die=2, jobs=1).fit(clips[:5])
    integers = [(clip * 32768).astype(np.int16) for clip in clips[:5]]
    expected = front_end.transform([clip / np.float32(32768) for clip in integers])
    with ThreadPoolExecutor(3) as pool:
        for found in pool.map(front_end.set_params(jobs=2).transform, [integers[::-1]] * 3):
            assert_array_equal(np.concatenate(found[::-1]), np.concatenate(expected))


def test_a_forked_process_gives_the_same_features(clips):
    front_end = NRAF(rate_hz=16_000, changes=SMALL, jobs=2).fit(clips)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(front_end.transform, [clips[:2]]).get(60)[1], front_end.transform(clips)[1])


def test_mistakes_are_named(clips):
    with pytest.raises(ConfigError, match="sample rate"):
        NRAF().fit(clips)
    with pytest.raises(DataError, match="clip 1"):
        NRAF(rate_hz=16_000).fit([clips[0], np.full(100, np.nan)])
