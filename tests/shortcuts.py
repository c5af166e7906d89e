"""Spares libraries the work that they would repeat in every test. Their results stay the same."""

import copy
from functools import cache, lru_cache

import yaml
from werkzeug.routing import Rule


def take_shortcuts():
    _compile_routes_when_used()
    _read_each_yaml_text_once()


def _compile_routes_when_used():
    """Werkzeug compiles two functions for each route of a new app, which only `url_for` and redirects call."""
    compile_now = Rule._compile_builder

    def compile_later(rule, append_unknown=True):
        compiled = cache(lambda: compile_now(rule, append_unknown))
        return lambda *arguments, **values: compiled()(*arguments, **values)

    Rule._compile_builder = compile_later


def _read_each_yaml_text_once():
    """Each step of a cycle reads the same settings again. A text with a mistake is never remembered."""
    remembered = lru_cache(yaml.safe_load)
    yaml.safe_load = lambda text: copy.deepcopy(remembered(text))
    yaml.compose = lru_cache(yaml.compose)
