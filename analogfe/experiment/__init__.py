"""What the studies share: conditions, training and scoring, key ranges, the journal and the executor.

An `Experiment` is a dataset with its splits and settings. `run_trial` trains a design's classifier on it, and scores
the nominal die. The `Trial` that it returns scores mismatched dies with the same classifier.
"""

from analogfe.experiment.experiment import Experiment
from analogfe.experiment.scoring import Score, Trial, run_trial

__all__ = ["Experiment", "Score", "Trial", "run_trial"]
