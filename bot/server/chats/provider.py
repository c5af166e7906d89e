"""What the SDK's OAuth routes ask of us: to keep clients, codes and tokens. The database is used off the event loop."""

from asyncio import to_thread
from contextlib import suppress
from math import inf
from typing import Any

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    RegistrationError,
    TokenError,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from pydantic import AnyUrl, Field, ValidationError

from bot.server.chats.clients import Client, may_return_to
from bot.server.chats.github_tokens import Vault
from bot.server.settings import CONSENT_PATH, MCP_PATH
from bot.server.store.sign_ins import TOKEN_SECONDS, Kind, SignIn, SignIns

_MAX_REQUEST_CHARACTERS = 8000


class Request(AuthorizationParams):
    """What a client asked for, as it is stored."""

    version: int = 1
    client_id: str
    client_name: str


class Access(AccessToken):
    sign_in: SignIn = Field(repr=False)


class Refresh(RefreshToken):
    sign_in: SignIn = Field(repr=False)


class Provider(OAuthAuthorizationServerProvider[AuthorizationCode, Refresh, Access]):
    """The store gives out nothing that has expired, so the SDK is told of no expiry."""

    def __init__(self, store: SignIns, vault: Vault, public_url: str, hosts: frozenset[str]) -> None:
        self._store = store
        self._vault = vault
        self._public_url = public_url
        self._resource = public_url + MCP_PATH
        self._hosts = hosts

    async def register_client(self, client_info: OAuthClientInformationFull) -> None:
        """A client that lists several addresses is registered with those that are allowed."""
        client_info.redirect_uris = self._allowed(client_info)
        if not client_info.redirect_uris:
            raise RegistrationError(
                "invalid_redirect_uri",
                f"Handoff returns only to loopback, or over https to {', '.join(sorted(self._hosts))}. "
                "Its administrator can add a host to HANDOFF_REDIRECT_HOSTS.",
            )
        await to_thread(self._store.add_client, client_info.client_id, client_info.model_dump(mode="json"))

    async def get_client(self, client_id: str) -> Client | None:
        if not (registration := await to_thread(self._store.client, client_id)):
            return None
        client = Client.model_validate(registration)
        client.redirect_uris = self._allowed(client)  # The setting may have changed since.
        return client

    async def authorize(self, client: OAuthClientInformationFull, params: AuthorizationParams) -> str:
        if params.resource and not _same_address(params.resource, self._resource):
            raise AuthorizeError("invalid_target", f"This server signs people in only to {self._resource}")
        request = Request(client_id=client.client_id, client_name=client.client_name or "", **dict(params))
        if len(request.model_dump_json()) > _MAX_REQUEST_CHARACTERS:
            raise AuthorizeError("invalid_request", f"The parameters are over {_MAX_REQUEST_CHARACTERS} characters")
        request_id = await to_thread(self._store.add_request, request.model_dump(mode="json"))
        return f"{self._public_url}{CONSENT_PATH}?request={request_id}"

    async def load_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: str
    ) -> AuthorizationCode | None:
        if not (sign_in := await self._holding(authorization_code, "code")):
            return None
        return AuthorizationCode.model_validate(sign_in.request | {"code": authorization_code, "expires_at": inf})

    async def exchange_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        return await self._trade(authorization_code.code, "code", client, authorization_code.scopes)

    async def load_refresh_token(self, client: OAuthClientInformationFull, refresh_token: str) -> Refresh | None:
        sign_in = await self._holding(refresh_token, "refresh")
        return Refresh(token=refresh_token, **_described(sign_in)) if sign_in else None

    async def exchange_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: Refresh, scopes: list[str]
    ) -> OAuthToken:
        return await self._trade(refresh_token.token, "refresh", client, scopes)

    async def load_access_token(self, token: str) -> Access | None:
        sign_in = await self._holding(token, "access")
        return Access(token=token, **_described(sign_in)) if sign_in else None

    async def revoke_token(self, token: Access | Refresh) -> None:
        await to_thread(self._store.end, token.sign_in.id)

    def _allowed(self, client: OAuthClientInformationFull) -> list[AnyUrl]:
        return [uri for uri in client.redirect_uris or () if may_return_to(uri, self._hosts)]

    async def _holding(self, token: str, kind: Kind) -> SignIn | None:
        """A sign-in from before the address or the client secret changed counts for nothing."""
        sign_in = await to_thread(self._store.holding, token, kind)
        return sign_in if sign_in and sign_in.resource == self._resource and self._vault.open(sign_in) else None

    async def _trade(self, token: str, kind: Kind, client: OAuthClientInformationFull, scopes: list[str]) -> OAuthToken:
        if not (traded := await to_thread(self._store.trade, token, kind, client.client_id)):
            raise TokenError("invalid_grant", "It has already been used. Sign in again.")
        access, refresh = traded
        lifetime = TOKEN_SECONDS["access"]
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=lifetime, scope=" ".join(scopes))


def _described(sign_in: SignIn) -> dict[str, Any]:
    asked = {name: sign_in.request[name] for name in ("client_id", "scopes")}
    return {**asked, "resource": sign_in.resource, "subject": str(sign_in.person), "sign_in": sign_in}


def _same_address(given: str, ours: str) -> bool:
    with suppress(ValidationError):
        return str(AnyUrl(given.strip())).rstrip("/") == str(AnyUrl(ours))
    return False
