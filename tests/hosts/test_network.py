import pytest

from hosts.network import Network, can_isolate

CLIENT = "import socket, sys; socket.create_connection(('127.0.0.1', int(sys.argv[1])))"


@pytest.mark.skipif(not can_isolate(), reason="this system allows no network namespace, so hosts run outside one")
def test_a_host_has_only_loopback_and_reaches_its_mock(sandbox):
    network = Network(sandbox)
    with network.listen() as listener:
        sandbox.run(*network.prefix, "python3", "-c", CLIENT, listener.getsockname()[1])
    assert sandbox.run(*network.prefix, "cat", "/proc/net/route").stdout.splitlines()[1:] == []
