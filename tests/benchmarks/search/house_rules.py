"""Targets for a capable model: functions that must match an old system whose rules are lost.

No model can know the rules, and each failing case shows one or two of several dozen. They come in
three pairs (rewriting, sorting, parsing). The first of each pair is for tuning.
"""

from datetime import date, timedelta
from fractions import Fraction

from tests.benchmarks.search.targets import Problem

CASES = 400
LOST = "It must agree with our old system, whose rules are known only from the cases."


def table(text):
    """From `key=value` entries with commas between them."""
    return dict(entry.strip().split("=") for entry in text.split(","))


def some(chance, entries):
    """The earlier ones are commoner, as in real data."""
    entries = list(entries)
    return chance.choices(entries, [1 / (rank + 6) for rank in range(len(entries))])[0]


STREETS = table("""Street=ST, Avenue=AV, Road=RD, Lane=LA, Drive=DRV, Court=CRT, Close=CL,
    Boulevard=BVD, Place=PLC, Terrace=TCE, Crescent=CRS, Square=SQ, Gardens=GDNS, Grove=GR,
    Parkway=PWY, Highway=HWY, Circle=CIRC, Parade=PDE, Mews=MWS, Walk=WK, Heights=HTS, Alley=ALY,
    Esplanade=ESP, Quay=QY, Wharf=WHF, Green=GRN, Passage=PSG, Ridge=RDG, Meadow=MDW,
    Junction=JCN, Crossing=XING, Causeway=CSWY, Promenade=PROM, Arcade=ARC, Valley=VLY""")
PLACES = table("""Elm=ELM, Mill=MILL, Saint Mary=S MARY, Mount Hope=MT HOPE, First=1ST,
    Upper Lake=UP LAKE, King's=KINGS, Fort Lee=FT LEE, Second=2D, Lower Farm=LWR FARM,
    Doctor Hale=HALE, Great Oak=GT OAK, Third=3D, Little Brook=LTL BROOK, Old Kiln=O KILN,
    Church=CH, Station=STN, General Orr=GEN ORR, Market=MKT, University=UNI""")
ROOMS = table("Apartment=#, Suite=STE, Floor=F/, Unit=U, Room=RM, Building=BLD, Lot=L, Pier=P/")


def address(chance):
    number, place, street = chance.randint(1, 400), some(chance, PLACES), some(chance, STREETS)
    text, label = f"{number} {place} {street}", f"{number} {PLACES[place]} {STREETS[street]}"
    if chance.random() < 0.25:
        room, door = some(chance, ROOMS), chance.randint(1, 30)
        return f"{text}, {room} {door}", f"{ROOMS[room]}{door} {label}"
    return text, label


FOODS = table("""milk=MLK, bread=BRD, cheese=CHS, yoghurt=YOG, chicken=CHKN, tomatoes=TOMS,
    potatoes=POTS, butter=BTR, coffee=COFF, chocolate=CHOC, sausages=SAUS, biscuits=BISC, rice=RICE,
    strawberries=STRAWB, mushrooms=MUSH, spaghetti=SPAG, salmon=SLMN, lemonade=LMNDE, onions=ONS,
    broccoli=BROC, mayonnaise=MAYO, cucumber=CUKE, almonds=ALM, spinach=SPIN, lentils=LNTL,
    marmalade=MARM, vinegar=VIN, pineapple=PAPPLE, sardines=SARD, oatmeal=OATS, honey=HNY,
    cauliflower=CAULI, hazelnuts=HZL, mustard=MSTD, cinnamon=CINN""")
KINDS = table("""fresh=, organic=ORG, frozen=FZ, large=LGE, small=SML, sliced=SLC, smoked=SMK,
    reduced fat=LITE, family=FAM, finest=*, value=VAL, gluten free=GF, unsalted=NS, imported=IMP,
    local=LOC, tinned=TIN, dried=DRY, roasted=RST, fair trade=FT, spicy=HOT""")
SIZES = table("grams=G, ounces=Z, pack=PK, pieces=PC, litres=LT, portions=PTN, bags=BG, jars=J")


def product(chance):
    kind, food = some(chance, KINDS), some(chance, FOODS)
    text, line = f"{kind} {food}".capitalize(), f"{FOODS[food]} {KINDS[kind]}".strip()
    if chance.random() < 0.25:
        size, number = some(chance, SIZES), chance.randint(2, 40)
        return f"{text}, {number} {size}", f"{line} {number}{SIZES[size]}"
    return text, line


PAYEES = table("""NORTHGATE=travel, BRIGHTWELL=office, KESTREL=software, OAKHAM=rent, PIMLOW=meals,
    VANTRY=travel, HOLLIS=legal, QUILLON=office, DRAYCOTT=freight, SEDGE=meals, LUMEN=power,
    TARROW=software, FENWICK=legal, ORRERY=adverts, BASALT=repairs, CORVID=software, MARLIN=freight,
    ASHBY=rent, JUNIPER=meals, WEXCOMBE=repairs, TALLIS=adverts, IRONDALE=power, NETTLE=office,
    GARRICK=travel, SOLENT=freight, YARROW=meals, PENROSE=legal, ULLSTON=repairs, ZEPHYR=software,
    CALDER=power, REDFERN=adverts, ELMSTEAD=rent, HARBIN=freight, LOXLEY=travel, MOSSGIEL=office,
    THORNE=legal, AVOCET=software, BIRLING=repairs, CRANMER=adverts, DUNLIN=meals, EASTON=travel,
    FLINT=power, GOSLING=office, HAWES=freight, INGRAM=software, JESSOP=legal, KIRBY=repairs,
    LARCH=rent, MELROSE=adverts, NORRIS=meals, OSPREY=travel, PARKIN=office, RUDGE=freight,
    SAXBY=software, TINDALL=legal, UPTON=repairs, VERITY=adverts, WREN=meals, YEOMAN=power""")


