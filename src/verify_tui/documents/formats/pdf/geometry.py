"""Places on a page."""

from collections.abc import Sequence
from typing import NamedTuple

Point = tuple[float, float]


def upright(x: float, y: float, turn: int) -> Point:
    """A point of the PDF as a reader sees it who turns the page by so many quarters. Then y grows downward."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]


class Box(NamedTuple):
    """With `top` less than `bottom`, whichever way y grows."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Sequence[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def turned(self, turn: int) -> "Box":
        return Box.around([upright(self.left, self.top, turn), upright(self.right, self.bottom, turn)])
