"""Exceptions to the rules that build the English data. All are model-labelled."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _lemmas(text: str) -> frozenset[tuple[str, str]]:
    """Reads "walk/NV" as the noun and the verb."""
    items = [item.split("/") for item in text.split()]
    return frozenset((word, category) for word, categories in items for category in categories)


def _table(text: str) -> dict[str, list[str]]:
    rows = [row.split() for row in text.split(",")]
    return {row[0]: row[1:] for row in rows}


PARTICLES = _words("""
    about above across after ahead along around aside away back before behind below by down forth
    here in off on out over round there through together under up well where with
""")

# Their tokens are mostly those of closed classes, and definitions use them whatever they define.
FUNCTION_WORDS = (PARTICLES - {"back", "round"}) | _words("""
    a an the and or but nor as at of to for from into than that this these those it its he his she
    her hers him me my mine we us our ours you your they them their who what which why how when
    while so no not can may might must will shall till one someone something being
""")

SHORT_WORDS = _words("""
    be do go ox ax up in on by so no mix
    ail ado aft ape apt asp awe awl bib bop bud bun cob cod cog coo coy cub cud cur dab din doe dub
    dud ebb eel eke elf elk elm emu eon err ewe fad fez fib fig fin foe fop gab gag gel gem gnu gob
    hag hem hew hex hoe hog hub hue hum imp ink ire irk ivy jab jar jig jog jot jug jut keg kin lag
    lax lob lop lug lye mar maw moo mop mow mug nab nag nib nip nun oaf oar oat ode opt orb ore owl
    pew pod pox pry pug pun pup rib rim rut rye sag sap sew sip sly sob sod sow soy sty tab tar tic
    tot tow tug urn vat vex vie vow wad wag wan wed wig woe wok woo wry yak yam yap yew zap zip zit
""")

# Affixes, abbreviations and function words that a source lists as words of an open class.
NOT_LEMMAS = _words("""
    ness ism ology ess ise ish non anti semi pseudo quasi pre pro sub ultra mis dis ing est ent
    are was has his its who why the and for nor you she her him our had were
    been does did
""")

ADDED = _lemmas("""
    with/B where/B when/B how/B why/B in/B on/B by/B up/B off/B out/B down/B over/B under/B back/B
    through/B after/B every/A any/A some/A no/A self/N something/N anything/N everything/N
    anyone/N everyone/N anybody/N everybody/N news/N means/N physics/N politics/N economics/N
    species/N series/N mathematics/N ethics/N clothes/N
    blog/NV app/N email/NV text/V tweet/NV google/V website/N internet/N online/A offline/A
    download/NV upload/NV podcast/N selfie/N emoji/N meme/N hashtag/N smartphone/N spam/NV
    friend/N vape/V troll/NV geek/N nerd/N glitch/N stable/A
""")

REMOVED = _lemmas("""
    in/NA on/A by/A up/V no/N so/N be/N do/N go/A have/N out/NV off/V down/V there/N here/NA why/N
    may/N
""")

# Words that only look complex, or whose parts no longer show in their meaning.
UNSPLIT = _words("""
    only early offer business mother corner ready
""")
UNSPLIT_LEMMAS = _lemmas("""
    flower/N
""")

# Word, category and parts, where the rules find a wrong tree or none.
ANALYSES = _table("""
    depth N deep/A th, width N wide/A th, length N long/A th, strength N strong/A th,
    breadth N broad/A th, truth N true/A th, warmth N warm/A th,
    something N some/A thing/N, anything N any/A thing/N, everything N every/A thing/N,
    someone N some/A one/N, anyone N any/A one/N, everyone N every/A one/N,
    somebody N some/A body/N, anybody N any/A body/N, everybody N every/A body/N,
    nobody N no/A body/N, nothing N no/A thing/N, website N web/N site/N,
    smartphone N smart/A phone/N, hashtag N hash/N tag/N
""")

# Words that are affixes, or accidents, in these places of a compound.
NOT_HEADS = _words("""
    able age ant ate ion less like ship hood wise some most ward proof fold let ling ally
""")
NOT_MODIFIERS = _words("""
    be do so no ax over under super counter post extra inter micro mini mid auto photo con per
""")

VERB_PREFIXES = _words("re un mis over under out pre co up down fore inter counter")

# Past, participle, gerund and third person, where lemminflect's are missing or wrong.
PARADIGMS = {
    verb: [slot.split("/") for slot in slots]
    for verb, slots in _table("be was/were been being is/are/am").items()
}
NOT_FORMS: frozenset[tuple[str, ...]] = frozenset(
    tuple(pair.split(":")) for pair in _words("be:were")
)
REGULAR_IN_SOUND = ("paid", "laid")

# ARPAbet, where the dictionary's variants do not tell which is which.
SOUNDS = _table("""
    read/V R IY1 D, read/VBD R EH1 D, lead/V L IY1 D, live/V L IH1 V, live/A L AY1 V,
    wind/V W AY1 N D, wind/N W IH1 N D, wound/VBD W AW1 N D, wound/V W UW1 N D, wound/N W UW1 N D,
    tear/V T EH1 R, tear/N T IH1 R, dove/VBD D OW1 V, dove/N D AH1 V, use/V Y UW1 Z, use/N Y UW1 S,
    close/V K L OW1 Z, close/A K L OW1 S, close/B K L OW1 S, sow/V S OW1, bow/V B AW1,
    reread/V R IY2 R IY1 D, reread/VBD R IY2 R EH1 D, misread/V M IH0 S R IY1 D,
    misread/VBD M IH0 S R EH1 D, proofread/V P R UW1 F R IY2 D, proofread/VBD P R UW1 F R EH2 D
""")
