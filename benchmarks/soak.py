"""Seeded random actions through the real window: `xvfb-run python benchmarks/soak.py [MINUTES] [--seed N]`."""

import argparse
import gc
import os
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QMessageBox
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot
from timing import heading, line

from splitlens.gui.app import run_window
from splitlens.gui.features import saving
from splitlens.gui.window import Window

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from driver import Driver
from random_user import RandomUser

REPORTS = 10


def soak(window: Window, folder: Path, minutes: float, seed: int) -> dict[str, str]:
    qt_api.set_qt_api("pyside6")
    patch = pytest.MonkeyPatch()
    patch.setattr(saving, "ask_about_unsaved", lambda *_: QMessageBox.StandardButton.Discard)
    app = Driver(window, QtBot(None), patch)
    user, start = RandomUser(app, patch, folder, seed, rows=50_000), time.monotonic()
    heading(f"Soak, seed {seed}", "Minutes", "Actions", "Faults", "Resident MB", "Qt objects", "Python objects")
    for report in range(1, REPORTS + 1):
        while time.monotonic() - start < 60 * minutes * report / REPORTS:
            user.act()
        # Memory is read with the same small table open each time.
        app.open_sample("penguins")
        gc.collect()
        resident = psutil.Process().memory_info().rss >> 20
        counts = (user.actions, len(user.faults), resident, len(window.findChildren(QObject)), len(gc.get_objects()))
        line((time.monotonic() - start) / 60, *(f"{count:,}" for count in counts))
    return user.faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", type=float, nargs="?", default=10)
    parser.add_argument("--seed", type=int, default=0)
    options, runs = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        os.environ.update(dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), home))
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)

        def run(window: Window) -> None:
            try:
                runs.append(soak(window, Path(folder), options.minutes, options.seed))
            except Exception:
                sys.__excepthook__(*sys.exc_info())
            window.discard_guards.clear()
            window.close()

        run_window(run)
    for fault, cause in runs[0].items() if runs else ():
        print(f"\n{fault}\n{cause}")
    sys.exit(runs != [{}])


if __name__ == "__main__":
    main()
