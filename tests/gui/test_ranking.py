def test_small_gains_get_the_digits_that_tell_them_apart(app):
    app.open_sample("penguins")
    app.press("G", "Home", "Down", "Down", "Down")
    ranking = app.find("ranking")
    assert [ranking.entry(row).value for row in range(2)] == ["0.0012", "0.0005"]
