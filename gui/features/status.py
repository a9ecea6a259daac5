"""Telling the user what is going on: the status bar, progress with Cancel, notices and errors."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from splitlens.core.engine.warming import compiling
from splitlens.core.formatting import count_text, score_text
from splitlens.core.trees.words import share_text, summary_text
from splitlens.gui.jobs import Jobs
from splitlens.gui.widgets.basics import ElidedLabel, button, label, row, set_role, tooltip
from splitlens.gui.widgets.live import Live
from splitlens.gui.window import Window

# Seconds. A quicker job would only make the status bar flicker.
_WORTH_SHOWING = 0.25
_READING_TIME = 2
_BANNER_LINES = 3


def install(window: Window) -> None:
    store, bar = window.store, window.statusBar()
    summary, report = ElidedLabel(role="muted"), ElidedLabel(role="good")
    summary.setObjectName("summary")
    summary.setContentsMargins(10, 2, 10, 2)
    Live(summary, lambda: summary.setText(_summary(window)), store.changed, store.tallied, window.pages.currentChanged)
    fading = QTimer(report, singleShot=True, interval=6000)
    fading.timeout.connect(lambda: report.setText(""))
    store.opened.connect(lambda: report.setText(""))
    store.reported.connect(report.setText)
    store.reported.connect(lambda: fading.start())
    bar.setSizeGripEnabled(False)
    bar.addPermanentWidget(summary)
    bar.addPermanentWidget(report, 1)
    bar.addPermanentWidget(Activity(window.jobs))

    review = button("Review in Data", lambda: window.commands.run("data.view"), "link")
    error, notice = Banner("error"), Banner("notice", review)

    def tell(message: str) -> None:
        review.setVisible(bool(store.document and message.partition("\n")[0] in store.document.notices))
        notice.tell(message)

    store.failed.connect(error.tell)
    store.opened.connect(error.hide)
    store.changed.connect(error.hide_if_read)
    store.noticed.connect(tell)
    store.opened.connect(notice.hide)
    # The Data view lists the notices itself.
    window.pages.currentChanged.connect(lambda: notice.hide() if window.pages.current == "data" else None)
    window.banners.add(0, error)
    window.banners.add(1, notice)


def _summary(window: Window) -> str:
    store = window.store
    # In practice it would give the first answer away.
    if not store.document or window.pages.current == "practice":
        return ""
    tree, held = store.document.tree, store.held_out
    text = f"Step {tree.steps:,} · {summary_text(tree)}"
    if held:
        rows = int(held.rows[0])
        error = float(held.errors[: len(tree)][tree.is_leaf].sum()) / rows
        score = f"RMSE {score_text(error**0.5)}" if tree.problem.regression else f"accuracy {share_text(1 - error, 1)}"
        text += f" · held-out {score} on {count_text(rows, 'row')}"
    return text


class Banner(QFrame):
    def __init__(self, role: str, *links: QWidget) -> None:
        super().__init__()
        set_role(self, role)
        self.setObjectName(role)
        self._told = 0.0
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        box = row(self.text, *links, button("Dismiss", self.hide, "link"), margins=(16, 2, 12, 2))
        box.setStretch(0, 1)
        self.setLayout(box)
        self.hide()

    def tell(self, message: str) -> None:
        lines = message.splitlines()
        more = f" ({len(lines) - _BANNER_LINES} more)" if len(lines) > _BANNER_LINES else ""
        self.text.setText(" ".join(lines[:_BANNER_LINES])[:1000] + more)
        self.text.setToolTip(tooltip(message[:4000]))
        self._told = time.monotonic()
        self.show()

    def hide_if_read(self) -> None:
        if time.monotonic() - self._told > _READING_TIME:
            self.hide()


class Activity(QWidget):
    """The newest long job, with its progress and Cancel."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._text, self._bar = jobs, ElidedLabel(role="muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self._bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", jobs.interrupt, "link")
        self.cancel.setObjectName("cancel")
        self.cancel.setShortcut(Qt.Key.Key_Escape)
        self.cancel.setStyleSheet("QPushButton { padding: 0 4px; }")
        self.setLayout(row(self._text, self._bar, self.cancel, margins=(0, 0, 8, 0)))
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._refresh)
        jobs.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        jobs = self._jobs.labelled
        if not jobs:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        long = [job for job in jobs if time.monotonic() - job.started > _WORTH_SHOWING]
        self.setVisible(bool(long))
        if long:
            job = max(long, key=lambda job: job.started)
            self._text.setText("Preparing the engine (the first start only)" if compiling() else job.label)
            self._bar.setRange(0, 100 if job.progress.fraction and not compiling() else 0)
            self._bar.setValue(round(100 * job.progress.fraction))
