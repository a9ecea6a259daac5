import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def shared_tables():
    """The folder of public tables beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "tables"
    if not folder.is_dir():
        pytest.skip("../shared/tables is absent")
    return folder
