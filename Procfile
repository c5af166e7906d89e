web: HOST=${HOST:-0.0.0.0} handoff serve
