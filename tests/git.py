"""Runs git for the tests."""

import subprocess


def git(folder, *arguments, stdin=b""):
    """The output, without its final newline. A failure fails the test."""
    command = ["git", "-C", folder, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode(errors="surrogateescape").removesuffix("\n")
