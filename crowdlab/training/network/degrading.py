"""Makes a clean photograph look like surveillance footage."""

import cv2
import numpy as np

_LUMA_BGR = np.array([0.114, 0.587, 0.299])


def degrade(image: np.ndarray, person_height_px: float, rng: np.random.Generator) -> np.ndarray:
    """Changes colour and tone, then resolution, noise and compression, in the order that a camera does."""
    saturation = 0.0 if rng.random() < 0.18 else rng.uniform(0.5, 1.35)
    cast = np.exp(rng.normal(0, 0.05, 3) + rng.normal(0, 0.12) * np.array([-1, 0, 1])) if saturation else np.ones(3)
    mixing = cast[:, None] * (saturation * np.eye(3) + (1 - saturation) * _LUMA_BGR)
    black, white = rng.uniform(-20, 45), rng.uniform(170, 310)
    tone = black + (white - black) * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.25))
    image = cv2.LUT(cv2.transform(image, mixing), tone.clip(0, 255).astype(np.uint8))

    size = image.shape[1::-1]
    if rng.random() < 0.4:  # small footage, enlarged to the working scale
        shrink = rng.uniform(float(np.clip(18 / person_height_px, 0.28, 0.8)), 0.85)
        image = cv2.resize(cv2.GaussianBlur(image, (5, 5), 0.35 / shrink), None, fx=shrink, fy=shrink)
    if rng.random() < 0.15:
        image = cv2.blur(image, (3 + 2 * (person_height_px > 60 and rng.random() < 0.4), 1))
    elif rng.random() < 0.15:
        image = cv2.addWeighted(image, 1.8, cv2.blur(image, (3, 3)), -0.8, 0)
    if rng.random() < 0.3:
        strength = rng.integers(2, 12)
        noise = rng.integers(-strength, strength + 1, image.shape[:2], dtype=np.int8)
        image = cv2.add(image, cv2.merge([noise] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.5:
        packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 90))])[1]
        image = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return cv2.resize(image, size)
