"""The conditions that a chip is made in, and those that it is tested in.

Whatever a shipped chip cannot change (classifier, thresholds, calibration) is made once, at 27 °C and the nominal level
on clean clips. It is then held, in whatever conditions the chip is tested.
"""

from typing import NamedTuple

from analogfe.design import Design, on_engine
from analogfe.design.schema import NOMINAL_TEMPERATURE_C


class Conditions(NamedTuple):
    """A design, which holds its corner, temperature and level, and the white noise added to its clips."""

    design: Design
    snr_db: float | None = None

    def on_the_tester(self, retrain: bool) -> "Conditions":
        """Where a die is calibrated, or given its own classifier. It stays in its corner, which is how it was made."""
        if retrain:
            return self
        return Conditions(self.design.model_copy(update={"temperature": NOMINAL_TEMPERATURE_C, "level": None}))

    def of_training(self, retrain: bool) -> "Conditions":
        """Where the nominal die's classifier is trained. One that all dies share also serves every corner."""
        tester = self.on_the_tester(retrain)
        if engine := self.design.classifier.engine:
            tester = tester._replace(design=on_engine(tester.design, engine))
        if retrain or self.design.classifier.training == "per-die":
            return tester
        return Conditions(tester.design.model_copy(update={"corner": "typical"}))
