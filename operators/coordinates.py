"""What a model's numbers mean. The syntax of a reply does not tell, so it is set per model."""

import math
import re
from collections.abc import Sequence
from typing import Literal, get_args

Space = Literal["pixels", "resized", "thousand", "percent", "unit"]
Point = tuple[float, float]
Size = tuple[int, int]

SIZE: Size = (1260, 784)  # multiples of 28 and under a megapixel, so few servers resize it

_PRESETS: tuple[tuple[str, Space], ...] = (
    (r"qwen-?2\.5-?vl|ui-?tars-?1\.5|fara|holo-?1", "resized"),
    (r"qwen-?[23]|ui-?tars|gemini|glm|holo", "thousand"),
    (r"molmo", "percent"),
    (r"smol2operator|smolvlm2.*agentic", "unit"),
)
_PATCH = 28  # the Qwen2.5-VL family rounds each side of an image to a multiple of this


def preset(model: str) -> Space:
    found = (space for pattern, space in _PRESETS if re.search(pattern, model.lower()))
    return next(found, "pixels")


def extent(space: Space, size: Size) -> Point:
    """The model's numbers for the bottom right corner of a screenshot of `size`."""
    if space == "resized":
        return round(size[0] / _PATCH) * _PATCH, round(size[1] / _PATCH) * _PATCH
    side = {"thousand": 1000, "percent": 100, "unit": 1}.get(space)
    return (side, side) if side else size


def to_pixels(point: Point, space: Space, size: Size) -> Point:
    width, height = extent(space, size)
    return point[0] * size[0] / width, point[1] * size[1] / height


def infer(clicks: Sequence[tuple[Point, Point]], size: Size, within: float) -> Space | None:
    """The space in which every (said, meant) pair is at most `within` pixels off, if any."""

    def miss(space: Space) -> float:
        return max(math.dist(to_pixels(said, space, size), meant) for said, meant in clicks)

    best: Space = min(get_args(Space), key=miss)
    return best if miss(best) <= within else None
