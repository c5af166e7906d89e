"""The routes: the webhook receiver, the health checks and the metrics."""

import hmac
import json
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs

import sqlalchemy as sa
import structlog
from flask import Flask, Response, request
from flask.typing import ResponseReturnValue

from bot.server import metrics
from bot.server.jobs.events import MalformedError, nudge_for, revoking_person
from bot.server.queue.nudges import Reason
from bot.server.runtime import Runtime
from bot.server.settings import WEBHOOK_PATH
from bot.server.store.sign_ins import SignIns
from bot.server.web.chats import chat_routes
from bot.server.web.receiver import MAX_BODY_BYTES
from bot.server.web.setup import setup_page

log = structlog.get_logger()


def create_app(runtime: Runtime, setup_token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.register_blueprint(setup_page(runtime, setup_token))
    app.register_blueprint(chat_routes(runtime))

    @app.post(WEBHOOK_PATH)
    def webhook() -> ResponseReturnValue:
        if (request.content_length or 0) > MAX_BODY_BYTES:  # The receiver also gives a chunked body its length.
            return {"error": "The body is over 25 MiB."}, 413
        body = request.get_data()
        if not (credentials := runtime.credentials):
            return {"error": "Handoff is not set up yet. Open the link that it printed at start."}, 503
        event, delivery = request.headers.get("X-GitHub-Event", ""), request.headers.get("X-GitHub-Delivery", "")
        if not _is_signed(body, credentials.webhook_secret):
            log.warning("bad signature", delivery=delivery[:64])
            return {"error": "The signature is missing or wrong. WEBHOOK_SECRET must be the App's secret."}, 401
        try:
            if not event or not 0 < len(delivery) <= 200:
                raise MalformedError("X-GitHub-Event or X-GitHub-Delivery is missing")
            if event == "github_app_authorization":
                SignIns(runtime.engine).end_all_of(revoking_person(_payload(body)))
                return {"result": "signed out"}, 200
            if not (nudge := nudge_for(event, _payload(body), credentials.app_id)):
                return {"result": "ignored"}, 200
            stored = runtime.accept(replace(nudge, delivery=delivery))
        except MalformedError as error:
            return {"error": f"Malformed delivery: {error}."}, 400
        except (sa.exc.SQLAlchemyError, TimeoutError) as error:
            log.error("event not stored", delivery=delivery, error=type(error).__name__)
            return {"error": "The database is unavailable, so the event may not have been stored."}, 503
        if not stored and nudge.reason is Reason.TOUCHED:
            return {"result": "ignored"}, 200
        return {"result": "queued" if stored else "duplicate"}, 202

    @app.get("/healthz")
    def healthz() -> ResponseReturnValue:
        return {"status": "ok"}

    @app.get("/readyz")
    def readyz() -> ResponseReturnValue:
        if not runtime.credentials:
            return {"status": "not set up"}, 503
        return {"status": "ok"} if runtime.health.is_good() else ({"status": "database unavailable"}, 503)

    @app.get("/metrics")
    def prometheus() -> ResponseReturnValue:
        text = metrics.exposition(runtime.engine, runtime.health, runtime.settings.handoff_worker_timeout_seconds)
        return text, {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}

    @app.after_request
    def count(response: Response) -> Response:
        if request.endpoint == "webhook":
            metrics.WEBHOOKS.labels(response.status_code).inc()
        return response

    return app


def _is_signed(body: bytes, secret: str) -> bool:
    expected = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    return hmac.compare_digest(expected.encode(), request.headers.get("X-Hub-Signature-256", "").encode())


def _payload(body: bytes) -> Any:
    try:
        if request.mimetype == "application/x-www-form-urlencoded" and not body.lstrip().startswith(b"{"):
            return json.loads(parse_qs(body.decode())["payload"][0])
        return json.loads(body)
    except (ValueError, KeyError, RecursionError):
        raise MalformedError("the body is neither JSON nor a form with JSON in `payload`") from None
