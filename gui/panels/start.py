"""The start page: open a file, pick a sample, or go back to a recent one."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QScrollArea, QSizePolicy, QWidget

from splitlens.core.samples import Sample, samples
from splitlens.gui.commands import Commands
from splitlens.gui.recent import recent_files
from splitlens.gui.widgets.basics import STRETCH, ElidedLabel, button, column, frame, label, row

_COLUMNS = 4


class StartPage(QScrollArea):
    sample_chosen = Signal(str)
    file_chosen = Signal(str)

    def __init__(self, commands: Commands) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        heading = row(
            column(
                label("Splitlens", "title"),
                label(
                    "Grow a decision tree one split at a time, and see why each split won.",
                    "muted",
                    wrap=True,
                ),
            ),
            spacing=8,
        )
        heading.setStretch(0, 1)
        ways_in = [commands.button("file.open", "Open a file…", "primary")]
        ways_in += [commands.button(id) for id in ("data.paste", "data.new") if id in commands.table]
        if "learn.tour" in commands.table:
            heading.addWidget(commands.button("learn.tour", "New here? Take the first tour"))
        invitation = label("Drop a table, a saved tree or a project here", "muted")
        drop = frame("drop", column(row(STRETCH, invitation, STRETCH), row(STRETCH, *ways_in, STRETCH), spacing=12))
        if layout := drop.layout():
            layout.setContentsMargins(16, 22, 16, 22)

        cards = QGridLayout()
        cards.setSpacing(10)
        for position, sample in enumerate(samples().values()):
            card = _SampleCard(sample)
            card.clicked.connect(lambda _=False, name=sample.name: self.sample_chosen.emit(name))
            cards.addWidget(card, position // _COLUMNS, position % _COLUMNS)
            cards.setColumnStretch(position % _COLUMNS, 1)

        self._recent = QWidget()
        self._body = column(heading, 10, drop, 10, label("Samples", "caption"), cards, 10, self._recent, spacing=8)
        sheet = QWidget()
        sheet.setMaximumWidth(1000)
        sheet.setLayout(self._body)
        centred = row(STRETCH, STRETCH)
        centred.insertWidget(1, sheet, 100)
        self.setWidget(frame("canvas", column(STRETCH, centred, STRETCH, STRETCH, margins=(24, 20, 24, 12))))

    def showEvent(self, event: QShowEvent) -> None:
        listing, grid = QWidget(), QGridLayout()
        paths = recent_files()
        for position, path in enumerate(paths):
            link = button(path.name, partial(self.file_chosen.emit, str(path)), "link", str(path))
            link.setMaximumWidth(260)
            grid.addLayout(row(link, ElidedLabel(str(path.parent), "small"), STRETCH), position // 2, position % 2)
            grid.setColumnStretch(position % 2, 1)
        grid.setVerticalSpacing(2)
        listing.setLayout(column(label("Recent files" if paths else "", "caption"), grid))
        self._body.replaceWidget(self._recent, listing)
        self._recent.deleteLater()
        self._recent = listing


class _SampleCard(QPushButton):
    def __init__(self, sample: Sample) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setObjectName(f"sample.{sample.name}")
        self.setAccessibleName(sample.title)
        self.setAccessibleDescription(sample.about)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        texts = label(sample.title, "heading"), label(sample.about, wrap=True)
        self._box = column(*texts, STRETCH, label(sample.credit, "small", wrap=True), margins=(14, 12, 14, 12))
        self.setLayout(self._box)

    def sizeHint(self) -> QSize:
        return self._box.sizeHint()
