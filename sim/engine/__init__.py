"""The rules in play, on integers. This module is the wall: other packages import from it alone.

`legal`, `step` and `why_not` play the game. Every other function is a question about a read-only `Position`.
"""

from sim.engine.arrival import enterable, why_not_stop
from sim.engine.cargo import boarding_cells, cargo_of, places_free
from sim.engine.codes import Refused
from sim.engine.combat.attackers import attack_refusals, targets
from sim.engine.combat.battle import Battle, why_not_fight
from sim.engine.combat.duel import duel_of, win_chance
from sim.engine.combat.losses import Peril, least_losses, perils_of
from sim.engine.combat.odds import ATTACKER_WINS, DEFENDER_WINS
from sim.engine.combat.strengths import Engagement
from sim.engine.combat.table import BELOW, Fighter, Round, Toll, last_rolls, may_fight, opening_round, tolls
from sim.engine.facts import step_kind
from sim.engine.movement.allowance import cost_class, ticks_left
from sim.engine.movement.bookings import capacity_left
from sim.engine.movement.listing import Orders, why_not_move
from sim.engine.movement.offers import usable_moves
from sim.engine.movement.reach import Ints, Search, destinations, search
from sim.engine.movement.retreats import retreat_cells
from sim.engine.movement.routes import Route, Step, plan_move, route
from sim.engine.movement.special import Trip
from sim.engine.orders import Verb, order, parts_of
from sim.engine.overlays.control import hexes_where, holdings_of, neutral_set, of_others
from sim.engine.overlays.flags import flagged
from sim.engine.overlays.lines import line_words
from sim.engine.overlays.zones import enemy_zones
from sim.engine.play import legal, step, why_not
from sim.engine.procedures.attrition import attrition_orders, attrition_result, contact, roll_modifier
from sim.engine.procedures.battles import check_battle
from sim.engine.procedures.changes import counter_record
from sim.engine.procedures.decisions import pending_question
from sim.engine.procedures.declarations import declared_battles
from sim.engine.procedures.exploitation import breakthroughs, exploit_orders, may_break_through
from sim.engine.procedures.fronts import front_name, offensive_refusal, over_limit
from sim.engine.procedures.logistics import judged_level
from sim.engine.procedures.production import buildable, new_unit, output
from sim.engine.procedures.referee import Event
from sim.engine.procedures.reinforcement import due
from sim.engine.procedures.replacements import replacement_points
from sim.engine.procedures.setup import opening_state, review
from sim.engine.procedures.victory import objectives, scores
from sim.engine.state.aspects import RULES, TERRAIN
from sim.engine.state.columns import ASHORE, OFF_MAP
from sim.engine.state.lookup import cell_number, hex_name, unit_number
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task
from sim.engine.state.works import work_in_hand
from sim.engine.supply.cuts import SupplyCut
from sim.engine.supply.tracing import levels, sources, supplied_set
from sim.engine.supposing import after, suppose, unopposed
from sim.engine.wording.refusals import explain, explained

__all__ = [
    "ASHORE",
    "ATTACKER_WINS",
    "BELOW",
    "DEFENDER_WINS",
    "OFF_MAP",
    "RULES",
    "TERRAIN",
    "Battle",
    "Due",
    "Engagement",
    "Event",
    "Fighter",
    "Ints",
    "Orders",
    "Peril",
    "Position",
    "Refused",
    "Round",
    "Route",
    "Search",
    "Step",
    "SupplyCut",
    "Task",
    "Toll",
    "Trip",
    "Verb",
    "after",
    "attack_refusals",
    "attrition_orders",
    "attrition_result",
    "boarding_cells",
    "breakthroughs",
    "buildable",
    "capacity_left",
    "cargo_of",
    "cell_number",
    "check_battle",
    "contact",
    "cost_class",
    "counter_record",
    "declared_battles",
    "destinations",
    "due",
    "duel_of",
    "enemy_zones",
    "enterable",
    "explain",
    "explained",
    "exploit_orders",
    "flagged",
    "front_name",
    "hex_name",
    "hexes_where",
    "holdings_of",
    "judged_level",
    "last_rolls",
    "least_losses",
    "legal",
    "levels",
    "line_words",
    "may_break_through",
    "may_fight",
    "neutral_set",
    "new_unit",
    "objectives",
    "of_others",
    "offensive_refusal",
    "opening_round",
    "opening_state",
    "order",
    "output",
    "over_limit",
    "parts_of",
    "pending_question",
    "perils_of",
    "places_free",
    "plan_move",
    "replacement_points",
    "retreat_cells",
    "review",
    "roll_modifier",
    "route",
    "scores",
    "search",
    "sources",
    "step",
    "step_kind",
    "supplied_set",
    "suppose",
    "targets",
    "ticks_left",
    "tolls",
    "unit_number",
    "unopposed",
    "usable_moves",
    "why_not",
    "why_not_fight",
    "why_not_move",
    "why_not_stop",
    "win_chance",
    "work_in_hand",
]  # fmt: skip
