"""Which part of a drawing a viewport shows, and how large."""

from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF

MOST_ZOOM = 2.5


def fitting_zoom(bounds: QRectF, room: QRectF) -> float:
    """The zoom at which `bounds` fills `room`, but never more than life size."""
    return max(min(room.width() / bounds.width(), room.height() / bounds.height(), 1.0), 1e-3)


@dataclass(frozen=True)
class Camera:
    """A point of the drawing shows at `point * zoom + origin`. Rectangles called `room` are the viewport's."""

    zoom: float = 1.0
    origin: QPointF = field(default_factory=QPointF)

    def shown(self, bounds: QRectF) -> QRectF:
        return QRectF(bounds.topLeft() * self.zoom + self.origin, bounds.size() * self.zoom)

    def moved(self, by: QPointF) -> "Camera":
        return Camera(self.zoom, self.origin + by)

    def zoomed(self, zoom: float, about: QPointF) -> "Camera":
        return Camera(zoom, about - (about - self.origin) * (zoom / self.zoom))

    def centred(self, point: QPointF, room: QRectF) -> "Camera":
        return Camera(self.zoom, room.center() - point * self.zoom)

    def showing(self, bounds: QRectF, room: QRectF) -> "Camera":
        """Moved as little as brings `bounds` into the room, or fills the room with it."""
        seen = self.shown(bounds)
        across = _least_shift(room.left() - seen.left(), room.right() - seen.right())
        return self.moved(QPointF(across, _least_shift(room.top() - seen.top(), room.bottom() - seen.bottom())))

    def framing(self, bounds: QRectF, room: QRectF) -> "Camera":
        """Wasting no room: in the middle and near the top where `bounds` is the smaller, else filling it."""
        camera = self.showing(bounds, room)
        seen = camera.shown(bounds)
        across = room.center().x() - seen.center().x() if seen.width() <= room.width() else 0
        spare = room.height() - seen.height()
        return camera.moved(QPointF(across, room.top() + min(spare / 2, 16) - seen.top() if spare >= 0 else 0))

    def tethered(self, bounds: QRectF, room: QRectF) -> "Camera":
        """Moved, if need be, so that the drawing is not lost beyond an edge."""
        seen, inner = self.shown(bounds), room.adjusted(60, 40, -60, -40)
        across = max(inner.left() - seen.right(), 0) + min(inner.right() - seen.left(), 0)
        return self.moved(QPointF(across, max(inner.top() - seen.bottom(), 0) + min(inner.bottom() - seen.top(), 0)))


def _least_shift(one: float, other: float) -> float:
    """The number nearest to zero between two."""
    return min(max(0.0, min(one, other)), max(one, other))
