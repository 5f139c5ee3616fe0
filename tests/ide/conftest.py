from itertools import count

import pytest

from tests.ide.fixtures import Fixture


@pytest.fixture
def fixture(tmp_path):
    numbers = count()
    return lambda source, flags="", broken=False: Fixture(source, tmp_path / str(next(numbers)), flags, broken)
