"""A design: a graph of blocks, with its process, conditions and classifier."""

from typing import Annotated, Literal, get_args

from pydantic import Field, SerializeAsAny

from analogfe.blocks.base import BaseBlock, Engine
from analogfe.circuit import Settings
from analogfe.units import Seconds, Unit

FORMAT = 3
MAX_CHANNELS = 4096
NOMINAL_TEMPERATURE_C = 27.0
REFERENCE_DBFS = -26.0

Training = Literal["nominal", "mismatch-aware", "calibrated", "per-die"]
TRAININGS: tuple[str, ...] = get_args(Training)
SoundLevel = Annotated[float, Unit("dB SPL", 0, 140)]


class FeatureSteps(Settings):
    """Digital steps between the last stage and the classifier."""

    mfcc: bool = Field(False, description="use librosa's MFCC in place of stages")
    dct: int = Field(0, ge=0, description="DCT coefficients to keep, at most one per channel; 0 for no DCT")
    pca: int = Field(0, ge=0, description="principal components to keep; 0 for no PCA")
    average: Seconds | None = Field(None, description="`features` writes means over this long in place of frames")


class Classifier(Settings):
    """The default classifier and how it is trained."""

    name: Literal["gmm-all-frames", "gmm-mean-variance", "gmm-stacked", "lda"] = Field(
        "gmm-all-frames", description="gmm-all-frames, gmm-mean-variance, gmm-stacked or lda"
    )
    training: Training = Field("nominal", description="nominal, mismatch-aware, calibrated or per-die")
    engine: Engine | None = Field(None, description="the engine that it is trained on, if not the design's")
    components: int = Field(16, ge=1, le=512, description="Gaussians per class")
    segments: int = Field(1, ge=1, le=64, description="pool over this many time segments, to keep their order")
    spread: bool = Field(False, description="pool the standard deviation beside the mean")
    window: Seconds = Field(5.0, description="pooling classifiers vote over windows of this length")


class Budget(Settings):
    """Assumed figures for the parts of the system that are not simulated."""

    overhead: Annotated[float, Unit("", 0, 10)] = Field(0.1, description="rails and references, as a share of the rest")
    decision: Seconds = Field(1.0, description="audio per decision")
    battery: Annotated[float, Unit("Ah", 1e-6, 100)] = Field(0.225, description="coin cell capacity (a CR2032)")
    self_discharge: Annotated[float, Unit("", 0, 1)] = Field(0.01, description="share of the capacity lost per year")
    shelf_life: Annotated[float, Unit("", 0.1, 50)] = Field(10.0, description="years that the cell lasts unused")
    battery_voltage: Annotated[float, Unit("V", 0.5, 20)] = Field(3.0, description="the cell's nominal voltage")
    microphone: Annotated[float, Unit("A", 0, 0.01)] = Field(16e-6, description="its current, taken from the cell")
    regulator: Annotated[float, Unit("A", 0, 0.01)] = Field(300e-9, description="the supply regulator's own current")
    boost_efficiency: Annotated[float, Unit("", 0.05, 1)] = Field(0.8, description="for a supply above the cell's")


class Design(Settings):
    """A front end, complete and immutable. Get one from `load_design`, and vary it with `change`."""

    name: str = Field("design", description="shown in results")
    process: str = Field("c5", description="c5, gf180mcu, or the path of a characterised process")
    corner: str = Field("typical", description="process corner that it runs in; it is sized at the typical one")
    temperature: Annotated[float, Unit("°C", -273, 500)] = Field(27.0, description="it is sized and trimmed at 27 °C")
    bias: Literal["ptat", "fixed"] = Field("ptat", description="ptat (proportional to absolute temperature) or fixed")
    engine: Engine = Field("behavioural", description="behavioural (fast), or transistor, which integrates the devices")
    channels: int = Field(128, ge=1, le=MAX_CHANNELS, description="outputs of a filter bank")
    nominal_level: SoundLevel = Field(65.0, description="loudness of a -26 dBFS rms clip, in training")
    level: SoundLevel | None = Field(None, description="the same in use, if it differs")
    sensitivity: Annotated[float, Unit("dBV/Pa", -100, 40)] = Field(-38.0, description="of the microphone")
    sample_rate: Annotated[float, Unit("Hz", 1000, 192000)] = Field(16000.0, description="audio is resampled to this")
    samples_per_cycle: Annotated[float, Unit("", 4, 128)] = Field(6.5, description="least for any channel's step")
    start: Literal["silence", "sounding"] = Field("silence", description="before a clip: silence or sounding")
    ideal: bool = Field(False, description="the mathematics alone: no circuit, so no power and no dies")
    noise: bool = Field(True, description="false turns it off in every stage, as for the next three")
    mismatch: bool = True
    saturation: bool = True
    parasitics: bool = True
    chip_variation: bool = Field(True, description="whole-chip shifts of threshold, capacitance and bias on a die")
    stages: dict[str, SerializeAsAny[BaseBlock]] = Field(default_factory=dict)
    features: FeatureSteps = FeatureSteps()
    classifier: Classifier = Classifier()
    budget: Budget = Budget()

    def __hash__(self) -> int:
        return hash((self.name, tuple(self.stages.items())))

    @property
    def level_in_use(self) -> float:
        """The loudness of a -26 dBFS rms clip, in dB SPL."""
        return self.nominal_level if self.level is None else self.level

    @property
    def microphone_v_per_full_scale(self) -> float:
        """The microphone voltage that a sample of 1.0 stands for."""
        return 20e-6 * 10 ** ((self.level_in_use - REFERENCE_DBFS + self.sensitivity) / 20)
