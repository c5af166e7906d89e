"""Signing a person in through the App: the authorize page, codes with PKCE, and tokens that expire and rotate."""

import base64
import hashlib
import json
import secrets
import time
from urllib.parse import parse_qsl, urlencode

from .clock import seconds
from .pages import onward, page
from .server import Response, json_response

CODE_SECONDS = 600
TOKEN_SECONDS = 8 * 3600
REFRESH_SECONDS = 184 * 86_400


class SignIns:
    def __init__(self, gh):
        self.gh = gh
        self.tokens_expire = True  # An App's owner can turn this off.
        self.issued = []  # every access and refresh token
        self.refreshes = 0  # how many were asked for
        self._codes = {}
        self._refresh_tokens = {}

    def handle(self, request):
        """None if the request is for something else."""
        target = f"{request.method} {request.path}"
        if target in ("GET /login/oauth/authorize", "POST /login/oauth/authorize"):
            return self._authorize(request)
        if target != "POST /login/oauth/access_token":
            return None
        time.sleep(self.gh.latency / 2)
        with self.gh.lock:
            if fault := next((each for each in self.gh.faults if each.catch("POST", [request.path], None)), None):
                return fault.response()
            is_json = "json" in request.headers.get("content-type", "")
            answer = self._grant(json.loads(request.body) if is_json else dict(parse_qsl(request.body.decode())))
        time.sleep(self.gh.latency / 2)
        if "application/json" in request.headers.get("accept", ""):
            return json_response(200, answer)  # also for an error
        return Response(200, urlencode(answer).encode(), {"content-type": "application/x-www-form-urlencoded"})

    def revoke(self, login):
        """The person takes the App's authorization back."""
        with self.gh.webhooks.change():
            self.gh.auth.end_app_user_tokens(login)
            self._refresh_tokens = {token: held for token, held in self._refresh_tokens.items() if held[0] != login}
            sender = self.gh.events.shapes.user(login)
            self.gh.webhooks.emit("github_app_authorization", {"action": "revoked", "sender": sender})

    def _authorize(self, request):
        """The form's `login` stands for whoever is signed in to GitHub in that browser."""
        asked = request.query
        if asked.get("client_id") != self.gh.client_id:
            return page(404, "Not Found")
        callback = asked.get("redirect_uri") or next(iter(self.gh.callback_urls), None)
        if callback not in self.gh.callback_urls:
            return page(200, "The redirect_uri is not associated with this application.")
        if "code_challenge" in asked and asked.get("code_challenge_method") != "S256":
            return page(400, "code_challenge_method must be S256")
        if request.method == "GET":
            form = (
                f'<form method="post" action="authorize?{urlencode(asked).replace("&", "&amp;")}">'
                '<input name="login" value="dev"><button>Authorize</button><button name="cancel">Cancel</button></form>'
            )
            return page(200, f"Authorize {self.gh.slug}", form)
        typed = dict(parse_qsl(request.body.decode(), keep_blank_values=True))
        if "cancel" in typed:
            return onward(callback, "", error="access_denied", state=asked.get("state"))
        code = secrets.token_hex(10)
        self._codes[code] = (typed["login"], callback, asked.get("code_challenge"), seconds() + CODE_SECONDS)
        return onward(callback, "", code=code, state=asked.get("state"))

    def _grant(self, given):
        if (given.get("client_id"), given.get("client_secret")) != (self.gh.client_id, self.gh.client_secret):
            return refusal("incorrect_client_credentials", "The client_id and/or client_secret passed are incorrect.")
        if given.get("grant_type") == "refresh_token":
            return self._refresh(given.get("refresh_token"))
        login, callback, challenge, expires = self._codes.pop(given.get("code"), (None, None, None, 0))
        if seconds() >= expires:
            return refusal("bad_verification_code", "The code passed is incorrect or expired.")
        if given.get("redirect_uri", callback) != callback:
            return refusal("redirect_uri_mismatch", "The redirect_uri MUST match the registered callback URL.")
        hashed = hashlib.sha256(given.get("code_verifier", "").encode()).digest()
        if challenge and challenge != base64.urlsafe_b64encode(hashed).decode().rstrip("="):
            return refusal("invalid_grant", "The code_verifier does not match the code_challenge.")
        return self._issue(login)

    def _refresh(self, refresh_token):
        """A refresh ends both old tokens."""
        self.refreshes += 1
        login, token, expires = self._refresh_tokens.pop(refresh_token, (None, None, 0))
        if seconds() >= expires:
            return refusal("bad_refresh_token", "The refresh token passed is incorrect or expired.")
        self.gh.auth.end(token)
        return self._issue(login)

    def _issue(self, login):
        token = self.gh.auth.app_user_token(login, TOKEN_SECONDS if self.tokens_expire else float("inf"))
        self.issued.append(token)
        answer = {"access_token": token, "token_type": "bearer", "scope": ""}
        if not self.tokens_expire:
            return answer
        self.issued.append(refresh_token := f"ghr_{secrets.token_hex(38)}")
        self._refresh_tokens[refresh_token] = (login, token, seconds() + REFRESH_SECONDS)
        lifetimes = {"expires_in": TOKEN_SECONDS, "refresh_token_expires_in": REFRESH_SECONDS}
        return answer | lifetimes | {"refresh_token": refresh_token}


def refusal(error, description):
    return {"error": error, "error_description": description}
