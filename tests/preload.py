"""What the parent of forked commands does once, so that none of them has to."""

import gc
import importlib
import pkgutil
from functools import partial

gc.disable()
for package in ("checkout", "cli", "folder.commands", "server"):
    folder = importlib.import_module(f"bot.{package}").__path__
    for module in pkgutil.walk_packages(folder, f"bot.{package}."):
        if ".migrations" not in module.name:
            importlib.import_module(module.name)
for name in ("alembic.command", "alembic.config", "filelock", "psycopg", "tests.forked"):
    importlib.import_module(name)

# The server checks its key at the start. PyJWT would check it again for each signature, which takes 50 ms.
signing = importlib.import_module("jwt.algorithms")
signing.load_pem_private_key = partial(signing.load_pem_private_key, unsafe_skip_rsa_key_validation=True)


gc.freeze()  # Collecting would copy every page that a child shares with this process.
gc.set_threshold(100_000)
gc.enable()
