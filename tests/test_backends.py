import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import torch
from joblib import Parallel, delayed

from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.segmentation import backends
from crowdlab.segmentation.batching import Batcher
from crowdlab.segmentation.decoding import decode
from crowdlab.segmentation.hosting import host_process
from crowdlab.segmentation.network import PersonNetwork
from crowdlab.segmentation.on_device import DeviceNetwork
from crowdlab.segmentation.peaks import Peaks
from crowdlab.storage.model_files import SHIPPED_MODELS

WEIGHTS = SHIPPED_MODELS / "network.safetensors"
CUDA = pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device"))
load = partial(backends.load_backend, WEIGHTS, "cpu", 0.3, may_cache=True)


@pytest.fixture(scope="module")
def pictures():
    return [next(iter(SimulatedClip(Scenario(camera=Camera(352, 224), seed=seed)))).image for seed in range(3)]


@pytest.fixture(scope="module")
def plain_maps(pictures):
    return list(map(backends.torch_backend(WEIGHTS), pictures))


def assert_alike(peaks, maps, *, within):
    found, wanted = (decode(each, (224, 352)) for each in (peaks, Peaks.of(maps, 0.3)))
    assert len(wanted.people) > 3
    assert found.people.boxes == pytest.approx(wanted.people.boxes, abs=100 * within)
    assert found.density.sum() == pytest.approx(wanted.density.sum(), rel=within)


def test_the_exact_compiled_network_equals_pytorch(pictures, plain_maps):
    assert load(is_exact=True, host=None)(pictures[0]) == pytest.approx(plain_maps[0], abs=1e-3)


def test_half_precision_keeps_the_density(pictures, plain_maps):
    network = load(is_exact=False, host=None)
    found, wanted = (np.exp(np.array(maps)[:, 2]).sum() for maps in (list(map(network, pictures)), plain_maps))
    assert found == pytest.approx(wanted, rel=0.012)


def test_a_sheet_is_read_in_the_context_that_it_is_given(pictures):
    network = load(is_exact=True, host=None)
    (maps, context), (_, other) = (network.maps_and_context(picture) for picture in (pictures[0], ~pictures[1]))
    assert np.abs(network.maps_of_sheet(pictures[0], other) - maps).max() > 0.1
    for _ in range(2):  # the second time, the context is not sent again
        assert network.maps_of_sheet(pictures[0], context) == pytest.approx(maps, abs=1e-3)


@pytest.mark.parametrize("is_exact", [True, False])
@pytest.mark.parametrize("device", ["cpu", CUDA])
def test_batches_on_a_device_give_each_picture_its_own_people(device, is_exact, pictures, plain_maps):
    network = DeviceNetwork(WEIGHTS, device, is_exact=is_exact, min_score=0.3)
    for turn in range(6 if device == "cuda" else 1):  # the later ones replay a graph
        order = np.roll(range(3), turn)
        for index, peaks in zip(order, network([pictures[index] for index in order]), strict=True):
            assert_alike(peaks, plain_maps[index], within=1e-3 if is_exact else 0.01)


def test_a_network_with_classes_sends_back_whole_maps(pictures, tmp_path):
    PersonNetwork(classes=["road", "person"]).save(path := tmp_path / "network.safetensors")
    (maps,) = DeviceNetwork(path, "cpu", is_exact=True, min_score=0.3)(pictures[:1])
    assert maps == pytest.approx(backends.torch_backend(path)(pictures[0]), abs=1e-4)


def test_worker_processes_share_one_hosted_network(pictures, plain_maps):
    with host_process("cpu") as host:
        found = Parallel(2)(delayed(load(is_exact=True, host=host))(picture) for picture in pictures)
    for peaks, maps in zip(found, plain_maps, strict=True):
        assert_alike(peaks, maps, within=1e-3)


def test_pictures_that_arrive_together_share_a_batch_and_its_errors():
    batches = []

    def run(batch):
        time.sleep(0.02)
        batches.append(len(batch))
        if len(batch[0]) == 3:
            raise MemoryError
        return list(np.stack(batch).max(axis=(1, 2, 3)))

    batcher = Batcher(run)
    with ThreadPoolExecutor(12) as pool:
        answers = [pool.submit(batcher, np.full((1 + n % 3, 2, 3), n)) for n in range(36)]
    assert [type(a.exception()) if n % 3 == 2 else a.result() for n, a in enumerate(answers)] == [
        MemoryError if n % 3 == 2 else n for n in range(36)
    ]
    assert sum(batches) == 36
    assert max(batches) > 1


def test_a_warm_run_imports_neither_pytorch_nor_anything_that_reports_usage():
    load(is_exact=False, host=None)
    program = "import crowdlab, sys; next(crowdlab.analyze(device='cpu')); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True).stdout.split()
    assert "openvino" in modules
    assert not [name for name in modules if name == "torch" or "telemetry" in name]