def payment(chance):
    way, payee = chance.choice(("CARD", "CARD", "DEBIT", "WIRE")), some(chance, PAYEES)
    amount = chance.choice((-1,) * 9 + (1,)) * chance.randint(500, 90_000) / 100
    account = PAYEES[payee]
    if amount > 0:
        account = f"refund:{account}"
    elif account in ("office", "repairs") and amount < -600:
        account = "assets"
    elif account == "software" and way == "DEBIT":
        account = "subscriptions"
    return f"{way} {payee} {amount:.2f}", account


TOPICS = table("""invoice=amber, password=birch, export=cedar, webhook=delta, refund=amber,
    dashboard=elm, import=delta, sign-in=birch, report=cedar, calendar=fern, upload=gale,
    search=elm, receipt=fern, token=gale, backup=heath, coupon=cedar, avatar=birch, timeline=delta,
    reminder=amber, archive=gale, template=elm, signature=heath, currency=fern, invitation=amber,
    printer=heath, widget=cedar, comment=birch, filter=gale, domain=delta, quota=heath, theme=fern,
    shortcut=elm, trial=cedar, audit=amber, label=birch, preview=delta, survey=gale, map=heath,
    folder=fern, chart=amber, licence=elm, digest=cedar, badge=delta, proxy=birch, draft=heath,
    emoji=gale, locale=amber, sandbox=fern, schedule=elm, tax=delta, video=cedar, wallet=birch,
    contact=gale, history=fern, macro=heath, plugin=amber, roster=elm, voucher=delta""")
TROUBLES = ("is slow", "looks wrong", "is missing", "shows an error", "is down")


def ticket(chance):
    plan, topic = chance.choice(("free", "free", "team", "enterprise")), some(chance, TOPICS)
    trouble, queue = some(chance, TROUBLES), TOPICS[topic]
    if trouble == "is down" and plan != "free":
        queue = f"urgent:{queue}"
    elif queue in ("amber", "fern") and plan == "enterprise":
        queue = "accounts"
    elif queue == "elm" and trouble == "is slow":
        queue = "speed"
    return f"[{plan}] The {topic} {trouble}", queue


MEASURES = table("""cup=240, tbsp=15, tsp=5, glass=200, mug=350, pint=568, ladle=120, shot=44,
    dash=2, splash=12, bowl=400, can=330, bottle=750, jug=1100, scoop=60, gill=142, teacup=180,
    drizzle=8, carton=950, tumbler=280, jar=370, flask=500, spoon=10, thimble=4, glug=30, pot=150,
    pitcher=1800, sachet=25, tub=450, goblet=260, eggcup=50, capful=6, beaker=300, ramekin=110,
    tankard=600, flute=160, dollop=20, squeeze=14, pouch=90, keg=5000, vial=16, saucer=70""")
AMOUNTS = table("""1=1, 2=2, 3=3, 1/2=1/2, 1 1/2=3/2, one=1, two=2, half a=1/2, a couple of=2,
    a few=4, 2-3=3, a heaped=3/2, a scant=4/5, several=5, a generous=5/4, ¼=1/4, a small=3/4,
    1-2=2, a large=2, a dozen=12""")


def quantity(chance):
    amount, measure = some(chance, AMOUNTS), some(chance, MEASURES)
    return f"{amount} {measure}", int(Fraction(AMOUNTS[amount]) * int(MEASURES[measure]))


TERMS = table("""standard=30, prompt=7, asap=1, express=2, soon=5, routine=21, extended=60,
    rush=1, economy=12, next week=8, fortnight=14, quarterly=91, priority=3, seasonal=120, trial=10,
    deferred=75, courtesy=18, retail=28, export=50, charity=40, staff=35, bulk=55, sample=9,
    renewal=25, pilot=16, legacy=42, interim=20, final=4, grace=11, partner=38, agency=33,
    council=56, school=48, clinic=24, wholesale=65, repair=6, warranty=90, hire=13, deposit=15,
    tender=70, grant=100, trade=45""")
CHANGES = table("""=0, late=3, firm=-1, relaxed=6, reviewed=2, abroad=9, by post=4, signed=-2,
    disputed=30, prepaid=5, chased=-3, split=10""")


def deadline(chance):
    day, term = date(2025, 1, 1) + timedelta(chance.randrange(365)), some(chance, TERMS)
    change = some(chance, CHANGES) if chance.random() < 0.35 else ""
    due = day + timedelta(int(TERMS[term]) + int(CHANGES[change]))
    return f"{day} {term}{change and f' ({change})'}", str(due)


def problem(name, tuning, task, body, case):
    answers = {}

    def draw(chance):
        text, answers[text] = case(chance)
        return text

    start = f"def {name}(text):\n    return {body}\n"
    return Problem(name, tuning, f"{task} {LOST}", start, answers.get, draw, CASES)


HOUSE_RULES = [
    problem("label", True, "Shorten an address for a parcel's label.", "text.upper()", address),
    problem("till_line", False, "Shorten a product for a receipt.", "text.upper()", product),
    problem("account", True, "Name the account of a line of a bank statement.", '""', payment),
    problem("queue", False, "Name the queue that gets a support ticket.", '""', ticket),
    problem("millilitres", True, "Turn a recipe's quantity into millilitres.", "0", quantity),
    problem("due_date", False, "Give the day on which an order is due.", "text[:10]", deadline),
]
