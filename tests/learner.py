"""Working the Learn panel as a learner does."""

from PySide6.QtWidgets import QWidget


def plain_text(prose):
    return "\n".join("".join(span.text for span in block.spans) for block in prose)


class Learner:
    def __init__(self, app):
        self.app = app

    @property
    def guide(self):
        return self.app.window.findChild(QWidget, "learn").guide

    @property
    def pointer(self):
        return self.app.window.findChild(QWidget, "learn.pointer")

    @property
    def page(self):
        return self.guide.page

    @property
    def text(self):
        return self.app.find("learn.text").toPlainText()

    @property
    def reply(self):
        return self.app.find("learn.reply").toPlainText() if self.shows("learn.reply") else ""

    def shows(self, name):
        return any(widget.isVisible() for widget in self.app.window.findChildren(QWidget, name))

    def begin(self, key, page=None):
        if not self.shows("learn.contents"):
            self.app.run("learn.panel")
        self.app.click(f"learn.start.{key}")
        if page:
            self.app.find("learn.pages").setValue(page - 1)
            self.app.settle()

    def answer(self, given):
        if self.page.choices:
            self.app.click(f"learn.choice.{self.page.choices.index(given) + 1}")
        else:
            assert self.app.find("learn.answer").hasFocus()
            self.app.type(given)
            self.app.press("Return")
