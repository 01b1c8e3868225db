"""Run the real Claude Code client against a scripted model. No account, key or network is used.

The client runs in a network namespace of its own that has nothing but loopback. A launcher there opens
the mock's listening socket and hands it back to the test, so the test itself keeps its network.

A turn is a `tool(...)`, a text reply, or a function that returns either. When they run out the model says "done".
"""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support.world import CHECKOUT

NODE_MODULES = CHECKOUT / ".dev" / "node_modules"
_PATH = "/usr/local/bin:/usr/bin:/bin"
_LAUNCHER = """
import fcntl, os, socket, struct, sys
assert [name for _, name in socket.if_nameindex()] == ["lo"], "not a loopback-only namespace"
with socket.socket() as any_socket:  # SIOCSIFFLAGS, IFF_UP
    fcntl.ioctl(any_socket, 0x8914, struct.pack("16sH22x", b"lo", 1))
with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket(fileno=int(sys.argv[1])) as test:
    socket.send_fds(test, [b"."], [listener.fileno()])
    os.environ["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{listener.getsockname()[1]}"
os.execv(sys.argv[2], sys.argv[2:])
"""


def tool(name, /, **arguments):
    return {"name": name, "input": {k: str(v) if isinstance(v, Path) else v for k, v in arguments.items()}}


def bash(command):
    return tool("Bash", command=command)


def find_binary():
    return next(NODE_MODULES.glob("@anthropic-ai/claude-code-linux-*/claude"), None)


def _unshare():
    return ["unshare", "-n" if os.geteuid() == 0 else "-rn"]


def why_unavailable():
    if not find_binary():
        return "the Linux client is not in .dev/: it needs npm and tests/run.py --slow"
    probe = subprocess.run(["sh", "-c", '"$@"', "sh", *_unshare(), "true"], capture_output=True)
    return "network namespaces are not available" if probe.returncode else ""


def why_no_sandbox():
    """The client looks for these on its own PATH, and without them runs every command unsandboxed."""
    missing = [program for program in ("bwrap", "socat") if not shutil.which(program, path=_PATH)]
    if missing:
        return f"the client's sandbox needs {' and '.join(missing)}: .ci/run installs bubblewrap and socat"
    return why_unavailable()


def text_of(content):
    if isinstance(content, list):
        return "\n".join(map(text_of, content))
    if isinstance(content, dict):
        return text_of(content.get("text", content.get("content")))
    return content or ""


