"""The paper's five layers (section 3.5.3, figure 19), as fitted values and the pass through them."""

from dataclasses import dataclass

import numpy as np

from crowdlab.classifiers.fuzzy_rules import shoulders_and_triangle
from crowdlab.geometry.sketch import WHITE, Sketch

INPUTS = ("spatial", "temporal")
TERMS = ("low", "medium", "high")
_DOUBT = 1e-3
"""Goes to the first class, which is then the answer where no rule fires."""


@dataclass(frozen=True)
class FiveLayers:
    scales: np.ndarray
    """Per column. Values are compressed by `asinh(value / scale)`, since descriptors have long tails."""
    mixing: np.ndarray
    """`(columns, 2)`: the weight of each column in the spatial and the temporal input."""
    knots: np.ndarray
    """`(2, 3)`: where each input's left shoulder, triangle and right shoulder peak."""
    terms: np.ndarray
    """`(rules, 2)`: the term that a rule asks of each input."""
    weights: np.ndarray
    """`(rules, classes)`: what each rule concludes (equation 18)."""

    def inputs(self, rows: np.ndarray) -> np.ndarray:
        """Layer 1: `(rows, 2)`."""
        return np.arcsinh(rows / self.scales) @ self.mixing

    def firing(self, inputs: np.ndarray) -> np.ndarray:
        """Layers 2 and 3: `(rules, rows)`, each the product of two memberships (equation 17)."""
        spatial, temporal = (np.array(shoulders_and_triangle(*pair)) for pair in zip(inputs.T, self.knots, strict=True))
        return spatial[self.terms[:, 0]] * temporal[self.terms[:, 1]]

    def outputs(self, firing: np.ndarray) -> np.ndarray:
        """Layer 4: `(classes, rows)`, normalised. Layer 5 takes their maximum."""
        outputs = self.weights.T @ firing
        outputs[0] += _DOUBT
        return outputs / outputs.sum(axis=0)

    def chances(self, rows: np.ndarray) -> np.ndarray:
        return self.outputs(self.firing(self.inputs(rows))).T

    def score(self, rows: np.ndarray) -> np.ndarray:
        """The output of every class but the first."""
        return 1 - self.chances(rows)[:, 0]

    def reason(self, row: np.ndarray, meanings: list[str]) -> str:
        rule = int(np.argmax(self.firing(self.inputs(row[None]))[:, 0] * (1 - self.weights[:, 0])))
        conditions = (f"the {name} input is {TERMS[term]}" for name, term in zip(INPUTS, self.terms[rule], strict=True))
        return f"rule {rule + 1}: {', and '.join(conditions)}"

    def draw(self, row: np.ndarray) -> np.ndarray:
        """The plane of the two inputs, green where normal and red where not, with the rules and one row on it."""
        span = np.ptp(self.knots, axis=1)
        start, span = self.knots[:, 0] - 0.3 * span, 1.6 * span

        def place(inputs: np.ndarray) -> np.ndarray:
            return ((inputs - start) / span).clip(0, 1) * (100, -100) + (0, 100)

        down, across = (np.indices((100, 100)).reshape(2, -1) + 0.5) / 100
        normal = self.outputs(self.firing(start + span * np.column_stack([across, 1 - down])))[0].reshape(100, 100, 1)
        sketch = Sketch((normal * (70, 190, 70) + (1 - normal) * (60, 60, 230)).astype(np.uint8))
        for rule, terms in enumerate(self.terms, 1):
            sketch.text(f"R{rule}", place(self.knots[(0, 1), terms]))
        sketch.text("right: spatial input; up: temporal input", (3, 97))
        sketch.dots(place(self.inputs(row[None])), WHITE, 9)
        return sketch.image
