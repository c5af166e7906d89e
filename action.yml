name: Handoff
description: Checks the handoff header of each pull request against live state, with no server.

inputs:
  token:
    description: The token that reads the repository, and writes the status and the comments.
    default: ${{ github.token }}

outputs:
  verdict:
    description: The pull request's verdict, such as OK or BLOCKED_STALE_STATE.
    value: ${{ steps.handoff.outputs.verdict }}

# Everything goes into one temporary folder, and `python -I` keeps the job's own modules out.
runs:
  using: composite
  steps:
    - name: Install
      shell: bash
      run: |
        fail() { echo "::error title=Handoff::$1"; exit 1; }
        [ "$RUNNER_OS" != Windows ] || fail "Handoff does not run on Windows. Use runs-on: ubuntu-slim."
        folder=$RUNNER_TEMP/handoff-action
        rm -rf "$folder"
        mkdir "$folder"
        cd "$folder"

        for python in python3 python3.{14,13,12,11} "$RUNNER_TOOL_CACHE"/Python/3.*/*/bin/python3 ""; do
          "$python" -I -c 'import pip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
        done
        [ -n "$python" ] || fail "Handoff needs Python 3.11 or later, with pip. Use runs-on: ubuntu-slim, or run actions/setup-python first."

        # Fetching uv and letting it install takes half as long as pip alone. It is given the index that pip uses.
        export PIP_REQUIRE_VIRTUALENV=0 PIP_USER=0 PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1
        "$python" -I -m pip install --quiet --no-cache-dir --no-compile --only-binary :all: --target uv uv==0.13.8
        index=${PIP_INDEX_URL:-$("$python" -I -m pip config list | sed -n "s/^[a-z]*\.index-url='\(.*\)'$/\1/p" | tail -n 1)}
        [ -z "$index" ] || export UV_DEFAULT_INDEX=$index
        export UV_NO_CONFIG=1 UV_NO_CACHE=1 UV_SYSTEM_CERTS=1

        "$python" -I -m venv --without-pip venv
        grep '# action' "$GITHUB_ACTION_PATH/requirements.txt" > requirements.txt
        uv/bin/uv pip install --quiet --python venv/bin/python --no-deps --only-binary :all: -r requirements.txt

    - name: Run
      id: handoff
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        start='import sys; sys.path.insert(0, sys.argv[1]); from bot.cli.main import main; main(["action"], "handoff")'
        "$RUNNER_TEMP/handoff-action/venv/bin/python" -I -B -c "$start" "$GITHUB_ACTION_PATH"
