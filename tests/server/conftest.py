import pytest

from tests.server.editors import client, editor  # noqa: F401 (fixtures)
from tests.server.wire import Wire


@pytest.fixture
def wire():
    wire = Wire.to_thread()
    yield wire
    wire.writer.close()
