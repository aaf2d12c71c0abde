"""What the pages' servers share: their files, their guard, and posts of JSON."""

import json
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from sim.web.bundling import STATIC
from sim.web.guard import Guard
from sim.web.pictures import Json

_MEDIA = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_Endpoint = Callable[[Request], Awaitable[Response]]
Post = TypeVar("Post", bound=BaseModel)


def guarded_app(page: str, routes: Sequence[Route]) -> Starlette:
    """`page` names a folder of static files."""
    files = [
        Route(f"/{folder}/{path.name}", _file(f"{folder}/{path.name}"))
        for folder in ("shared", page)
        for path in (STATIC / folder).glob("*")
        if path.suffix in (".js", ".css")
    ]
    return Starlette(
        routes=[Route("/", _file(f"{page}/{page}.html")), *files, *routes],
        middleware=[Middleware(Guard)],
        exception_handlers={HTTPException: _failure},
    )


async def read_post(request: Request, model: type[Post], largest: int) -> Post:
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "a post should be application/json")
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > largest:
                raise HTTPException(413, f"a post should be at most {largest} bytes")
        return model.model_validate_json(body)
    except ClientDisconnect:
        raise HTTPException(400, "the post was cut short") from None
    except ValidationError as error:
        fault = error.errors()[0]
        raise HTTPException(400, ": ".join([*map(str, fault["loc"]), fault["msg"]])[:300]) from None


def json_response(content: Json, status: int = 200) -> Response:
    return Response(json.dumps(content, separators=(",", ":")), status, media_type="application/json")


def _failure(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return json_response({"error": error.detail}, error.status_code)


def _file(name: str) -> _Endpoint:
    path = STATIC / name

    async def endpoint(request: Request) -> Response:
        return Response(path.read_bytes(), media_type=_MEDIA[path.suffix])

    return endpoint
