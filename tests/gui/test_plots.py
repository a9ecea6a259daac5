def test_a_threshold_plot_that_shrinks_in_one_go_keeps_its_axis(app):
    app.open_sample("penguins")
    plot = app.find("threshold-plot")
    for height in (460, 166):
        plot.resize(plot.width(), height)
    assert plot.ci.geometry().height() <= plot.height() == 166


def test_columns_that_no_split_uses_share_one_bar(app):
    app.open_sample("play-tennis")
    app.press("Space")
    assert app.find("Importance").bars == [("outlook", 1.0), ("3 unused", 0.0)]
