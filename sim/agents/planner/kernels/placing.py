"""What a unit adds to a plan by standing in a hex and joining a battle, and moving it there."""

from sim.agents.planner.kernels.compiling import part, real, whole
from sim.agents.planner.kernels.layout import MOST_ATTACKERS, NONE, OURS, Draft, Records
from sim.agents.planner.kernels.odds import column_of, forecast

_MOST_RESERVES = 2  # that are of use to one breakthrough
REPULSE = 0.1  # of the attackers' worth: the price of their being thrown back
_HALF_A_BLOCK = 0.4  # a zone that only slows the enemy, against one that stops it


@part
def _left_empty(cell: Records, is_ours: bool) -> float:
    return real((cell.prize + cell.gift) * (1.0 - cell.raid) * is_ours - cell.gift)


@part
def stack_values(
    rules: Records, outcomes: Records, cell: Records, count: int, held: float, worth: float, steps: float
) -> tuple[float, float]:
    """What a cell is worth after the enemy's reply, if its stack can retreat to a friend and if not."""
    if not count:
        empty = _left_empty(cell, cell.control == OURS or cell.passed > 0)
        return empty, empty
    safe = cornered = real(cell.prize)
    if cell.threat > 0:
        danger, share = (rules.invasion, rules.beachhead) if cell.by_sea else (rules.danger, rules.garrison)
        defender, at_stake = (
            (held * cell.cover, worth, min(steps / count, worth)),
            (cell.prize + cell.gift * (cell.by_sea and cell.chief)) * min(share, 1.0),
        )
        for case in range(2):
            attack = real(cell.likely if case else cell.threat)
            theirs, ours, _, retreats, destroyed, _, _ = forecast(
                rules, outcomes, (attack, attack, min(attack, rules.typical)), defender, 0, 0, 0
            )
            gain = danger * (ours - rules.nerve * theirs) + (retreats + destroyed) * at_stake
            safe -= max(gain, 0.0) / 2
            cornered -= max(gain + danger * retreats * cell.trap * worth, 0.0) / 2
    return safe, cornered


@part
def zone_block(rules: Records) -> float:
    return 1.0 if rules.zones_stop else _HALF_A_BLOCK * (rules.zone_enter + rules.zone_leave > 0)


@part
def _pass_through(draft: Draft, option: Records, sign: int) -> float:
    """Add a march to the prizes on its way, or take it off; with a sign of 0, return what it would add."""
    gain, slot = 0.0, option.prior
    while draft.options[slot].prior != NONE:
        cell, slot = draft.cells[draft.options[slot].cell], draft.options[slot].prior
        cell.passed += sign * cell.wanted
        if cell.wanted and not cell.count:
            gain += _left_empty(cell, cell.wanted > 0) - cell.safe
            cell.safe = cell.cornered = _left_empty(cell, cell.passed > 0)
    return gain


@part
def place_gain(draft: Draft, unit: Records, option: Records) -> float:
    """For a unit that has been lifted."""
    rules, cells = draft.rules[0], draft.cells
    cell, gain = cells[option.cell], real(option.fixed)
    if option.afloat:
        return gain
    if option.passes:
        gain += _pass_through(draft, option, 0)
    hardship = rules.starving if cell.starved and unit.goal == NONE else cell.hardship
    if cell.starved:
        hardship = max(hardship, unit.doom)
    gain -= unit.worth * (hardship * unit.needs_supply + (cell.room < unit.size))
    if not (cell.open_threat > 0 or cell.prize > 0 or cell.lane > 0):
        return real(gain)
    safe, cornered = stack_values(
        rules,
        draft.outcomes,
        cell,
        cell.count + 1,
        cell.held + unit.defense,
        cell.worth + unit.worth,
        cell.steps + unit.step,
    )
    gain += safe - cell.safe if cell.refuges else cornered - cell.cornered
    is_new, block = cell.count == 0, zone_block(rules)
    if is_new:
        gain += cell.lane * (1.0 - block * (cell.zoned > 0))
        gain += rules.manning * (rules.mans_cover and cell.front and cell.cover > 1)
        gain += rules.line * rules.typical * min(cell.beside, 2)
    shelters = (
        whole(cell.room > unit.size) - whole(cell.count > 0 and cell.room > 0) if rules.retreat_cancels else 0
    )
    for direction in range(rules.directions):
        near = cells[option.cell + rules.offsets[direction]]
        if not near.count:
            if option.zone >> direction & 1 and not near.zoned:
                gain += block * near.lane
        elif cell.exits >> direction & 1:
            if is_new and near.beside < 2 and near.open_threat > 0:
                gain += rules.line * rules.typical
            if shelters and near.refuges == (shelters < 0):
                gain += shelters * (near.safe - near.cornered)
    return real(gain)


