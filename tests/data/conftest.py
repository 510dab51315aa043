import numpy as np
import pytest
import soundfile


@pytest.fixture
def save():
    """Write a file of noise that no other file in the test shares, or of the given samples."""
    rng = np.random.default_rng(0)

    def save(path, samples=None, rate_hz=16_000, **options):
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, rng.uniform(-0.3, 0.3, 400) if samples is None else samples, rate_hz, **options)
        return path

    return save


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ANALOGFE_DATA", str(tmp_path / "default"))
