"""The REST routes. Importing a module registers its handlers."""

from ..routing import ROUTES
from . import apps, checks, code, git_data, pulls

ROUTE_PERMISSIONS = {(route.method, route.template): route.permission for route in ROUTES}

__all__ = ["ROUTES", "ROUTE_PERMISSIONS", "apps", "checks", "code", "git_data", "pulls"]
