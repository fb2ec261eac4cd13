"""A model's outputs over a plane, as an image."""

import base64
import io
import math

import numpy as np
from PIL import Image, ImageColor

from mlui.charts import style
from mlui.charts.canvas import Domain

SHADES = ("#440154", "#3B528B", "#21918C", "#5EC962", "#FDE725")  # viridis, for a number over a plane


def shade_classes(probability: np.ndarray) -> np.ndarray:
    """The likeliest class's colour, fading to nothing where the classes tie."""
    count = probability.shape[1]
    colors = np.array([ImageColor.getrgb(color) for color in style.repeated(style.PALETTE, count)])
    sureness = (probability.max(axis=1) - 1 / count) / (1 - 1 / count)
    return np.column_stack([colors[probability.argmax(axis=1)], 20 + 70 * sureness.clip(0, 1)])


def shade_numbers(values: np.ndarray, domain: Domain) -> np.ndarray:
    stops = np.linspace(*domain, len(SHADES))
    colors = np.array([ImageColor.getrgb(color) for color in SHADES])
    return np.column_stack([*(np.interp(values, stops, channel) for channel in colors.T), np.full(len(values), 150)])


def image_address(pixels: np.ndarray) -> str:
    """RGBA pixels as a data URL: an array (down, across, 4), or a square with one pixel a row."""
    across = pixels.shape[1] if pixels.ndim == 3 else math.isqrt(len(pixels))
    file = io.BytesIO()
    Image.fromarray(pixels.reshape(-1, across, 4).astype(np.uint8)).save(file, "png", compress_level=4)
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
