"""The tracing page's requests."""

from collections.abc import Callable
from functools import cache
from itertools import count
from typing import TypeVar

from pydantic import BaseModel, ConfigDict
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sim.core.errors import InputError
from sim.tracing.editor.edits import Edit
from sim.tracing.editor.session import Overtaken, Session
from sim.web.pictures import Json
from sim.web.routing import guarded_app, json_response, read_post
from sim.web.tracing_state import setting, state

LARGEST_BODY = 2 * 2**20


class _Post(BaseModel):
    """Every post names the revision that its page shows, so a stale tab changes nothing."""

    model_config = ConfigDict(extra="forbid")
    revision: str


class _Change(_Post):
    edit: Edit


Post = TypeVar("Post", bound=_Post)


def build_app(session: Session) -> Starlette:
    serials = count()

    def current(**more: object) -> Json:
        """Answers may cross, so the page keeps the one with the highest serial."""
        return {**state(session), "serial": next(serials), **more}

    def answered(respond: Callable[[], Json]) -> Response:
        try:
            return json_response(respond())
        except InputError as error:
            return json_response({"error": str(error)}, 400)
        except Overtaken as error:
            return json_response({"error": str(error)}, 409)

    def get(name: str, respond: Callable[[], Json]) -> Route:
        return Route(f"/api/{name}", lambda request: answered(respond))

    def post(name: str, model: type[Post], respond: Callable[[Post], Json]) -> Route:
        async def endpoint(request: Request) -> Response:
            body = await read_post(request, model, LARGEST_BODY)
            return await run_in_threadpool(answered, lambda: respond(body))

        return Route(f"/api/{name}", endpoint, methods=["POST"])

    def change(name: str, model: type[Post], carry_out: Callable[[Post], Json | None]) -> Route:
        def respond(body: Post) -> Json:
            with session.lock:
                session.check_current(body.revision)
                return current(**carry_out(body) or {})

        return post(name, model, respond)

    def look() -> Json:
        with session.lock:
            return current()

    def suggest(body: _Post) -> Json:
        session.suggest()
        return look()

    def save_scenario(body: _Post) -> Json:
        file, remarks = session.save_scenario()
        return {"scenario": {"file": str(file), "remarks": remarks}}

    routes = [
        get("setting", cache(lambda: setting(session))),
        get("state", look),
        post("suggest", _Post, suggest),
        change("edit", _Change, lambda body: session.edit(body.edit)),
        change("undo", _Post, lambda body: session.undo()),
        change("redo", _Post, lambda body: session.undo(forward=True)),
        change("scenario", _Post, save_scenario),
    ]
    return guarded_app("trace", routes)
