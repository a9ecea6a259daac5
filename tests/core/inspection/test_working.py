import re
from dataclasses import replace
from math import log2

import pytest

from splitlens.core.inspection.working import as_latex, as_markdown, as_text, working
from splitlens.core.markup import latex_text, markdown_text
from splitlens.core.samples import samples


def test_the_fifteen_rows_split_at_68():
    lines = working(samples()["fifteen-rows"].start().split(0, "Age <= 68").tree)
    assert as_text(lines).splitlines() == [
        "This node  1 − (6/15)² − (9/15)² = 0.4800",
        "≤ 68       1 − (3/11)² − (8/11)² = 0.3967",
        "> 68       1 − (3/4)² − (1/4)² = 0.3750",
        "Weighted   11/15 × 0.3967 + 4/15 × 0.3750 = 0.3909",
        "Gain       0.4800 − 0.3909 = 0.0891",
    ]
    assert "| Weighted | 11/15 × 0.3967 + 4/15 × 0.3750 | 0.3909 |" in as_markdown(lines)
    assert r"\frac{11}{15} \times 0.3967" in as_latex(lines)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "gain_ratio", "error"])
@pytest.mark.parametrize("weights", [None, "balanced"])
def test_every_formula_works_out_to_its_value(criterion, weights):
    document = samples()["penguins"].start()
    tree = document.with_settings(replace(document.settings, criterion=criterion, class_weights=weights)).at(1).tree
    for line in working(tree):
        python = re.sub(" log₂", "*log2", line.formula.text).translate(str.maketrans({"−": "-", "×": "*", "²": "**2"}))
        assert eval(python, {"log2": log2}) == pytest.approx(line.value, abs=3e-4)


def test_users_text_stays_text():
    assert markdown_text("<b>a|b</b> *x* bill_length _y_") == r"\<b>a\|b\</b> \*x\* bill_length \_y\_"
    assert latex_text(r"50% a_b \input{x}") == r"50\% a\_b \textbackslash{}input\{x\}"
