"""The playing page's requests. One is answered at a time, off the event loop."""

import threading
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sim.core.errors import IllegalAction, InputError
from sim.formats.log import log_lines
from sim.game.actions import Action, Attack
from sim.web import advice, options, snapshot
from sim.web.attacks import about_plan, proposal
from sim.web.briefing import briefing
from sim.web.closed import refusal_record
from sim.web.perils import perils
from sim.web.pictures import Json
from sim.web.routing import guarded_app, json_response, read_post
from sim.web.table import NotNow, Table

LARGEST_BODY = 64 * 1024
_Names = Annotated[list[str], Field(max_length=200)]


class _Post(BaseModel):
    """Every post names the revision that its page shows, so a stale tab or a repeated click does nothing."""

    model_config = ConfigDict(extra="forbid", strict=True)
    revision: str


class _Act(_Post):
    action: dict[str, Any]


class _Unit(_Post):
    unit: str


class _Way(_Unit):
    hex: str
    by: str | None = None
    via: _Names = Field(default_factory=list)


class _Attack(_Post):
    units: _Names
    hex: str | Annotated[_Names, Field(min_length=1)]
    column: str | None = None
    table: str | None = None
    defenders: _Names = Field(default_factory=list)

    def action(self) -> Attack:
        return Attack(self.units, self.hex, self.column, self.table, self.defenders)


class _Aim(_Post):
    hex: str
    unit: str | None = None


class _Search(_Post):
    search: str = Field(max_length=200)


Post = TypeVar("Post", bound=_Post)


def build_app(table: Table) -> Starlette:
    desk = _Desk(table)
    routes = [
        desk.get("setting", lambda: json_response(snapshot.setting(table))),
        desk.get("revision", lambda: json_response({"revision": table.revision})),
        desk.get("state", lambda: json_response(snapshot.snapshot(table))),
        desk.get("log", lambda: _log(table)),
        desk.order("act", _Act, lambda post: table.act(Action.from_json(post.action))),
        desk.order("undo", _Post, lambda post: table.undo()),
        desk.order("sit-down", _Post, lambda post: table.sit_down()),
        desk.order("continue", _Post, lambda post: table.let_agents_play()),
        desk.question("sheet", _Post, lambda post: snapshot.sheet(table)),
        desk.question("briefing", _Post, lambda post: briefing(table.seen())),
        desk.question("unit", _Unit, lambda post: _about_unit(table, post.unit)),
        desk.question("route", _Way, lambda post: _about_route(table, post)),
        desk.question("odds", _Attack, lambda post: _about_odds(table, post.action())),
        desk.question("plan", _Attack, lambda post: _about_plan(table, post.action())),
        desk.question("aim", _Aim, lambda post: _about_plan(table, _proposal(table, post))),
        desk.question("perils", _Act, lambda post: _perils(table, Action.from_json(post.action))),
        desk.question("actions", _Search, lambda post: _legal_actions(table, post.search)),
    ]
    return guarded_app("play", routes)


class _Desk:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._lock = threading.Lock()

    def get(self, name: str, respond: Callable[[], Response]) -> Route:
        async def endpoint(request: Request) -> Response:
            return await run_in_threadpool(self._alone, respond)

        return Route(f"/api/{name}", endpoint)

    def order(self, name: str, model: type[Post], carry_out: Callable[[Post], None]) -> Route:
        def respond(post: Post) -> Json:
            carry_out(post)
            return snapshot.snapshot(self._table)

        return self._post(name, model, respond)

    def question(self, name: str, model: type[Post], answer: Callable[[Post], Json]) -> Route:
        """That the rules forbid a thing is an answer like any other."""

        def respond(post: Post) -> Json:
            try:
                return answer(post)
            except IllegalAction as refusal:
                return refusal_record(refusal)

        return self._post(name, model, respond)

    def _post(self, name: str, model: type[Post], respond: Callable[[Post], Json]) -> Route:
        def if_current(post: Post) -> Response:
            if post.revision != self._table.revision:
                raise NotNow("the game has moved on")
            return json_response(respond(post))

        async def endpoint(request: Request) -> Response:
            post = await read_post(request, model, LARGEST_BODY)
            return await run_in_threadpool(self._alone, lambda: if_current(post))

        return Route(f"/api/{name}", endpoint, methods=["POST"])

    def _alone(self, respond: Callable[[], Response]) -> Response:
        with self._lock:
            try:
                return respond()
            except IllegalAction as refusal:
                return json_response({"error": str(refusal)}, 422)
            except InputError as error:
                return json_response({"error": str(error)}, 400)
            except NotNow as error:
                return json_response({"error": str(error)}, 409)


def _log(table: Table) -> Response:
    if table.fogged:
        raise HTTPException(
            403, "under fog the log would show everything, so it waits until the game is over"
        )
    headers = {"content-disposition": 'attachment; filename="hexsim-game.jsonl"'}
    return Response(
        "".join(log_lines(table.game, table.players)), headers=headers, media_type="application/jsonl"
    )


def _is_knowable(table: Table, unit: str) -> bool:
    units = table.seen().units
    return not table.fogged or unit not in units or units[unit].side == table.viewer


def _about_unit(table: Table, unit: str) -> Json:
    return advice.about_unit(table.seen(), unit, _is_knowable(table, unit), acting=not table.agent_is_due)


def _about_route(table: Table, way: _Way) -> Json:
    if not _is_knowable(table, way.unit):
        raise IllegalAction("what an enemy unit can do is not known")
    return advice.about_route(table.seen(), way.unit, way.hex, way.by, way.via)


def _proposal(table: Table, aim: _Aim) -> Attack:
    if table.agent_is_due:
        raise NotNow("it is not your move")
    return proposal(table.seen(), aim.hex, aim.unit)


def _about_plan(table: Table, attack: Attack) -> Json:
    return about_plan(table.seen(), attack, acting=not table.agent_is_due)


def _about_odds(table: Table, attack: Attack) -> Json:
    plan = _about_plan(table, attack)
    answer: Json = plan["refusal"] or plan["odds"]
    return answer


def _perils(table: Table, action: Action) -> Json:
    if table.agent_is_due:
        raise NotNow("it is not your move")
    return {"warnings": perils(table.seen(), action)}


def _legal_actions(table: Table, search: str) -> Json:
    if table.agent_is_due:
        raise NotNow("it is not your move")
    return options.matching(table.seen(), search)
