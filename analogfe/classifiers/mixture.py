"""Diagonal Gaussian mixtures, fitted and scored by float32 matrix products.

A log density is linear in (x, x², 1). So with rows expanded to those terms, the E step is one product, the M step is
another, and a mixture is a matrix of components × terms.
"""

from typing import NamedTuple

import numpy as np

from analogfe.classifiers.base import standard_scale
from analogfe.classifiers.frames import BATCH_FRAMES, Floats, Ints

VARIANCE_FLOOR = 1e-3  # share of a feature's variance; it also bounds float32 cancellation in the expanded square
ROWS_PER_COMPONENT = 20  # a class with fewer rows than this for each component gets fewer components
PRIOR_ROWS = 4  # imagined rows with the pooled within-class variance, which steady a component with few rows
ROUGH_ROWS = 256  # rows per component for the early iterations, which need no precision
ROUGH_ITERATIONS, FULL_ITERATIONS, KMEANS_ITERATIONS = 30, 10, 5
TOLERANCE_NATS = 1e-3
LOWEST_NATS = np.float32(-40)  # smaller exponentials add nothing, and denormals are slow
ABSENT_NATS = -1e30


class Mixtures(NamedTuple):
    """One mixture per class, over features standardised as `(x - mean) * gain`."""

    mean: Floats
    gain: Floats
    weights: Floats  # classes × components × terms

    def log_likelihood(self, rows: Floats) -> Floats:
        """Classes × rows, in nats, as densities of the standardised features."""
        weights = self.weights.reshape(-1, self.weights.shape[-1])
        result = np.empty((len(self.weights), len(rows)), np.float32)
        features = len(self.mean)
        linear, square = weights[:, :features].copy(), weights[:, features:-1].copy()
        for start in range(0, len(rows), BATCH_FRAMES):
            scaled = np.subtract(rows[start : start + BATCH_FRAMES], self.mean, dtype=np.float32)
            scaled *= self.gain
            joint = linear @ scaled.T
            joint += square @ np.square(scaled, out=scaled).T
            joint += weights[:, -1:]
            joint = joint.reshape(*self.weights.shape[:2], -1)
            peak = _exponentiate(joint)
            result[:, start : start + BATCH_FRAMES] = peak + np.log(joint.sum(axis=1))
        return result


def fit_mixtures(class_rows: list[Floats], components: int, rng: np.random.Generator) -> Mixtures:
    """Fit one mixture to each class's rows, which must be in random order."""
    samples = [rows[: ROUGH_ROWS * components] for rows in class_rows]
    mean, gain = (part.astype(np.float32) for part in standard_scale(np.concatenate(samples)))
    within = sum(len(rows) * np.var((rows - mean) * gain, axis=0) for rows in samples)
    prior = (gain > 0) * (within + 1) / (sum(len(rows) - 1 for rows in samples) + 1)
    # k-means measures distance in the features' own proportions; whitened, the weak axes would drown the strong.
    spread = np.divide(1, gain, out=np.zeros_like(gain), where=gain > 0)
    proportions = spread / (spread.max() or 1)
    sizes = [np.clip(len(rows) // ROWS_PER_COMPONENT, 1, components) for rows in class_rows]
    weights = np.zeros((len(class_rows), max(sizes), 2 * len(mean) + 1), np.float32)
    weights[..., -1] = ABSENT_NATS
    for mixture, rows, size in zip(weights, class_rows, sizes, strict=True):
        scaled = np.subtract(rows, mean, dtype=np.float32)
        scaled *= gain
        terms = np.hstack([scaled, np.square(scaled), np.ones((len(rows), 1), np.float32)])
        rough = terms[: ROUGH_ROWS * size]
        members = _kmeans(scaled[: len(rough)] * proportions, size, rng)
        fitted = _improve(_maximise(members @ rough, prior), rough, prior, ROUGH_ITERATIONS)
        mixture[:size] = _improve(fitted, terms, prior, FULL_ITERATIONS)
    return Mixtures(mean, gain, weights)


def _exponentiate(joint: Floats) -> Floats:
    """Replace log densities (… × components × rows) by densities relative to each row's peak; return the peaks."""
    peak = joint.max(axis=-2)
    joint -= peak[..., None, :]
    np.exp(np.maximum(joint, LOWEST_NATS, out=joint), out=joint)
    return peak


def _kmeans(rows: Floats, size: Ints | int, rng: np.random.Generator) -> Floats:
    """Memberships (clusters × rows, 0 or 1) after greedy k-means++ seeding and a few of Lloyd's iterations."""
    norms = np.einsum("ij,ij->i", rows, rows)

    def distances(centres: Floats) -> Floats:
        return np.maximum(norms - 2 * centres @ rows.T + np.square(centres).sum(axis=1, keepdims=True), 0)

    centres = rows[:1]
    nearest = distances(centres)[0]
    while len(centres) < size:
        odds = np.cumsum(nearest, dtype=np.float64)
        candidates = rows[np.searchsorted(odds, rng.random(4) * odds[-1])]
        outcomes = np.minimum(nearest, distances(candidates))
        best = outcomes.sum(axis=1).argmin()
        centres, nearest = np.vstack([centres, candidates[best]]), outcomes[best]
    for _ in range(KMEANS_ITERATIONS):
        members = (distances(centres).argmin(axis=0) == np.arange(len(centres))[:, None]).astype(np.float32)
        centres = members @ rows / np.maximum(members.sum(axis=1, keepdims=True), 1)
    return members


def _maximise(sums: Floats, prior: Floats) -> Floats:
    """The M step, from each component's weighted sums of the terms. Features without a prior variance are left out."""
    features, varies = len(prior), prior > 0
    sums = sums.astype(np.float64)
    count = sums[:, -1:] + 1e-10
    mean = sums[:, :features] / count
    scatter = np.maximum(sums[:, features:-1] - count * mean**2, 0)
    variance = (scatter + PRIOR_ROWS * prior) / (count + PRIOR_ROWS) + VARIANCE_FLOOR
    precision = varies / variance
    constant = np.log(count / count.sum()) - 0.5 * np.sum(
        varies * np.log(2 * np.pi * variance) + precision * mean**2, axis=1, keepdims=True
    )
    return np.hstack([precision * mean, -0.5 * precision, constant], dtype=np.float32)


def _improve(weights: Floats, terms: Floats, prior: Floats, iterations: int) -> Floats:
    previous = -np.inf
    for _ in range(iterations):
        sums, nats = np.zeros(weights.shape), 0.0
        for start in range(0, len(terms), BATCH_FRAMES // 4):  # both products find the batch in the cache
            batch = terms[start : start + BATCH_FRAMES // 4]
            shares = weights @ batch.T
            peak = _exponentiate(shares)
            total = shares.sum(axis=0)
            shares /= total
            sums += shares @ batch
            nats += float((peak + np.log(total)).sum()) / len(terms)
        weights = _maximise(sums, prior)
        if abs(nats - previous) < TOLERANCE_NATS:
            break
        previous = nats
    return weights
