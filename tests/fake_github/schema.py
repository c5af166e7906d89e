"""Holds recorded calls to GitHub's OpenAPI description, so that the code cannot lean on a mistake in the fake."""

import functools
import json
from pathlib import Path

from jsonschema import Draft4Validator


def check_calls(calls, spec_path):
    """What is wrong with these calls, each problem once. `spec_path` is @octokit/openapi's api.github.com.json."""
    spec = load(Path(spec_path))
    problems = (f"{c.method} {c.route or c.path}: {problem}" for c in calls for problem in check_call(c, spec))
    return list(dict.fromkeys(problems))


@functools.cache
def load(path):
    return json.loads(path.read_bytes(), object_hook=allow_null)


def allow_null(node):
    """Turns OpenAPI 3.0's `nullable` into JSON Schema."""
    if node.get("nullable") is True:
        return {"anyOf": [{"type": "null"}, node | {"nullable": False}]}
    return node


def follow(node, spec):
    if "$ref" in node:
        return functools.reduce(dict.__getitem__, node["$ref"].split("/")[1:], spec)
    return node


def check_call(call, spec):
    operation = spec["paths"].get(call.route, {}).get(call.method.lower())
    if not operation:
        yield "no such operation"
        return
    parameters = [follow(parameter, spec) for parameter in operation.get("parameters", [])]
    known = {parameter["name"] for parameter in parameters if parameter["in"] == "query"}
    for name in sorted(call.query.keys() - known):
        yield f"unknown query parameter {name}"
    expected = follow(operation.get("requestBody", {}), spec)
    if not expected:
        if call.body:
            yield "takes no body"
    elif call.body is not None or expected.get("required"):
        schema = expected["content"]["application/json"]["schema"]
        for error in Draft4Validator(schema | {"components": spec["components"]}).iter_errors(call.body):
            yield f"body at {error.json_path}: {error.message}"
