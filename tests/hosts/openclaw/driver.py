"""OpenClaw's Gateway. Turns go to its HTTP endpoint, which spares starting the slow command for each."""
import json
import os
from unittest import mock

from hosts.driver import DUMMY_KEY, Driver
from hosts.mocks.base import SUMMARY, Reply
from hosts.mocks.chat import ChatMock
from hosts.web import post
from support import tools
from support.sandbox import TIMEOUT, wait_until, write

ENVIRONMENT = {"DO_NOT_TRACK": 1} | {f"OPENCLAW_{name}": 1 for name in (
    "NO_AUTO_UPDATE", "DISABLE_BONJOUR", "NO_RESPAWN", "SKIP_CHANNELS", "SKIP_CRON")}
SESSION = "agent:main:main"


class OpenClawMock(ChatMock):
    def lane(self, request):
        return super().lane(request) if request.body.get("tools") else SUMMARY


class OpenClaw(Driver):
    platform = "openclaw"
    model_class = OpenClawMock
    full_context = 127_000

    def __init__(self, sandbox, repo):
        # OpenClaw's install script refuses an older Node, so Node cannot come from the same package.json.
        node = tools.npm_host("openclaw-node")
        sandbox.prepend_path(node)
        with mock.patch.dict(os.environ, PATH=f"{node}:{os.environ['PATH']}"):
            super().__init__(sandbox, repo)
        self.gateway = self.turn = None
        self.log = sandbox.root / "openclaw.log"
        with self.network.listen() as unused:
            self.port = unused.getsockname()[1]
        # The repository is the working folder and the workspace is elsewhere, as a user would have it.
        write(sandbox.home / ".openclaw/openclaw.json", "// A comment, as JSON5 allows.\n" + json.dumps({
            "update": {"checkOnStart": False}, "telemetry": {"enabled": False},
            "logging": {"file": str(sandbox.root / "gateway.log")},
            "gateway": {"mode": "local", "bind": "loopback", "port": self.port, "controlUi": {"enabled": False},
                        "auth": {"mode": "token", "token": DUMMY_KEY},
                        "http": {"endpoints": {"chatCompletions": {"enabled": True}}}},
            "models": {"catalogRefresh": {"enabled": False}, "providers": {"mock": {
                "baseUrl": f"{self.model.url}/v1", "apiKey": DUMMY_KEY, "api": "openai-completions",
                "models": [{"id": "mock", "name": "mock", "contextWindow": 128_000, "maxTokens": 4096,
                            "compat": {"supportsUsageInStreaming": True}}]}}},
            "agents": {"defaults": {
                "model": {"primary": "mock/mock"}, "cwd": str(repo), "skipBootstrap": True,
                "heartbeat": {"every": "0m"},
                "compaction": {"mode": "default", "keepRecentTokens": 1, "memoryFlush": {"enabled": False}}}},
            "plugins": {"allow": ["openai"], "slots": {"memory": "none"}}}, indent=2))

    def start(self):
        with self.log.open("wb") as log:
            self.gateway = self.launch("openclaw", "gateway", "run", env=ENVIRONMENT, stdout=log, stderr=log)
        for stage in ("[gateway] starting...", "[gateway] ready"):
            wait_until(lambda stage=stage: stage in self.log.read_text() or self.gateway.poll() is not None, stage)
        assert self.gateway.poll() is None, self.log.read_text()

    def send(self, prompt):
        if self.gateway is None or self.gateway.returncode is not None:
            self.start()
        self.turn = post(self, f"http://127.0.0.1:{self.port}/v1/chat/completions",
                         {"model": "openclaw/main", "messages": [{"role": "user", "content": prompt}]},
                         {"Authorization": f"Bearer {DUMMY_KEY}", "x-openclaw-session-key": SESSION})

    def finish_turn(self):
        assert self.turn()["choices"][0]["finish_reason"] == "stop"

    def command(self, *args):
        log = self.sandbox.root / "command.log"
        with log.open("wb") as output:
            process = self.launch("openclaw", *args, env=ENVIRONMENT, stdout=output, stderr=output)
        assert process.wait(TIMEOUT) == 0, log.read_text()

    def compact(self):
        self.command("sessions", "compact", SESSION, "--json")

    def reset(self):
        self.command("gateway", "call", "sessions.reset", "--timeout", "100000",
                     "--params", json.dumps({"key": SESSION}))

    def exit(self):
        self.gateway.terminate()
        self.gateway.wait(TIMEOUT)

    def kill(self, once_saved):
        search = ("grep", "-rqF", once_saved, self.repo / ".git/repo-context-hooks")
        wait_until(lambda: self.sandbox.run(*search, check=False).returncode == 0, "the plugin to catch up")
        self.sandbox.kill(self.gateway)

    def plan(self, steps):
        card = {"plan": [{"step": text, "status": status} for text, status in steps]}
        return [Reply(calls=[("tool_call", {"id": "progress_card", "args": card})])]

    def edit(self, name, old, new):
        return [Reply(calls=[("edit", {"path": name, "edits": [{"oldText": old, "newText": new}]})])]

    def shell(self, command):
        return [Reply(calls=[("exec", {"command": command})])]