def _stream(reply, model):
    if isinstance(reply, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex[:24]}", "name": reply["name"], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}, "tool_use"
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex[:24]}", "type": "message", "role": "assistant", "model": model}
    events = [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()


@contextlib.contextmanager
def _mock_model(listener, turns):
    requests, failures, script = [], [], iter(turns)

    def answer(body):
        try:
            turn = next(script, "done") if body.get("tools") else "ok"
            return turn(body) if callable(turn) else turn
        except Exception as error:  # raised again in the test, and not retried by the client
            failures.append(error)
            return "failed"

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.path.partition("?")[0] != "/v1/messages":
                return self.send_error(404)
            requests.append(body := json.loads(raw))
            reply = _stream(answer(body), body["model"])
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            with contextlib.suppress(OSError):  # some tests kill the client
                self.wfile.write(reply)
            return None

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = listener
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield requests
        finally:
            server.shutdown()
    if failures:
        raise failures[0]


@dataclass
class Session:
    events: list  # the client's stream-json output
    requests: list  # request bodies, as the model would get them

    def seen(self, index=0):
        return text_of([self.requests[index].get("system"), self.requests[index]["messages"]])

    @property
    def id(self):
        return self.events[-1]["session_id"]

    @property
    def memory_dir(self):
        start = next(event for event in self.events if event.get("subtype") == "init")
        folder = (start.get("memory_paths") or {}).get("auto")
        return Path(folder) if folder else None

    @property
    def hook_output(self):
        return "".join(e.get("output", "") for e in self.events if e.get("subtype") == "hook_response")

    @property
    def shown(self):
        """The lines that hooks show to the person."""
        outputs = [event.get("output") for event in self.events if event.get("subtype") == "hook_response"]
        replies = [json.loads(output) for output in outputs if output]
        return [reply["systemMessage"] for reply in replies if "systemMessage" in reply]

    def hooks_started(self, event):
        """Such as "PostToolUse:Read", once for each process."""
        started = [one["hook_name"] for one in self.events if one.get("subtype") == "hook_started"]
        return [name for name in started if name.partition(":")[0] == event]

    @property
    def notes(self):
        """What hooks added after the tool calls of the last request, in order."""
        texts = [text_of(message) for message in self.requests[-1]["messages"]]
        return [note for text in texts for note in re.split(r"PostToolUse\w*:\w+ hook additional context: ", text)[1:]]

    @property
    def results(self):
        """(is_error, text) for each tool call, in order."""
        found = {}
        for block in (b for request in self.requests for message in request["messages"] for b in message["content"]):
            if isinstance(block, dict) and block["type"] == "tool_result":
                found.setdefault(block["tool_use_id"], (bool(block.get("is_error")), text_of(block)))
        return list(found.values())

    @property
    def errors(self):
        return [text for failed, text in self.results if failed]


def environment(world):
    """The client's whole environment: nothing is inherited."""
    (world.root / "tmp").mkdir(exist_ok=True)
    return {
        "PATH": _PATH,
        "LANG": "C.UTF-8",
        "HOME": str(world.home),
        "TMPDIR": str(world.root / "tmp"),
        "CLAUDE_CONFIG_DIR": str(world.config),
        "ANTHROPIC_API_KEY": "dummy-key-for-the-local-mock",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def run_isolated(command, turns, cwd, env, inputs=()):
    """Run a command beside the mock model, in the namespace. Return its output and the model's requests."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        launch = [*_unshare(), sys.executable, "-I", "-c", _LAUNCHER, str(theirs.fileno()), *map(str, command)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = subprocess.Popen(launch, cwd=cwd, env=env, pass_fds=[theirs.fileno()], encoding="utf-8", **pipes)
        theirs.close()
        descriptors = socket.recv_fds(ours, 1, 1)[1]
    assert descriptors, process.communicate()[0]
    watchdog = threading.Timer(180, process.kill)
    watchdog.start()
    try:
        with process, _mock_model(socket.socket(fileno=descriptors[0]), turns) as requests:
            return "".join(_converse(process, inputs)), requests
    finally:
        watchdog.cancel()


def _converse(process, inputs):
    """Wait for each turn to end. A prompt sent sooner would be folded into the running turn."""
    for text in inputs:
        print(text, file=process.stdin, flush=True)
        for line in process.stdout:
            yield line
            if '"type":"result"' in line:
                break
    process.stdin.close()
    yield process.stdout.read()
    process.wait()


def run_command(world, *arguments, env=None):
    """One of the client's own commands, such as `plugin install`, in the same isolation as a session."""
    output, _ = run_isolated([find_binary(), *arguments], [], world.project, {**environment(world), **(env or {})})
    return output


def run_session(world, turns=(), prompt="go", args=(), cwd=None, env=None, wrapper=()):
    """A list of prompts is sent one after another to the same client. `wrapper` is a command that starts it."""
    command = [
        *wrapper,
        find_binary(),
        "-p",
        "--output-format",
        "stream-json",
        "--verbose",
        "--include-hook-events",
        *args,
    ]
    command += ["--input-format", "stream-json"]
    texts = [prompt] if isinstance(prompt, str) else prompt
    messages = [json.dumps({"type": "user", "message": {"role": "user", "content": text}}) for text in texts]
    variables = {key: value for key, value in {**environment(world), **(env or {})}.items() if value is not None}
    output, requests = run_isolated(command, turns, cwd or world.project, variables, messages)
    events = [json.loads(line) for line in output.split("\n") if line.startswith("{")]
    assert events, output
    return Session(events, requests)