@part
def _mark(rules: Records, cells: Records, unit: Records, option: Records, sign: int) -> None:
    """As much of putting a unit down, or lifting it, as battles depend on."""
    if not option.afloat:
        cells[option.cell].count += sign
        cells[option.cell].reserves += sign * (unit.exploits and unit.strike == NONE)
        for direction in range(rules.directions):
            cells[option.cell + rules.offsets[direction]].zoned += sign * (option.zone >> direction & 1)


@part
def _enlist(battle: Records, strike: int, sign: int) -> None:
    if sign > 0:
        battle.members[battle.count] = strike
    else:
        for slot in range(battle.count):
            if battle.members[slot] == strike:
                battle.members[slot] = battle.members[battle.count - 1]
    battle.count += sign


@part
def settle(draft: Draft, unit: Records, sign: int) -> None:
    """Put a unit down as its `option` and `strike` say, or with a sign of -1 lift it."""
    rules, cells, option = draft.rules[0], draft.cells, draft.options[unit.option]
    cell = cells[option.cell]
    was_held, was_refuge = cell.count > 0, cell.count > 0 and cell.room > 0
    _mark(rules, cells, unit, option, sign)
    if unit.strike != NONE:
        strike = draft.strikes[unit.strike]
        _enlist(draft.battles[strike.battle], unit.strike, sign)
        if not strike.ranged:
            cell.strikers += sign
            cell.target = strike.battle if sign > 0 else cell.target
    if option.pool != NONE:
        rules.capacity[option.pool] -= sign * option.load
    cell.room -= sign * unit.size
    if option.afloat:
        return
    if option.passes:
        _pass_through(draft, option, sign)
    cell.relays += sign * unit.relay
    cell.held = cell.held + sign * unit.defense if cell.count else 0
    cell.worth = cell.worth + sign * unit.worth if cell.count else 0
    cell.steps = cell.steps + sign * unit.step if cell.count else 0
    cell.safe, cell.cornered = stack_values(
        rules, draft.outcomes, cell, cell.count, cell.held, real(cell.worth), real(cell.steps)
    )
    stacks = whole(cell.count > 0) - whole(was_held)
    refuges = (whole(cell.count > 0 and cell.room > 0) - whole(was_refuge)) * rules.retreat_cancels
    for direction in range(rules.directions if stacks or refuges else 0):
        if cell.exits >> direction & 1:
            near = cells[option.cell + rules.offsets[direction]]
            near.beside += stacks
            near.refuges += refuges


@part
def fits(draft: Draft, unit: Records, option: Records) -> bool:
    """For a unit that has been lifted. One may always stay where it began."""
    if option.pool != NONE and draft.rules[0].capacity[option.pool] < option.load:
        return False
    return bool(draft.cells[option.cell].room >= unit.size or not unit.size)


@part
def open_exits(rules: Records, cells: Records, battle: Records) -> int:
    """A bit for each direction in which the enemy could retreat."""
    exits = 0
    for direction in range(rules.directions if rules.retreats else 0):
        if battle.exits >> direction & 1:
            near = cells[battle.cell + rules.offsets[direction]]
            closed = (
                rules.zones_close_retreat
                and near.zoned
                and not (rules.retreat_cancels and near.battle != NONE)
            )
            exits |= whole(not (near.count or closed)) << direction
    return exits


@part
def _shore_defense(draft: Draft, battle: Records) -> float:
    """What the units that land meet, where a rule asks for a share of them."""
    least, most, landed, leading = 1e9, 0.0, 0.0, 0.0
    for slot in range(battle.count):
        strike = draft.strikes[battle.members[slot]]
        option = draft.options[strike.option]
        if option.afloat:
            strength = draft.units[option.unit].attack
            leading = leading * (strike.defense >= least) + strength * (strike.defense <= least)
            least, most, landed = min(least, strike.defense), max(most, strike.defense), landed + strength
    return real(least if leading >= draft.rules[0].lander_share * landed else most)


@part
def _price_of_a_repulse(rules: Records, cell: Records, unit: Records) -> float:
    """What an attacker would lose for want of a way back, and its share of a prize that it would leave."""
    toll = unit.step if rules.zones_only_toll else unit.worth
    is_trapped = cell.hemmed and not cell.refuges
    return real(toll * is_trapped + rules.garrison * rules.replies * cell.prize / max(cell.count, 1))


