import pytest
from postgres import address, postgres  # noqa: F401

from skillglue.store import Store


@pytest.fixture
def store(address):  # noqa: F811
    with Store(address, create=True) as store:
        yield store
