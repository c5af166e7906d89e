"""The scripted model: a server that holds each request until a scenario says what to answer."""

import json
import re
import uuid
from http.server import BaseHTTPRequestHandler

MARK = re.compile(r"PUPPET-[0-9a-f]{8}")
PUPPETS = {}  # by the mark in their prompt


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from strings(item)
    elif isinstance(value, dict):
        for key in ("content", "text", "output", "encrypted_content"):
            yield from strings(value.get(key))


class Model(BaseHTTPRequestHandler):
    """Just enough of the Anthropic Messages API and the OpenAI Responses API."""

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        if not path.endswith(("/messages", "/responses")):
            self.send_error(404)
            return
        prompts = [
            item
            for item in body.get("messages") or body["input"]
            if item.get("role") == "user" or item.get("type") == "agent_message"
        ]
        marks = MARK.findall("\n".join(strings(prompts)))
        name, given = None, "Done."
        if marks:
            puppet = PUPPETS[marks[-1]]
            puppet.requests.put(body)
            name, given = puppet.answers.get()
        events = self.anthropic(body, name, given) if "messages" in body else self.openai(name, given)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for kind, data in events:
            self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n".encode())

    def anthropic(self, body, name, given):
        key, usage = uuid.uuid4().hex, {"input_tokens": 10, "output_tokens": 1}
        message = {"id": f"msg_{key}", "type": "message", "role": "assistant", "model": body["model"]}
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": given}
        if name:
            block = {"type": "tool_use", "id": f"toolu_{key}", "name": name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
        yield "message_start", {"message": {**message, "content": [], "usage": usage}}
        yield "content_block_start", {"index": 0, "content_block": block}
        yield "content_block_delta", {"index": 0, "delta": delta}
        yield "content_block_stop", {"index": 0}
        yield "message_delta", {"delta": {"stop_reason": "tool_use" if name else "end_turn"}, "usage": usage}
        yield "message_stop", {}

    def openai(self, name, given):
        key = uuid.uuid4().hex
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": given}]}
        if name:
            space, _, short = name.rpartition(".")
            item = {"call_id": f"call_{key}", "name": short, **({"namespace": space} if space else {})}
            if isinstance(given, str):
                item |= {"type": "custom_tool_call", "input": given}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(given)}
        usage = {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
        yield "response.created", {"response": {"id": f"resp_{key}"}}
        yield "response.output_item.done", {"item": item}
        yield "response.completed", {"response": {"id": f"resp_{key}", "usage": usage}}
