"""Audio files, datasets, public corpora and synthetic sound. Samples are mono float32, with full scale at 1."""

from analogfe.data.audio import as_clip, clip_key, stream_key
from analogfe.data.checks import check_audio
from analogfe.data.clips import read_audio, stream_audio
from analogfe.data.columns import Columns
from analogfe.data.corpora import Corpus, get_corpus, list_corpora
from analogfe.data.dataset import Dataset
from analogfe.data.noise import add_white_noise
from analogfe.data.sources import DataSource, open_dataset, write_dataset
from analogfe.data.synthetic import demo_corpus, speech_like

__all__ = [
    "Columns",
    "Corpus",
    "DataSource",
    "Dataset",
    "add_white_noise",
    "as_clip",
    "check_audio",
    "clip_key",
    "demo_corpus",
    "get_corpus",
    "list_corpora",
    "open_dataset",
    "read_audio",
    "speech_like",
    "stream_audio",
    "stream_key",
    "write_dataset",
]
