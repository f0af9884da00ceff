"""Twenty rules from role-playing games and wargames, each beside icepool's way to its figure."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from functools import cache

from icepool import Die, d
from mechanics import beside


def _run(start, step, times, *rolls):
    return Die([start]).map(step, *rolls, star=False, repeat=times)


def _gurps():
    hit = lambda skill: ((3 @ d(6) <= skill) & (3 @ d(6) > 9)).if_else(d(6), 0).simplify()
    blows = {shock: hit(13 - shock) for shock in range(5)}

    def step(state):
        ours, theirs, shock, turn = state
        if min(ours, theirs) <= 0:
            return state
        return blows[shock].map(lambda n: (max(0, theirs - n), ours, min(n, 4), 1 - turn))

    return _run((12, 12, 0, 0), step, 20).map(lambda s: s[0] == 0 and s[3] == 1, star=False).mean()


@dataclass
class Fencer:
    hp: int = 12
    shock: int = 0

    def attack(self, dice, foe):
        skill, self.shock = 13 - self.shock, 0
        if dice.roll("3d6") <= skill and dice.roll("3d6") > 9:
            injury = dice.roll("d6")
            foe.hp -= injury
            foe.shock = min(injury, 4)


@beside(_gurps)
def shock_duel(dice):
    """GURPS: first to strike wins within ten seconds, with shock penalties."""
    hero, rival = Fencer(), Fencer()
    for _ in range(10):
        hero.attack(dice, rival)
        if rival.hp <= 0:
            return True
        rival.attack(dice, hero)
        if hero.hp <= 0:
            break
    return False


EVENTS = {1: 3, 2: 2, 3: 2, 4: 2, 5: 2, 6: 2, 7: 2, 8: 1, 9: 1, 10: 1, 11: 0, 12: 0}


def _ring():
    march = (d(12) + 2 @ d(6) >= 14).if_else(3, 2).simplify()
    step = lambda s, go, tired: s if s[0] >= 40 else (s[0] + go, s[1] + tired)
    return _run((0, 0), step, 20, march, d(12).map(EVENTS)).marginals[1].mean()


@beside(_ring)
def long_road(dice):
    """The One Ring: Fatigue from a journey of forty hexes."""
    hexes = fatigue = 0
    while hexes < 40:
        hexes += 3 if dice.roll("d12 + 2d6") >= 14 else 2
        fatigue += EVENTS[dice.roll("d12")]
    return fatigue


def _pendragon():
    score = lambda skill: d(20).map(lambda n: n if n <= skill else 0)
    wound = (5 @ d(6) - 14).clip(0, None)
    bout = (score(16) - score(14)).sign().map({1: wound, -1: -wound}).simplify()
    step = lambda s, n: s if min(s) <= 7 else (s[0] + min(n, 0), s[1] - max(n, 0))
    return (_run((28, 28), step, 12, bout).marginals[1] <= 7).mean()


def opposed(dice, skill):
    roll = dice.roll("d20")
    return roll if roll <= skill else 0


@beside(_pendragon)
def knights(dice):
    """Pendragon: knock the Black Knight out in twelve rounds."""
    hp = {"ours": 28, "black": 28}
    rounds = 0
    while rounds < 12 and min(hp.values()) > 7:
        rounds += 1
        margin = opposed(dice, 16) - opposed(dice, 14)
        if margin:
            hp["black" if margin > 0 else "ours"] -= max(0, dice.roll("5d6") - 14)
    return hp["black"] <= 7


def _alien():
    @cache
    def test(stress):
        def read(base, faces):
            return bool(base or 6 in faces), 1 in faces

        faces = Die([1, 2, 2, 2, 2, 6]).pool(stress).expand()
        return faces.map(lambda f, b: read(b, f), 4 @ (d(6) == 6) > 0, star=False)

    def step(state):
        done, stress = state
        return test(stress).map(
            lambda win, one: (done + (win and not one), min(5, stress + (not win)))
        )

    return (_run((0, 1), step, 14).marginals[0] >= 7).mean()


@beside(_alien)
def reactor(dice):
    """Alien: seven repairs in fourteen tries. A facehugger spoils the try."""
    done, stress = 0, 1
    for _ in range(14):
        base = Counter(dice.pool("4d6"))
        nerves = Counter(dice.pool(f"{stress}d6"))
        if not base[6] + nerves[6]:
            stress = min(5, stress + 1)
        elif not nerves[1]:
            done += 1
    return done >= 7


def _borg():
    def step(state, dawn, forage):
        miseries, food = state
        if miseries == 7 or food < 0:
            return state
        return miseries + dawn, min(12, food + forage - 1)

    end = _run((0, 6), step, 60, d(12) == 1, (d(20) >= 12).if_else(d(4), 0))
    return end.map(lambda miseries, food: miseries < 7 and food >= 0).mean()


@beside(_borg)
def last_days(dice):
    """Mork Borg: a sixty-day pilgrimage before the seventh Misery."""

    def travel(days, miseries, food):
        if miseries == 7 or food < 0:
            return False
        if days == 0:
            return True
        miseries += dice.roll("d12") == 1
        if dice.roll("d20") >= 12:
            food += dice.roll("d4")
        return travel(days - 1, miseries, min(12, food - 1))

    return travel(60, 0, 6)


class Face(Enum):
    INFANTRY = 1
    ARMOUR = 2
    GRENADE = 3
    STAR = 4
    FLAG = 5


def _memoir():
    def volley(n):
        def one(s, face):
            return s[0] + (face <= 3), s[1] + (face == 6)

        return _run((0, 0), one, n, d(6))

    volleys = {n: volley(n) for n in (1, 2, 3)}

    def step(s):
        return volleys[4 - s[1]].map(lambda h, f: (s[0] + h, min(3, max(1, s[1] - 1) + f)))

    return (_run((0, 3), step, 18).marginals[0] // 4).mean()


@beside(_memoir)
def hedgerows(dice):
    """Memoir '44: medals in eighteen turns, closing in as flags push the enemy back."""
    kills, distance = 0, 3
    for _ in range(18):
        faces = Counter(dice.pick([Face.INFANTRY, *Face]) for _ in range(4 - distance))
        kills += faces[Face.INFANTRY] + faces[Face.GRENADE]
        distance = min(3, max(1, distance - 1) + faces[Face.FLAG])
    return kills // 4


