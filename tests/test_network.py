import numpy as np
import pytest
import torch
from footage import people_at
from scipy.special import logit

from crowdlab.records import Sighting
from crowdlab.segmentation.decoding import decode
from crowdlab.segmentation.network import PersonNetwork
from crowdlab.segmentation.peaks import Peaks
from crowdlab.segmentation.working_scale import WorkingScale
from crowdlab.storage.model_files import SHIPPED_MODELS
from crowdlab.training.network.crops import Crops
from crowdlab.training.network.fitting import Schedule, fit
from crowdlab.training.network.pictures import Cutout, Picture, Pixel
from crowdlab.training.network.processes import Team
from crowdlab.training.network.sources import Source, simulated_pictures
from crowdlab.training.network.targets import targets_of
from crowdlab.training.network.whole_frames import WholeFrames, counting_losses

WEIGHTS = SHIPPED_MODELS / "network.safetensors"
CUDA = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device"))


@pytest.fixture(scope="module")
def crops():
    empty = Picture.without_people(np.full((100, 100, 3), 90, np.uint8))
    cutout = Cutout(np.full((80, 30, 4), 255, np.uint8), np.array([15.0, 6.0]))
    return Crops([Source([*simulated_pictures(2), empty], 1.0, (40, 60), 0.5)], [cutout], side_px=96, seed=0)


def test_shipped_models_are_small():
    assert [path.stat().st_size <= 8_000_000 for path in SHIPPED_MODELS.rglob("*.safetensors")] == [True] * 10


def test_another_encoder_builds_and_reloads(tmp_path):
    PersonNetwork("tu-resnet50").save(tmp_path / "n")
    assert PersonNetwork.load(tmp_path / "n")(torch.zeros(1, 64, 96, 3)).shape == (1, 7, 16, 24)


def test_decoding_undoes_the_training_targets():
    picture = Picture.without_people(np.zeros((128, 192, 3), np.uint8))
    boxes = np.array([[20.0, 10, 50, 90], [38, 30, 70, 150]])
    for box in boxes:
        picture.add_person(np.array([box[0] + 15, box[1] + 7]), box)
    targets = targets_of(picture)
    heat, density = logit(targets["heat"].clip(1e-6, 0.99)), np.log(targets["density"] + 1e-12)
    sighting = decode(Peaks.of(np.array([heat, heat, density, *targets["box"]]), min_score=0.5), (256, 384))
    assert sighting.people.boxes == pytest.approx(2 * boxes, abs=3)
    assert sighting.density.sum() == pytest.approx(2, abs=0.02)


def test_augmented_heads_stay_on_their_people(crops):
    on_person = [
        picture.pixels[int(y), int(x)] == Pixel.PERSON
        for picture in map(crops.picture, range(40))
        for x, y in picture.heads
        if min(x, y) >= 0 and max(x, y) < 96
    ]
    assert len(on_person) > 50
    assert np.mean(on_person) > 0.9


@pytest.mark.parametrize("device", ["cpu", CUDA])
def test_training_lowers_the_loss_and_resumes_where_it_stopped(crops, device, tmp_path):
    def train(name, *stops):
        for steps in stops:
            torch.manual_seed(0)
            network, schedule = PersonNetwork(), Schedule(steps, batch_size=2, warm_up_steps=1, falling_share=0.01)
            done = list(fit(network, crops, schedule, tmp_path / name, Team(torch.device(device))))
        return network.output.weight.detach().cpu(), [sum(step.losses.values()) for step in done]

    (unbroken, losses), (resumed, later_losses) = train("a", 24), train("b", 4, 24)
    assert np.median(losses[-8:]) < np.median(losses[:8])  # a batch of two crops may be far harder than the rest
    assert len(later_losses) == 20
    assert torch.allclose(resumed, unbroken, rtol=0, atol=0 if device == "cpu" else 0.02)


def test_working_scale_follows_people_who_arrive_later():
    chooser = WorkingScale(person_height_px=64, min_area_px=100_000, max_area_px=1_300_000)

    def scale_after(frames, height_px):
        def find(scale):  # like the network, blind to people who are far too small or large
            return Sighting(people_at(*[(0, 0)] * (10 if 30 < scale * height_px < 200 else 0), height=height_px))

        return [chooser.choose((1080, 1920, 3), find) for _ in range(frames)][-1]

    assert scale_after(50, 1) == pytest.approx(0.385, abs=0.01)
    assert scale_after(40, 240) == pytest.approx(64 / 240)
    assert scale_after(600, 50) > 0.7


@pytest.mark.parametrize(("people_in_blob", "scale"), [(1, 0.5), (200, 1.6)])
def test_a_large_silhouette_is_a_close_up_unless_it_is_a_crowd(people_in_blob, scale):
    logits = np.pad(np.ones((60, 60), np.float32), 20, constant_values=-1)
    sighting = Sighting(people_at((0, 0), height=40), logits, (logits > 0) * people_in_blob / 3600)
    chooser = WorkingScale(person_height_px=64, min_area_px=90_000, max_area_px=1_440_000)
    assert chooser.choose((600, 600, 3), lambda _: sighting) == pytest.approx(scale)


def test_whole_frames_keep_heads_on_people_and_teach_without_moving_the_statistics(tmp_path):
    picture = Picture.without_people(np.full((160, 192, 3), 90, np.uint8))
    picture.add_person(np.array([70.0, 60]), np.array([55.0, 50, 85, 130]))
    picture.pixels[50:130, 55:85], picture.image[50:130, 55:85] = Pixel.PERSON, 200
    frames = WholeFrames([picture], seed=0)
    assert all(frames[n]["person"][frames[n]["heat"] == 1] == 1 for n in range(10))
    network = PersonNetwork.load(WEIGHTS)
    statistics = network.head[1].running_mean.clone()
    schedule = Schedule(16, 1, 5e-4, warm_up_steps=1, losses=counting_losses, keeps_statistics=True)
    miscounts = [s.losses["count"] for s in fit(network, frames, schedule, tmp_path / "c", Team(torch.device("cpu")))]
    assert np.mean(miscounts[-4:]) < np.mean(miscounts[:4])
    assert torch.allclose(network.head[1].running_mean, statistics)
