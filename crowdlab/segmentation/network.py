"""DeepLabv3+ with extra output channels, so that masks, people and a count cost one pass."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import segmentation_models_pytorch as smp
import torch
from segmentation_models_pytorch.decoders.deeplabv3.decoder import DeepLabV3PlusDecoder
from torch import nn
from torch.nn import functional

from crowdlab.errors import InputError
from crowdlab.segmentation import channels
from crowdlab.storage.model_files import Tuning, read_model, write_model

_IMAGENET_MEAN_RGB = (123.675, 116.28, 103.53)
_IMAGENET_STD_RGB = (58.395, 57.12, 57.375)


class PersonNetwork(nn.Module):
    """Maps RGB pictures `(n, height, width, 3)`, valued 0-255, to the maps that `channels` describes.

    Given `classes`, it is plain DeepLabv3+ instead, with one map of logits for each.
    """

    mean: torch.Tensor
    std: torch.Tensor

    def __init__(
        self,
        encoder: str = "tu-mobilenetv3_large_100.ra_in1k",
        decoder_width: int = 64,
        head_width: int = 32,
        classes: Sequence[str] = (),
        *,
        pretrained_encoder: bool = False,
    ) -> None:
        super().__init__()
        self.settings: dict[str, Any] = {"encoder": encoder, "decoder_width": decoder_width, "head_width": head_width}
        self.settings |= {"classes": list(classes)} if classes else {}
        self.encoder = smp.encoders.get_encoder(encoder, weights=True if pretrained_encoder else None)
        if encoder.startswith("tu-mobilenetv3"):  # its last block only widens features for a classifier
            self.encoder.model.blocks[-1] = nn.Identity()
        with torch.no_grad():
            widths = [feature.shape[1] for feature in self.encoder.eval()(torch.zeros(1, 3, 64, 64))]
        # The last stage keeps its stride and is added back at stride 16: dilating it would cost four times as much.
        self.context = nn.Sequential(nn.Conv2d(widths[5], widths[4], 1, bias=False), nn.BatchNorm2d(widths[4]))
        self.decoder = DeepLabV3PlusDecoder(
            widths[:5],
            encoder_depth=4,
            out_channels=decoder_width,
            atrous_rates=(1, 3, 5),
            output_stride=16,
            aspp_separable=False,
            aspp_dropout=0.0,
        )
        # With aligned corners, a feature's place would depend on the picture's size.
        self.decoder.up.align_corners = False
        # DeepLabv3+ skips stride 8, which is where neighbouring heads are told apart.
        self.stride_8_skip = nn.Sequential(
            nn.Conv2d(widths[3], decoder_width, 3, padding=1, bias=False),
            nn.BatchNorm2d(decoder_width),
            nn.ReLU(),
            nn.Upsample(scale_factor=2, mode="bilinear"),
        )
        self.head = nn.Sequential(
            nn.Conv2d(decoder_width, head_width, 3, padding=1, bias=False), nn.BatchNorm2d(head_width), nn.ReLU()
        )
        prior = [0.0] * len(classes) or channels.PRIOR
        self.output = nn.Conv2d(head_width, len(prior), 3, padding=1)
        nn.init.normal_(self.output.weight, std=0.01)
        self.output.bias = nn.Parameter(torch.tensor(prior))
        self.register_buffer("mean", torch.tensor(_IMAGENET_MEAN_RGB).view(3, 1, 1), persistent=False)
        self.register_buffer("std", torch.tensor(_IMAGENET_STD_RGB).view(3, 1, 1), persistent=False)

    def forward(self, pictures_rgb: torch.Tensor) -> torch.Tensor:
        *features, deepest = self.encoder((pictures_rgb.permute(0, 3, 1, 2).float() - self.mean) / self.std)
        features[4] = features[4] + functional.interpolate(self.context(deepest), scale_factor=2.0, mode="bilinear")
        return self.output(self.head(self.decoder(features) + self.stride_8_skip(features[3])))

    def save(self, path: Path, tuning: Tuning | None = None) -> None:
        tensors = {
            name: (t.half() if t.is_floating_point() else t).cpu().numpy() for name, t in self.state_dict().items()
        }
        write_model(path, "network", self.settings, tensors, tuning)

    @classmethod
    def load(cls, path: Path) -> "PersonNetwork":
        settings, tensors = read_model(path, "network")
        # timm would take a name with a colon for a place to download from.
        if ":" in str(settings.get("encoder")):
            raise InputError(f"{path} names an encoder that is not built into timm.")
        try:
            network = cls(**settings)
            network.load_state_dict({name: torch.from_numpy(array) for name, array in tensors.items()})
        except (KeyError, TypeError, RuntimeError) as error:
            raise InputError(f"{path} holds a network that this crowdlab cannot build.") from error
        return network.eval()
