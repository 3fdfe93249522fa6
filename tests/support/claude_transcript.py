"""Writes a transcript in Claude Code's format. Each method appends at once and returns the builder."""
import json
import uuid
from datetime import datetime, timezone
from pathlib import Path

from support.sandbox import write


class ClaudeTranscript:
    def __init__(self, path, cwd, session_id, agent_id=None):
        self.path = Path(path)
        self.cwd = Path(cwd)
        self.session_id = session_id
        self.agent_id = agent_id
        self.branch = "main"
        self.time = None  # A datetime for the rows to come; None means now.
        self.last_uuid = None  # Setting it to an earlier row's id rewinds the conversation.
        self.last_reply = ""
        self.tasks = 0

    def raw(self, data):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(data if isinstance(data, bytes) else data.encode())
        return self

    def row(self, kind, **fields):
        time = self.time or datetime.now(timezone.utc)
        row = {"parentUuid": self.last_uuid, "isSidechain": self.agent_id is not None, **fields, "type": kind,
               "uuid": str(uuid.uuid4()), "timestamp": time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
               "cwd": str(self.cwd), "sessionId": self.session_id, "version": "2.1.358", "gitBranch": self.branch}
        if self.agent_id:
            row["agentId"] = self.agent_id
        self.last_uuid = row["uuid"]
        return self.raw(json.dumps(row, separators=(",", ":"), ensure_ascii=False) + "\n")

    def user(self, content, **fields):
        """A user row that is not marked as typed: a tool result, or text that the host injected."""
        return self.row("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, block):
        return self.row("assistant", message={
            "id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": "claude-opus-5-6",
            "content": [block], "stop_reason": "tool_use" if block["type"] == "tool_use" else "end_turn",
            "usage": {"input_tokens": 1000, "output_tokens": 20}})

    def prompt(self, text):
        return self.user(text, promptSource="typed", origin={"kind": "human"})

    def queued_prompt(self, text):
        """A prompt typed while the agent was working."""
        return self.row("attachment", attachment={"type": "queued_command", "prompt": text,
                                                  "origin": {"kind": "human"}})

    def reply(self, text):
        self.last_reply = text
        return self.assistant({"type": "text", "text": text})

    def tool(self, name, arguments, output="", error=False, details=None):
        """A call and its result. With `output` None the result never came."""
        call = f"toolu_{uuid.uuid4().hex[:24]}"
        self.assistant({"type": "tool_use", "id": call, "name": name, "input": arguments})
        if output is None:
            return self
        result = {"type": "tool_result", "content": output, "is_error": error}
        return self.user([{**result, "tool_use_id": call} if error else {"tool_use_id": call, **result}],
                         toolUseResult=f"Error: {output}" if error else details or {})

    def read(self, name):
        return self.tool("Read", {"file_path": str(self.cwd / name)}, (self.cwd / name).read_text())

    def edit(self, name, content=None):
        """Records an edit and makes it: the file gets `content`, or by default one more line."""
        path = self.cwd / name
        old = path.read_text() if path.exists() else ""
        new = old + "edited\n" if content is None else content
        write(path, new)
        return self.tool("Edit", {"replace_all": False, "file_path": str(path), "old_string": old, "new_string": new},
                         f"The file {path} has been updated successfully.", details={"filePath": str(path)})

    def write(self, name, content):
        path = write(self.cwd / name, content)
        return self.tool("Write", {"file_path": str(path), "content": content},
                         f"File created successfully at: {path}", details={"type": "create", "filePath": str(path)})

    def bash(self, command, output="", exit_code=0):
        """Records a command without running it."""
        if exit_code:
            return self.tool("Bash", {"command": command}, f"Exit code {exit_code}\n{output}", error=True)
        return self.tool("Bash", {"command": command}, output, details={"stdout": output, "stderr": ""})

    def todos(self, *items):
        """Replaces the plan. An item is a pending step's text, or (text, status)."""
        pairs = [(item, "pending") if isinstance(item, str) else item for item in items]
        todos = [{"content": text, "status": status, "activeForm": text} for text, status in pairs]
        return self.tool("TodoWrite", {"todos": todos}, "Todos have been modified successfully.")

    def task_create(self, subject):
        """Tasks are numbered from 1."""
        self.tasks += 1
        return self.tool("TaskCreate", {"subject": subject, "description": subject},
                         f"Task #{self.tasks} created successfully: {subject}",
                         details={"task": {"id": str(self.tasks), "subject": subject}})

    def task_update(self, number, status):
        return self.tool("TaskUpdate", {"taskId": str(number), "status": status}, f"Updated task #{number} status",
                         details={"success": True, "taskId": str(number)})

    def compaction(self, summary="Work was under way.", trigger="manual"):
        self.row("system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=self.last_uuid,
                 compactMetadata={"trigger": trigger, "preTokens": 1020})
        return self.user(summary, isCompactSummary=True)
