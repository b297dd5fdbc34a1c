"""The deformation of the plane that carries one set of landmarks towards another."""

from dataclasses import dataclass

import numpy as np

from shapedesk.methods.lanes import LANES
from shapedesk.methods.lddmm.shooting import shoot
from shapedesk.methods.registry import Settings


@dataclass(frozen=True)
class Flow:
    """Positions are complex, in the units of the landmarks that were given."""

    landmarks: np.ndarray  # [time step, landmark]
    momenta: np.ndarray
    width: float
    cost: float  # energy + (miss / tolerance)²
    miss: float  # the root mean square gap at the end

    @classmethod
    def between(cls, start: np.ndarray, target: np.ndarray, settings: Settings) -> "Flow":
        count, steps, width = len(start), settings["steps"], settings["width"]
        stiffness = 1 / (count * settings["tolerance"] ** 2)
        padded = -(-count // LANES) * LANES
        states, slopes = np.zeros((2, steps + 1, 4, padded), np.float32)
        kernels = np.empty(steps * padded * count, np.float32)
        # Rounded first, so that copies of a shape that differ in the last digit take the very same steps.
        start, target = (each.astype(np.complex64).astype(complex) for each in (start, target))
        # The Hessian if nothing moved, kept from being singular.
        near = _gaussian(start, start, width) + 0.2 * np.eye(count)
        guess = np.linalg.inv(2 * (near + stiffness * near @ near))
        ends = (np.concatenate([each.real, each.imag]) / width for each in (start, target))
        cost = shoot(*ends, guess, stiffness, states, kernels, slopes, np.zeros(2 * count))
        landmarks, momenta = (
            (states[:, part] + 1j * states[:, part + 1])[:, :count] * width for part in (0, 2)
        )
        miss = float(np.sqrt(np.mean(np.abs(landmarks[-1] - target) ** 2)))
        return cls(landmarks, momenta, width, max(cost, 0) * width**2, miss)

    def carry(self, points: np.ndarray, times: np.ndarray) -> np.ndarray:
        """[time, point]: where the flow has taken any points of the plane, at times from 0 to 1."""
        steps = len(self.landmarks) - 1
        path = [points]
        for landmarks, momenta in zip(self.landmarks[:-1], self.momenta[:-1], strict=True):
            near = _gaussian(path[-1], landmarks, self.width)
            path.append(path[-1] + (near @ momenta.real + 1j * (near @ momenta.imag)) / steps)
        before = np.minimum((times * steps).astype(int), steps - 1)
        return np.array(path)[before] + (times * steps - before)[:, None] * np.diff(path, axis=0)[before]


def _gaussian(points: np.ndarray, landmarks: np.ndarray, width: float) -> np.ndarray:
    across, up = (
        np.subtract.outer(points.real, landmarks.real),
        np.subtract.outer(points.imag, landmarks.imag),
    )
    return np.exp((across**2 + up**2) / (-2 * width**2))
