import numpy as np
from footage import people_at

from crowdlab import Frame, People
from crowdlab.assembly import settings_from, stage_from
from crowdlab.records import Sighting

EVERYWHERE = np.full((50, 100), 5, np.float32)


def test_a_head_without_a_body_is_doubted():
    logits = EVERYWHERE.copy()
    logits[:, 50:] = -5
    frame = Frame(1, 0, np.zeros((200, 400, 3), np.uint8))
    verified = stage_from(settings_from(), "verifier").verify(frame, Sighting(people_at((80, 150), (300, 150)), logits))
    assert verified.scores[0] > 0.85 > 0.45 > verified.scores[1]


def test_still_people_are_kept_but_still_things_of_the_wrong_size_are_not():
    verifier = stage_from(settings_from(), "verifier")
    for index in range(25):
        x = 30 + 10 * index
        image = np.zeros((200, 400, 3), np.uint8)
        image[50:150, x - 20 : x + 20] = 200
        boxes = np.vstack([people_at((x, 150), (370, 150)).boxes, people_at((330, 150), height=30).boxes])
        verified = verifier.verify(Frame(index + 1, index / 10, image), Sighting(People(boxes, [0.8] * 3), EVERYWHERE))
    assert verified.feet_px[:, 0].tolist() == [x, 370]
    assert verified.scores[1] > 0.75
