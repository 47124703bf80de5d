import client
import pytest


@pytest.fixture(scope="session")
def native(tmp_path_factory):
    with client.native(tmp_path_factory.mktemp("sql")) as running:
        yield running


@pytest.fixture(scope="session")
def wasm():
    with client.wasm() as running:
        yield running


@pytest.fixture(params=["native", "wasm"])
def build(request):
    return request.getfixturevalue(request.param)
