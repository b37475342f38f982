"""Films a scenario, frame by frame, with exact ground truth."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from crowdlab.geometry.overlay import lay_over
from crowdlab.records import Frame, People
from crowdlab.simulation.cast import Cast
from crowdlab.simulation.crowd import Crowd, Scenario
from crowdlab.simulation.figure import Look, Sprite, draw_person
from crowdlab.simulation.scenery import draw_backdrop, draw_pillar

BUILT_IN_SCENE = Scenario(duration_s=14.0, walkers=14, standers=3, panic_s=10.0, seed=7)


@dataclass(frozen=True)
class Truth:
    """Everyone whose box touches the frame, hidden or not."""

    people: People
    heads_px: np.ndarray
    visible_share: np.ndarray
    speeds_m_s: np.ndarray
    id_map: np.ndarray
    """The id of the person seen at each pixel, 0 for nobody."""
    panic: bool


class SimulatedClip:
    """A source of frames, like a video file; `with_truth` also says what they show."""

    def __init__(self, scenario: Scenario = BUILT_IN_SCENE) -> None:
        self.scenario = scenario
        self.name = "built-in scene"
        self.fps = scenario.fps
        self.path: Path | None = None
        self._frames = round(scenario.duration_s * scenario.fps)
        self.expected_frames: int | None = self._frames
        self.problems: list[str] = []

    @property
    def panic_origin_px(self) -> np.ndarray:
        camera = self.scenario.camera
        return camera.project(np.append(camera.floor_point(np.array(self.scenario.panic_origin)), 0.0))[0]

    def __iter__(self) -> Iterator[Frame]:
        return (frame for frame, _ in self.with_truth())

    def with_truth(self) -> Iterator[tuple[Frame, Truth]]:
        scenario, camera = self.scenario, self.scenario.camera
        rng = np.random.default_rng([scenario.seed, 1])
        crowd = Cast(scenario.actors) if scenario.actors else Crowd(scenario)
        backdrop = draw_backdrop(camera, rng)
        places_m = camera.floor_point(rng.uniform((0.1, 0.3), (0.9, 0.7), (scenario.pillars, 2)))
        pillars = [(float(place[1]), 0, draw_pillar(camera, place, rng)) for place in places_m]
        looks = [Look.random(rng) for _ in crowd.position_m]
        grain = rng.normal(0, 2, (camera.height_px + 16, camera.width_px, 3)).round().astype(np.int8)
        for index in range(self._frames):
            time_s = index / scenario.fps
            crowd.advance_to(time_s)
            image = backdrop.copy()
            truth = self._populate(image, crowd, looks, pillars, time_s)
            offset = rng.integers(16)
            image = cv2.add(image, grain[offset : offset + camera.height_px], dtype=cv2.CV_8U)
            yield Frame(index + 1, time_s, image), truth

    def _populate(
        self,
        image: np.ndarray,
        crowd: Crowd | Cast,
        looks: list[Look],
        pillars: list[tuple[float, int, Sprite]],
        time_s: float,
    ) -> Truth:
        camera = self.scenario.camera
        size_px = np.array([camera.width_px, camera.height_px])
        speeds_m_s = np.linalg.norm(crowd.velocity_m_s, axis=1)
        feet_px, px_per_m = camera.project(np.pad(crowd.position_m, ((0, 0), (0, 1))))
        near_view = (np.abs(feet_px - size_px / 2) < size_px / 2 + 2 * px_per_m[:, None]).all(axis=1)
        # The back wall hides those who flee past it.
        on_floor = (feet_px[:, 1] > camera.far_row_px) & (crowd.position_m[:, 1] > 1.0)

        layers, rows, crouch = list(pillars), [], crowd.crouch
        shadows = np.full(image.shape, 255, np.uint8)
        for index in np.flatnonzero(crowd.present & near_view & on_floor).tolist():
            sprite, box, head = draw_person(
                camera,
                looks[index],
                position_m=crowd.position_m[index],
                facing=crowd.facing[index],
                speed_m_s=speeds_m_s[index],
                gait_rad=crowd.gait_rad[index],
                crouch=crouch[index],
            )
            if (box[2:] > 0).all() and (box[:2] < size_px).all():
                layers.append((crowd.position_m[index, 1], index + 1, sprite))
                rows.append([index + 1, *box, *head, (sprite.pixels[..., 3] > 127).sum()])
                shadow = (tuple(feet_px[index]), (0.8 * px_per_m[index], 0.25 * px_per_m[index]), 0)
                cv2.ellipse(shadows, shadow, (200, 200, 200), cv2.FILLED, cv2.LINE_AA)
        cv2.multiply(image, cv2.blur(shadows, (5, 5)), image, scale=1 / 255)

        id_map = np.zeros(image.shape[:2], np.uint16)
        for _, person_id, sprite in sorted(layers, key=lambda layer: -layer[0]):
            window, covered = lay_over(image, sprite.pixels, sprite.corner_px)
            id_map[window][covered] = person_id

        table = np.array(rows).reshape(-1, 8)
        ids = table[:, 0].astype(int)
        return Truth(
            people=People(table[:, 1:5], np.ones(len(ids)), ids),
            heads_px=table[:, 5:7],
            visible_share=np.bincount(id_map.ravel(), minlength=len(looks) + 1)[ids] / table[:, 7].clip(1),
            speeds_m_s=speeds_m_s[ids - 1],
            id_map=id_map,
            panic=self.scenario.panic_s is not None and time_s >= self.scenario.panic_s,
        )
