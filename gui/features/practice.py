"""Practice: its page, and opening an exercise as the work."""

from PySide6.QtWidgets import QWidget

from splitlens.gui.commands import Command
from splitlens.gui.opening import open_document
from splitlens.gui.window import Window


def install(window: Window) -> None:
    def page() -> QWidget:
        from splitlens.gui.panels.practice import Practice

        practice = Practice(window.store)
        practice.left.connect(window.show_tree)
        practice.adopted.connect(open_exercise)
        return practice

    def open_exercise(seed: int, criterion: str) -> None:
        from splitlens.core.teaching.exercise import exercise

        open_document(window, f"exercise-{seed}", lambda _: exercise(seed, criterion))

    def showing() -> bool:
        return window.pages.current == "practice"

    window.pages.add("practice", page)
    window.commands.add(
        Command(
            "learn.practice",
            "Practice",
            lambda: window.show_tree() if showing() else window.pages.open("practice"),
            "Learn",
            210,
            checked=showing,
            tip="Work out each split yourself, on the open table or a small exercise",
        )
    )
