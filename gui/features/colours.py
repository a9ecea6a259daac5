"""The dark theme, and the user's own class colours."""

from weakref import WeakKeyDictionary

from splitlens.gui.commands import Command
from splitlens.gui.store import Work
from splitlens.gui.theme import theme
from splitlens.gui.window import Window


def install(window: Window) -> None:
    store = window.store
    # By target and by the class's name: the theme knows only positions, which other tables share.
    chosen: WeakKeyDictionary[Work, dict[tuple[str, str], str]] = WeakKeyDictionary()
    showing: tuple[dict[tuple[str, str], str], list[tuple[str, str]]] = ({}, [])

    def follow_classes() -> None:
        nonlocal showing
        colours, classes = showing
        for position, key in enumerate(classes):
            colours[key] = theme.class_overrides.get(position, "")
        showing = ({}, [])
        if work := store.work:
            problem = work.document.problem
            showing = chosen.setdefault(work, {}), [(problem.target, name) for name in problem.classes]
        colours, classes = showing
        theme.set_class_colours({position: colours[key] for position, key in enumerate(classes) if colours.get(key)})

    def choose() -> None:
        from splitlens.gui.panels.colours import ColoursDialog

        if store.document:
            ColoursDialog(window, store.document.problem.classes).open()

    def switch_theme() -> None:
        theme.set_dark(not theme.dark)

    def has_classes() -> bool:
        return bool(store.document and store.document.problem.classes)

    store.changed.connect(follow_classes)
    window.commands.add(
        Command("view.dark", "Dark theme", switch_theme, "View", 900, "Ctrl+D", checked=lambda: theme.dark),
        Command("view.colours", "Class colours…", choose, "View", 910, enabled=has_classes),
    )