def _agents():
    def step(state, run, hunt):
        lead, pool = state
        if not 0 < lead < 10:
            return state
        spend = min(pool, 2) if lead <= 5 else 0
        return lead + (run + spend >= 4) - hunt, pool - spend

    return (_run((5, 12), step, 30, d(6), d(6) >= 4).marginals[0] >= 10).mean()


@beside(_agents)
def thriller_chase(dice):
    """Night's Black Agents: open the Lead to 10, spending Driving when it is close."""
    lead, driving = 5, 12
    for turn in range(1, 31):
        spend = min(driving, 2) if lead <= 5 else 0
        driving -= spend
        lead += (dice.roll("d6") + spend >= 4) - (dice.roll("d6") >= 4)
        print(f"Round {turn}: the Lead is {lead}.")
        if lead in (0, 10):
            break
    return lead == 10


TERRAIN = {"grass": 6, "woods": 8, "swamp": 10}
ROUTE = ["grass"] * 4 + ["woods"] * 5 + ["swamp"] * 3 + ["woods"] * 4


def _ryuutama():
    hp = Die([16])
    for land in ROUTE:
        check = d(8) + d(6) + Die([0, 0, -1, -3]) >= TERRAIN[land]
        step = lambda h, ok, camp: min(16, (h if ok else h // 2) + camp)
        hp = hp.map(step, check, (2 @ d(6) >= 7).if_else(4, 2))
    return hp.mean()


@beside(_ryuutama)
def travellers(dice):
    """Ryuutama: hit points at the journey's end."""
    hp = 16
    for land in ROUTE:
        weather = dice.pick({0: 2, 1: 1, 3: 1}, "weather")
        if dice.roll("d8 + d6") < TERRAIN[land] + weather:
            hp //= 2
        hp = min(16, hp + (4 if dice.roll("2d6") >= 7 else 2))
    return hp


def _cairn():
    claws = {n: (d(6).highest(n) - 2).clip(0, None) for n in (1, 2, 3)}

    def step(state, blow):
        hp, left, front = state
        if hp <= 0 or not left:
            return state
        left, front = (left - 1, 7) if blow >= front else (left, front - blow)
        if not left:
            return hp, 0, 0
        return claws[min(left, 3)].map(lambda n: (max(0, hp - n), left, front))

    return (_run((20, 4, 7), step, 28, d(8)).marginals[1] == 0).mean()


@beside(_cairn)
def wolves(dice):
    """Cairn: four wolves. Up to three bite at once, and only the best die counts."""
    hp, pack = 20, [7, 7, 7, 7]
    while hp > 0:
        pack[0] -= dice.roll("d8")
        pack = [wolf for wolf in pack if wolf > 0]
        if not pack:
            return True
        hp -= max(0, max(dice.roll("d6") for _ in pack[:3]) - 2)
    return False


def _ogre():
    def step(state):
        distance, treads, tanks = state
        if distance <= 0 or treads <= 0:
            return state
        after = lambda hits, kill: (
            max(0, distance - (max(0, treads - 2 * hits) + 14) // 15),
            max(0, treads - 2 * hits),
            max(0, tanks - kill),
        )
        return (tanks @ (d(6) >= 5)).map(after, d(6) >= 4)

    return (_run((22, 45, 8), step, 14).marginals[0] == 0).mean()


CRT = {"1-1": "--DDXX", "2-1": "-DDXXX"}


@beside(_ogre)
def cybertank(dice):
    """Ogre: reach the command post in fourteen turns while tanks shoot at the treads."""
    distance, treads, tanks = 22, 45, 8
    for _ in range(14):
        treads -= 2 * dice.roll(f"{tanks}d6>=5")
        if treads <= 0:
            return False
        distance -= (treads + 14) // 15
        if distance <= 0:
            return True
        if tanks and CRT["2-1"][dice.roll("d6") - 1] == "X":
            tanks -= 1
    return False


def _hunt():
    def step(bag, found):
        if not found:
            return bag
        return Die({(*bag[:i], n - 1, *bag[i + 1 :]): n for i, n in enumerate(bag) if n})

    end = _run((2, 6, 5, 3), step, 12, 3 @ (d(6) >= 5) > 0)
    return end.map(lambda _, a, b, c: 25 - a - 2 * b - 3 * c >= 15).mean()


@beside(_hunt)
def the_hunt(dice):
    """War of the Ring: fifteen Hunt damage in twelve moves."""
    tiles = [0] * 2 + [1] * 6 + [2] * 5 + [3] * 3
    damage = 0
    for _ in range(12):
        if any(face >= 5 for face in dice.pool("3d6")):
            (tile,) = dice.draw(tiles, 1)
            damage += tile
    return damage >= 15


def _trolls():
    @cache
    def margin(rating):
        return 3 @ d(6) + 14 - (rating // 10 + 1) @ d(6) - rating // 2

    def step(state):
        con, rating = state
        if not (con and rating):
            return state
        return margin(rating).map(
            lambda n: (max(0, con + min(0, n + 3)), max(0, rating - max(0, n)))
        )

    return (_run((20, 29), step, 10).marginals[1] == 0).mean()


@beside(_trolls)
def monster_rating(dice):
    """Tunnels & Trolls: ten turns against a monster that weakens as it is hurt."""
    con, rating, turn = 20, 29, 0
    while con > 0 and rating > 0 and turn < 10:
        ours = dice.roll("3d6 + 14")
        theirs = dice.roll(f"{rating // 10 + 1}d6") + rating // 2
        if ours > theirs:
            rating -= ours - theirs
        else:
            con -= max(0, theirs - ours - 3)
        turn += 1
    return rating <= 0


def _bolt():
    hits = {n: n @ (d(6) >= 6) for n in range(11)}

    def fire(state, side):
        a, b = state
        if side:
            return hits[a].map(lambda n: (a, max(0, b - n)))
        return hits[b].map(lambda n: (max(0, a - n), b))

    turn = cache(lambda s: Die([fire(s, x).map(fire, not x, star=False) for x in (True, False)]))
    return _run((10, 9), turn, 6).map(lambda a, b: a > b).mean()


@beside(_bolt)
def order_dice(dice):
    """Bolt Action: two squads trade fire for six turns, in the order of the bag."""
    men = {"allied": 10, "axis": 9}
    for _ in range(6):
        bag = list(men)
        while bag:
            [side] = dice.draw(bag, 1)
            foe = "axis" if side == "allied" else "allied"
            men[foe] = max(0, men[foe] - dice.roll(f"{men[side]}d6>=6"))
    return men["allied"] > men["axis"]


def _nerve():
    wounds = 12 @ ((d(6) >= 4) & (d(6) >= 5)).simplify()

    def step(damage, new, nerve):
        if damage < 0 or (new and nerve > 2 and damage + new + nerve >= 23):
            return -1
        return max(0, damage + new - 1)

    return (_run(0, step, 7, wounds, 2 @ d(6)) < 0).mean()


@beside(_nerve)
def nerve_test(dice):
    """Kings of War: rout a horde with Iron Resolve in seven turns."""
    damage = 0
    for _ in range(7):
        hits = dice.roll("12d6>=4")
        wounds = dice.roll(f"{hits}d6>=5")
        damage += wounds
        if wounds:
            nerve = dice.roll("2d6")
            if nerve != 2 and nerve + damage >= 23:
                return True
        damage = max(0, damage - 1)
    return False


def _lancer():
    def step(state, hit):
        hp, structure = state
        if not structure:
            return state
        if hit < hp:
            return hp - hit, structure
        hp += 12 - hit
        check = (5 - structure) @ (d(6) == 1)
        return check.map(lambda ones: (0, 0) if ones > 1 or structure == 1 else (hp, structure - 1))

    shot = (d(20) + d(6) >= 12).if_else(2 @ d(6) - 1, 0).simplify()
    return (_run((12, 4), step, 10, shot).marginals[1] > 0).mean()


@dataclass
class Mech:
    hp: int = 12
    structure: int = 4

    def take(self, dice, damage):
        self.hp -= damage
        if self.hp <= 0:
            self.hp += 12
            self.structure -= 1
            if dice.pool(f"{4 - self.structure}d6").count(1) > 1:
                self.structure = 0


@beside(_lancer)
def structure_checks(dice):
    """Lancer: still standing after ten shots."""
    mech = Mech()
    for _ in range(10):
        if dice.roll("d20 + d6") >= 12:
            mech.take(dice, dice.roll("2d6") - 1)
        if not mech.structure:
            return False
    return True


def _rokugan():
    rolls = [d(10).explode(depth=13).highest(n, 3) for n in (5, 6)]
    plain, void = (roll >= 25 for roll in rolls)

    def step(state):
        wins, points = state
        return (void if points else plain).map(lambda ok: (wins + ok, max(0, points - (not ok))))

    return (_run((0, 2), step, 9).marginals[0] >= 6).mean()


@beside(_rokugan)
def winter_court(dice):
    """Legend of the Five Rings: win six of nine debates. Two losses cost a patron's die."""
    wins, favour = 0, 2
    for _ in range(9):
        if dice.roll(f"{6 if favour else 5}d10!!kh3") >= 25:
            wins += 1
        elif favour:
            favour -= 1
    return wins >= 6


SWORD = [4, 6, 6, 6, 6, 8]
CLAWS = [2, 2, 3, 3, 4, 8]


def _troika():
    bout = (2 @ d(6) + 1 - 2 @ d(6)).sign().map({1: Die(SWORD), -1: -Die(CLAWS)}).simplify()
    step = lambda s, n: s if min(s) <= 0 else (max(0, s[0] + min(n, 0)), max(0, s[1] - max(n, 0)))
    return (_run((24, 50), step, 18, bout).marginals[1] == 0).mean()


@beside(_troika)
def damage_tables(dice):
    """Troika: eighteen exchanges with a manticore."""

    def fight(ours, theirs, left):
        if ours <= 0 or theirs <= 0 or not left:
            return theirs <= 0
        margin = dice.roll("2d6 + 9") - dice.roll("2d6 + 8")
        if margin > 0:
            theirs -= SWORD[dice.roll("d6") - 1]
        elif margin < 0:
            ours -= CLAWS[dice.roll("d6") - 1]
        return fight(ours, theirs, left - 1)

    return fight(24, 50, 18)


def clash(ours, theirs):
    if ours >= 2 * theirs:
        return "won"
    return "lost" if theirs >= 2 * ours else "locked"


def _dba():
    def step(line):
        def lane(i):
            if line[i] != "locked":
                return Die([line[i]])
            near = line[max(0, i - 1) : i + 2]
            return (d(6) + 3 - near.count("lost")).map(clash, d(6) + 3 - near.count("won"))

        out = Die([()])
        for i in range(5):
            out = out.map(lambda done, new: (*done, new), lane(i), star=False)
        return out.simplify()

    return (
        _run(("locked",) * 5, cache(step), 5).map(lambda s: s.count("won") >= 2, star=False).mean()
    )


@beside(_dba)
def battle_line(dice):
    """De Bellis Antiquitatis: break two of five elements, with overlaps."""
    line = ["locked"] * 5
    for _ in range(5):
        before = line.copy()
        for i, state in enumerate(before):
            if state == "locked":
                near = before[max(0, i - 1) : i + 2]
                ours = dice.roll("d6") + 3 - near.count("lost")
                line[i] = clash(ours, dice.roll("d6") + 3 - near.count("won"))
    return line.count("won") >= 2


def _wheel():
    pools = {n: n @ (d(6) >= 4) for n in range(2, 7)}

    def step(state):
        work, pool = state
        return pools[pool].map(
            lambda n: (work + n, min(6, pool + 1) if n > 2 else max(2, pool - (n < 2)))
        )

    return (_run((0, 4), step, 25).marginals[0] >= 50).mean()


@beside(_wheel)
def linked_tests(dice):
    """The Burning Wheel: fifty successes in twenty-five linked tests at Ob 2."""
    work, pool = 0, 4
    for _ in range(25):
        successes = len([face for face in dice.pool(f"{pool}d6") if face >= 4])
        work += successes
        if successes > 2:
            pool = min(6, pool + 1)
        elif successes < 2:
            pool = max(2, pool - 1)
    return work >= 50


def _bane():
    swing = (d(20) <= 14).if_else(2 @ d(8), 0).simplify()

    def ours(s, n):
        return s if not (s[0] and s[1]) else (s[0], max(0, s[1] - n), s[2])

    def theirs(s, n, dodged):
        hp, troll, will = s
        if not (hp and troll):
            return s
        if n >= 5 and will:
            return max(0, hp - (0 if dodged else n)), troll, will - 1
        return max(0, hp - n), troll, will

    state = Die([(18, 45, 3)])
    for _ in range(8):
        state = state.map(ours, swing, star=False)
        state = state.map(theirs, Die([0, 2, 3, 5, 6, 9]), d(20) <= 12, star=False)
    return (state.marginals[1] == 0).mean()


@beside(_bane)
def monster_attacks(dice):
    """Dragonbane: eight rounds with a giant, with the Willpower to dodge three big blows."""
    attacks = {"roar": 0, "kick": 2, "shove": 3, "sweep": 5, "boulder": 6, "stomp": 9}
    hero, giant = {"hp": 18, "will": 9}, 45
    for _ in range(8):
        if dice.roll("d20") <= 14:
            giant -= dice.roll("2d8")
        if giant <= 0:
            return True
        damage = attacks[dice.pick(list(attacks))]
        if damage >= 5 and hero["will"] >= 3:
            hero["will"] -= 3
            if dice.roll("d20") <= 12:
                continue
        hero["hp"] -= damage
        if hero["hp"] <= 0:
            break
    return False
