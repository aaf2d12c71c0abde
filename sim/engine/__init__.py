"""The rules in play, on integers. This module is the wall: other packages import from it alone.

`legal`, `step` and `why_not` play the game. Every other function is a question about a read-only `Position`.
"""

from sim.engine.arrival import enterable, why_not_stop
from sim.engine.cargo import boarding_cells, cargo_of, places_free
from sim.engine.codes import Refused
from sim.engine.combat.attackers import (
    assault_target,
    attack_refusals,
    may_pass,
    near_the_enemy,
    targets,
    why_not_join,
)
from sim.engine.combat.battle import Battle, is_open_to_attack, why_not_fight
from sim.engine.combat.duel import duel_of, win_chance
from sim.engine.combat.engagement import is_engaged
from sim.engine.combat.line_of_sight import cells_within, is_in_sight
from sim.engine.combat.losses import Peril, is_culled, least_losses, perils_of
from sim.engine.combat.odds import ATTACKER_WINS, DEFENDER_WINS, odds
from sim.engine.combat.strengths import Engagement
from sim.engine.combat.table import (
    BELOW,
    Fighter,
    Round,
    Toll,
    battle_choices,
    chosen,
    last_rolls,
    opening_round,
    tables_for,
    tolls,
)
from sim.engine.facts import facts_of, passing, step_kind, unit_facts
from sim.engine.fog.sight import sight_of
from sim.engine.movement.allowance import cost_class, full_allowance, movers, ticks_left
from sim.engine.movement.bookings import capacity_left
from sim.engine.movement.lazy_orders import Orders
from sim.engine.movement.listing import able_to_move, why_not_move
from sim.engine.movement.offers import Offers, offers_to
from sim.engine.movement.reach import NO_MARCHES, Ints, Search, destinations, search, where_they_may_stop
from sim.engine.movement.retreats import retreat_cells
from sim.engine.movement.routes import Route, Step, plan_move, route
from sim.engine.movement.services import usable_moves
from sim.engine.movement.sifting import ride_ends
from sim.engine.movement.special import Trip
from sim.engine.orders import Parts, Verb, order, parts_of
from sim.engine.overlays.control import hexes_where, holding_cells, holdings_of, neutral_set, of_others
from sim.engine.overlays.flags import flagged
from sim.engine.overlays.lines import line_words
from sim.engine.overlays.zones import enemy_zones
from sim.engine.play import legal, step, why_not
from sim.engine.probes import area_of, count_of
from sim.engine.procedures.attrition import attrition_orders, attrition_result, contact, roll_modifier
from sim.engine.procedures.battles import battle_orders, check_battle
from sim.engine.procedures.changes import counter_record
from sim.engine.procedures.decisions import pending_question
from sim.engine.procedures.declarations import declared_battles, has_rolled, is_declaring
from sim.engine.procedures.effects import dice_modifier, sides_affected, units_affected
from sim.engine.procedures.exits import exit_cells, open_exits
from sim.engine.procedures.exploitation import breakthroughs, exploit_orders, may_break_through
from sim.engine.procedures.fronts import front_name, offensive_refusal, over_limit
from sim.engine.procedures.obligations import duties
from sim.engine.procedures.production import buildable, new_unit, output
from sim.engine.procedures.referee import Event
from sim.engine.procedures.reinforcement import due, placement_orders
from sim.engine.procedures.replacements import replacement_orders, replacement_points
from sim.engine.procedures.setup import opening_state, review
from sim.engine.procedures.victory import objectives, scores
from sim.engine.state.aspects import ANYTHING, BASES, PHASE, RULES, TERRAIN
from sim.engine.state.columns import ASHORE, NONE, OFF_MAP, RELEASED
from sim.engine.state.lookup import cell_number, hex_name, unit_number
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task
from sim.engine.state.works import work_in_hand
from sim.engine.supply.cuts import SupplyCut, supply_cut
from sim.engine.supply.network import network
from sim.engine.supply.tracing import levels, sources, supplied_set
from sim.engine.supposing import after, at_moment, at_turn_end, emptied, suppose, unopposed, without
from sim.engine.wording.refusals import explain, explained

__all__ = [
    "ANYTHING", "ASHORE", "ATTACKER_WINS", "BASES", "BELOW", "DEFENDER_WINS", "NONE", "NO_MARCHES", "OFF_MAP",
    "PHASE", "RELEASED", "RULES", "TERRAIN", "Battle", "Due", "Engagement", "Event", "Fighter", "Ints",
    "Offers", "Orders", "Parts", "Peril", "Position", "Refused", "Round", "Route", "Search", "Step",
    "SupplyCut", "Task", "Toll", "Trip", "Verb", "able_to_move", "after", "area_of", "assault_target",
    "at_moment", "at_turn_end", "attack_refusals", "attrition_orders", "attrition_result", "battle_choices",
    "battle_orders", "boarding_cells", "breakthroughs", "buildable", "capacity_left", "cargo_of",
    "cell_number", "cells_within", "check_battle", "chosen", "contact", "cost_class", "count_of",
    "counter_record", "declared_battles", "destinations", "dice_modifier", "due", "duel_of", "duties",
    "emptied", "enemy_zones", "enterable", "exit_cells", "explain", "explained", "exploit_orders", "facts_of",
    "flagged", "front_name", "full_allowance", "has_rolled", "hex_name", "hexes_where", "holding_cells",
    "holdings_of", "is_culled", "is_declaring", "is_engaged", "is_in_sight", "is_open_to_attack",
    "last_rolls", "least_losses", "legal", "levels", "line_words", "may_break_through", "may_pass", "movers",
    "near_the_enemy", "network", "neutral_set", "new_unit", "objectives", "odds", "of_others",
    "offensive_refusal", "offers_to", "open_exits", "opening_round", "opening_state", "order", "output",
    "over_limit", "parts_of", "passing", "pending_question", "perils_of", "placement_orders", "places_free",
    "plan_move", "replacement_orders", "replacement_points", "retreat_cells", "review", "ride_ends",
    "roll_modifier", "route", "scores", "search", "sides_affected", "sight_of", "sources", "step",
    "step_kind", "supplied_set", "supply_cut", "suppose", "tables_for", "targets", "ticks_left", "tolls",
    "unit_facts", "unit_number", "units_affected", "unopposed", "usable_moves", "where_they_may_stop",
    "why_not", "why_not_fight", "why_not_join", "why_not_move", "why_not_stop", "win_chance", "without",
    "work_in_hand",
]  # fmt: skip
