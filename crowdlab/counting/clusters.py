"""The paper's section 3.4.2: equation 6 says how many people a silhouette holds, and fuzzy c-means says where."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from skfuzzy import cmeans

from crowdlab.geometry.person_size import PersonSize, PersonSizeLearner
from crowdlab.geometry.silhouettes import Silhouette, owners, silhouettes_in
from crowdlab.geometry.sketch import Sketch, colour_of
from crowdlab.records import Frame, People, Sighting

_PARTICLES_PER_PERSON = 40
"""C-means sees a sample of this many."""
_MAX_CLUSTERS = 24
"""C-means costs the square of their number, so a larger crowd is cut into parts first."""


def split_particles(particles: np.ndarray, shares: np.ndarray, people: int) -> np.ndarray:
    """The cluster of each particle. `shares` weigh them, so that far people, who have few, get their due."""
    if people == 1:
        return np.zeros(len(particles), int)
    along = np.argsort(particles[:, np.argmax(particles.std(axis=0))], kind="stable")
    place = shares[along].cumsum() / shares.sum() * people
    if people > _MAX_CLUSTERS:
        clusters, half = np.zeros(len(particles), int), people // 2
        first, second = np.split(along, [np.searchsorted(place, half).clip(1, len(along) - 1)])
        clusters[first] = split_particles(particles[first], shares[first], min(half, len(first)))
        clusters[second] = half + split_particles(particles[second], shares[second], min(people - half, len(second)))
        return clusters
    wanted = (np.arange(people * _PARTICLES_PER_PERSON) + 0.5) / _PARTICLES_PER_PERSON
    sample = particles[along[np.searchsorted(place, wanted)]]
    # Equal slices are the start: a random one would make the result depend on NumPy's global seed.
    slices = np.repeat(np.eye(people), _PARTICLES_PER_PERSON, axis=1)
    centres = cmeans(sample.T, people, m=2, error=0.05, maxiter=12, init=slices)[0]
    return cdist(particles, centres).argmin(axis=1)


@dataclass
class ClusterSplitter:
    min_share: float
    """A silhouette with less than this share of a person's particles holds nobody."""
    slenderness: float
    """Rows count this many times less than columns in c-means, or it would part heads from legs."""
    size: PersonSize | None = None
    """Without one, it is fitted to lone silhouettes as they appear."""

    def __post_init__(self) -> None:
        self._learner = PersonSizeLearner()
        self._clusters: list[np.ndarray] = []

    def split(self, frame: Frame, sighting: Sighting, verified: People) -> People:
        """The people in the silhouettes that verified candidates lie on."""
        if frame.image is None or sighting.mask_logits is None:
            return verified
        silhouettes = silhouettes_in(sighting, frame.image.shape)
        chosen = [silhouettes[index] for index in np.unique(owners(verified, silhouettes)) if index >= 0]
        size = self.size or self._learned_size(silhouettes, chosen, sighting)
        self._clusters = [cluster for silhouette in chosen for cluster in self._clusters_of(silhouette, size)]
        margin = chosen[0].step_px / 2 if chosen else 0
        boxes = [(cluster.min(axis=0) - margin, cluster.max(axis=0) + margin) for cluster in self._clusters]
        return People(np.reshape(boxes, (-1, 4)), np.ones(len(boxes)))

    def draw(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """Figures 10 and 11: each person's particles in a colour of their own."""
        sketch = Sketch(image)
        for index, cluster in enumerate(self._clusters):
            sketch.dots(cluster[::7], colour_of(index))
            sketch.box([cluster.min(axis=0), cluster.max(axis=0)], colour_of(index))
        return {"counting": sketch.image}

    def _learned_size(self, seen: list[Silhouette], chosen: list[Silhouette], sighting: Sighting) -> PersonSize | None:
        size = self._learner.update(chosen)
        if self._learner.is_sure or sighting.density is None or not seen:
            return size
        # In a dense crowd nobody is ever alone, and only the network's own total says how large a person is.
        return PersonSize(np.sqrt(sum(s.area_px for s in seen) / max(1.0, sighting.density.sum())), 0.0)

    def _clusters_of(self, silhouette: Silhouette, size: PersonSize | None) -> list[np.ndarray]:
        particles = silhouette.particles_px
        if size is None:
            return [particles]
        shares = size.shares(silhouette)
        if shares.sum() < self.min_share:
            return []
        people = int(np.clip(round(shares.sum()), 1, len(particles)))
        clusters = split_particles(particles / (1, self.slenderness), shares, people)
        return [particles[clusters == cluster] for cluster in np.unique(clusters)]


class ClusterCounter:
    """The paper counts before it tracks: the sum of equation 6 over the verified silhouettes."""

    def count(self, frame: Frame, sighting: Sighting, people: People) -> float:
        return float(len(people if sighting.verified is None else sighting.verified))
