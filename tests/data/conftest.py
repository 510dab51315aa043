import av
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


@pytest.fixture
def encode():
    """Write AAC to an M4A file, or Opus to a WebM file."""

    def encode(path, samples, rate_hz, **options):
        planes = np.ascontiguousarray(samples.reshape(len(samples), -1).T, np.float32)
        layout = "mono" if len(planes) == 1 else "stereo"
        with av.open(str(path), "w", options=options) as container:
            stream = container.add_stream("aac" if path.suffix == ".m4a" else "libopus", rate=rate_hz, layout=layout)
            frame = av.AudioFrame.from_ndarray(planes, format="fltp", layout=layout)
            frame.sample_rate, frame.pts = rate_hz, 0
            container.mux(stream.encode(frame) + stream.encode(None))
        return path

    return encode


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ANALOGFE_DATA", str(tmp_path / "default"))
