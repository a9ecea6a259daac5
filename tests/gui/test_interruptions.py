"""Other work opening while the user is in the middle of something."""

import pytest


@pytest.mark.parametrize("keys", [(), ("F6",)], ids=["cell", "column name"])
@pytest.mark.parametrize("sample", ["xor", None])
def test_text_being_typed_in_the_data_view_stays_out_of_the_work_that_replaces_it(app, keys, sample):
    app.open_sample("penguins")
    app.run("data.view")
    app.press(*keys)
    app.type("7")
    if sample:
        app.open_sample(sample)
        assert len(app.store.work.history.entries) == 1
    else:
        app.store.close()
        app.settle()
        assert app.window.pages.current == "start"
