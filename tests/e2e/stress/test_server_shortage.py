"""`serve` when the system gives it few threads."""
import os
import signal

from e2e.mcp.wire import Server, add_token, request
from support.sandbox import TIMEOUT


def with_threads(strace, count):
    """Words that go before a command: strace fails each start of a thread after the first `count` by one thread."""
    return [*strace, "-f", "-qq", "-e", "trace=clone,?clone3",
            "-e", f"inject=clone,?clone3:error=EAGAIN:when={count + 1}+"]


def test_a_server_that_gets_no_thread_says_so_and_announces_no_port(sandbox, repo, strace):
    add_token(sandbox, repo)
    for count in (0, 1):
        result = sandbox.run(*with_threads(strace, count), sandbox.prefix / "bin/repo-context-hooks", "serve",
                             "--port", "0", cwd=repo, check=False)

        assert (result.returncode, result.stdout) == (1, "") and "cannot start the server's threads" in result.stderr


def test_a_server_that_gets_few_threads_serves_its_clients_in_turn(sandbox, repo, strace):
    token = add_token(sandbox, repo)
    server = Server(sandbox, repo, prefix=with_threads(strace, 2))
    clients = [server.connect(token) for _ in range(8)]
    for client in clients:
        client.http.connect()
    assert "cannot start another thread" in server.process.stderr.readline()

    for client in clients:
        assert client.send(request("ping")).status == 200
        client.http.close()

    with open(f"/proc/{server.process.pid}/task/{server.process.pid}/children") as children:
        os.kill(int(children.read()), signal.SIGTERM)
    assert server.process.wait(TIMEOUT) == 0