@part
def battle_value(draft: Draft, battle: Records) -> float:
    """Its mean gain. It also sets the battle's `taken` and `destroyed`."""
    rules, cells = draft.rules[0], draft.cells
    battle.taken = battle.destroyed = 0
    if not battle.count:
        return -rules.soak * battle.worth if rules.compulsory and cells[battle.cell].zoned else 0.0
    attack = worth = afloat = spent = errands = routed = 0.0
    defense, step, shift, die, reserves, led = 1e9, 1e9, -99, -99, 0, False
    for slot in range(battle.count):
        strike = draft.strikes[battle.members[slot]]
        option = draft.options[strike.option]
        unit = draft.units[option.unit]
        attack, spent = attack + strike.attack, spent + unit.worth
        defense, shift, die = min(defense, strike.defense), max(shift, strike.shift), max(die, strike.die)
        if not strike.ranged:
            errands += unit.errand
            routed += 0.0 if option.afloat else _price_of_a_repulse(rules, cells[option.cell], unit)
            worth, step, afloat = (
                worth + unit.worth,
                min(step, unit.step),
                afloat + unit.worth * option.afloat,
            )
        led = led or (rules.exploitation and unit.exploits and not unit.unsupplied)
        if rules.exploitation:
            ready = whole(cells[option.cell].reserves)
            for direction in range(rules.directions):
                ready += cells[option.cell + rules.offsets[direction]].reserves
            reserves = max(reserves, min(ready, _MOST_RESERVES))
    if afloat and rules.lander_share:
        defense = _shore_defense(draft, battle)
    price = rules.effort * spent
    if not (rules.fights_below or column_of(rules, attack, defense)):
        return real(-price - rules.caution * afloat)
    defender = (defense, real(battle.worth), real(battle.step))
    ours, theirs, repulsed, retreats, destroyed, mutual, mauled = forecast(
        rules, draft.outcomes, (attack, worth, min(step, worth)), defender, shift, die, battle.hits
    )
    if retreats and not open_exits(rules, cells, battle):
        toll = min(battle.step * battle.units, battle.worth) if rules.zones_only_toll else battle.worth
        theirs = min(theirs + retreats * toll, battle.worth)
        finished = retreats if toll >= battle.worth else min(mauled, retreats) * (battle.units == 1)
        destroyed, retreats = destroyed + finished, retreats - finished
    taken = min(destroyed + retreats, 1.0) - mutual
    if rules.promise == 1:
        battle.taken, battle.destroyed = taken, destroyed
    ours *= 1 + errands / (worth + 1e-9)
    ours += (1 - taken) * afloat * max(0.0, 1 - ours / (worth + 1e-9))
    ours += repulsed * (routed + REPULSE * worth)
    cell = cells[battle.cell]
    prize = rules.capture * (cell.prize - cell.quarry) + rules.ground * rules.typical * rules.future
    prize += battle.relief
    theirs *= 1 + rules.capture * cell.quarry / battle.worth
    gain = (
        theirs + taken * prize * (worth > 0) + led * destroyed * reserves * rules.breakthrough * rules.typical
    )
    return real(rules.promise * (gain - rules.caution * ours) - price)


@part
def revalue(draft: Draft, near: int, keep: bool) -> float:
    """The change in the battles with these bits since their values were kept."""
    change = 0.0
    for number in range(len(draft.battles) if near else 0):
        battle = draft.battles[number]
        if near >> (number & 63) & 1 and (battle.count or battle.value or draft.rules[0].compulsory):
            value = battle_value(draft, battle)
            change += value - battle.value
            if keep:
                battle.value = value
    return change


@part
def near_of(draft: Draft, unit: Records) -> int:
    """The bits of the battles that a unit's plan bears on."""
    near = whole(draft.cells[draft.options[unit.option].cell].near)
    return near if unit.strike == NONE else near | 1 << (draft.strikes[unit.strike].battle & 63)


@part
def battle_gain(draft: Draft, unit: Records, active: int) -> float:
    """What a lifted unit's `option` and `strike` would add to the `active` battles."""
    near = near_of(draft, unit) & active
    if not near:
        return 0.0
    rules, option = draft.rules[0], draft.options[unit.option]
    change = 0.0
    for sign in (1, -1):
        _mark(rules, draft.cells, unit, option, sign)
        if unit.strike != NONE:
            _enlist(draft.battles[draft.strikes[unit.strike].battle], unit.strike, sign)
        if sign > 0:
            change = revalue(draft, near, False)
    return change


@part
def replan(draft: Draft, unit: Records, option: int, strike: int) -> float:
    """Give a unit another option and strike, and return what that gains."""
    near = near_of(draft, unit)
    settle(draft, unit, -1)
    gain = place_gain(draft, unit, draft.options[option]) - place_gain(
        draft, unit, draft.options[unit.option]
    )
    unit.option, unit.strike = option, strike
    settle(draft, unit, 1)
    return gain + revalue(draft, near | near_of(draft, unit), True)


@part
def may_take(draft: Draft, unit: Records, option: Records) -> bool:
    """`fits`, for a unit that is down."""
    now = draft.options[unit.option]
    if (
        option.pool != NONE
        and draft.rules[0].capacity[option.pool] + now.load * (now.pool == option.pool) < option.load
    ):
        return False
    return bool(option.cell == now.cell or not unit.size or draft.cells[option.cell].room >= unit.size)


@part
def has_place(draft: Draft, strike: Records) -> bool:
    """Whether its battle can take one more, and its stack is not bound to attack elsewhere."""
    cell = draft.cells[draft.options[strike.option].cell]
    if draft.rules[0].whole_stacks and cell.strikers and cell.target != strike.battle and not strike.ranged:
        return False
    return bool(draft.battles[strike.battle].count < MOST_ATTACKERS)
