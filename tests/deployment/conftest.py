import os

import pytest

from tests.sharing.tunnels import Tunnels


@pytest.fixture(scope="module", autouse=True)
def no_real_tunnel(tmp_path_factory):
    """A made-up request may open the link, which must then meet a stand-in and not Cloudflare, ngrok or GitHub."""
    tunnels = Tunnels(tmp_path_factory.mktemp("tunnels"))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in tunnels.variables.items():
            patch.setenv(name, value, prepend=os.pathsep)
        yield
