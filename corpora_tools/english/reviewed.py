"""Exceptions to the rules that build the English data. All are model-labelled."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _lemmas(text: str) -> frozenset[tuple[str, str]]:
    """Reads "walk/NV" as the noun and the verb."""
    items = [item.split("/") for item in text.split()]
    return frozenset((word, category) for word, categories in items for category in categories)


def _table(text: str) -> dict[str, list[str]]:
    rows = [row.split() for row in text.split(",")]
    return {row[0]: row[1:] for row in rows}


PARTICLES = words("""
    about above across after ahead along around aside away back before behind below by down forth
    here in off on out over round there through together under up well where with
""")

# Those that make compounds so freely that the spelling is enough: knockout, downturn.
FREE_PARTICLES = words("away back down off out over up")

# Their tokens are mostly those of closed classes, which have no entries.
CLOSED_CLASS = words("""
    a about above across after along an and as at before behind below between but by can for from he
    her hers him his how in into it its may me might mine must my no nor not of on one or our ours
    shall she since so someone something than that the their them these they this those through till
    to under upon us we what when which while who why will with without you your
""")
# Definitions use these whatever they define.
FUNCTION_WORDS = CLOSED_CLASS | PARTICLES - {"back", "round"} | {"being"}

SHORT_WORDS = words("""
    be do go ox ax up in on by so no mix
    ail ado aft ape apt asp awe awl bib bop bud bun cob cod cog coo coy cub cud cur dab din doe dub
    dud ebb eel eke elf elk elm emu eon err ewe fad fez fib fig fin foe fop gab gag gel gem gnu gob
    hag hem hew hex hoe hog hub hue hum imp ink ire irk ivy jab jar jig jog jot jug jut keg kin lag
    lax lob lop lug lye mar maw moo mop mow mug nab nag nib nip nun oaf oar oat ode opt orb ore owl
    pew pod pox pry pug pun pup rib rim rut rye sag sap sew sip sly sob sod sow soy sty tab tar tic
    tot tow tug urn vat vex vie vow wad wag wan wed wig woe wok woo wry yak yam yap yew zap zip zit
""")

# Affixes, abbreviations and function words that a source lists as words of an open class.
NOT_LEMMAS = words("""
    and ante anti are atm been chi deb dec did dis does ent ess est for had has haw her him his
    hyper ing intra irregardless ise ish ism its lam lat lea mega meta mil min mis mono multi neo
    ness non nor nowness ology our pap para pre pro proto pseudo psi quasi rbi recto sec semi she
    sic sis sub tam tat the tor ultra was wen were who why you
""")

ADDED = _lemmas("""
    with/B where/B when/B how/B why/B in/B on/B by/B up/B off/B out/B down/B over/B under/B back/B
    through/B after/B every/A any/A some/A no/A self/N something/N anything/N everything/N
    anyone/N everyone/N anybody/N everybody/N news/N means/N physics/N politics/N economics/N
    species/N series/N mathematics/N ethics/N clothes/N
    blog/NV app/N email/NV text/V tweet/NV google/V website/N internet/N online/A offline/A
    download/NV upload/NV podcast/N selfie/N emoji/N meme/N hashtag/N smartphone/N spam/NV
    without/B upon/B since/B whenever/B wherever/B anytime/B pub/N long/V
    friend/V
    vape/V troll/NV geek/N nerd/N glitch/N
""")

REMOVED = _lemmas("""
    in/NA on/A by/A up/V no/N so/N be/N do/N go/A have/N out/NV off/V down/V there/N here/NA why/N
    may/N
""")

# Words that only look complex, or whose parts no longer show in their meaning. Found by reading the
# commonest split words, and then the splits of rarer words that rest on weak evidence.
UNSPLIT = words("""
    abortion accentor accessory acetic actual addend advertise affable affinity aftermath aggressive
    akin alight alike alive allegiance ally alone amenable amphibious anonymous another antagonist
    antiphony apartment apply armor armour army asteroid auction audition automatic automotive
    available aviation badger baldrick bandanna banish banner barrier basement batten batter become
    belly better beverage body borecole bower brogan buffer bugger bullet bully burnside business
    butcher butter buttress cabbage cable cadence calculate callous canal canny canter capable
    capture cargo carpet carrot carton cartridge castor castrate casualty cathedral caution ceiling
    chadlock champion charter chatter chemical chicken chilean christian circumference citric city
    clarion clearstory clinker cockroach cocktail comment commentator commission committee
    communicate companion compassion compline comprehensive comprise concession concussion
    conference constantan constellation constituent convention conversation cookie coolie cooper
    copacetic copious copper coral corner coronary corporal cosmopolitan cottage counter counterpane
    country crazy cribbage crooked culture cumbersome cumulative currency damage darling decor
    defend defer defile delivery demean denominator dental depart department deposit deputy deride
    design designate despicable despite destination dickey dickie dicky dilatory dinner disappoint
    discard disease dispose dissertation doctor durian during duty early easter egalitarian eighteen
    eighty emergency emotion empirical entail entrance error even evening eventual evidence exchange
    executive exhibition expedition expensive experience exposition fable facility factor fairy
    fallible family famish fascism feature feisty fender fiction figment figure final finger finish
    fluidram folly forecast forget fortnight fortress foundation fourteen fractious fragment
    function fundamental future ganglion garbage garden generate gingerly goblet gradual graphic
    grizzly grouper gullible gutter halitosis haloform halter hamlet hammer handsome happen hardly
    hardship harness harper havelock heather heaven heavy herring heterogeneous holy homer
    homogeneous hostage hundred husky hyperbaton hyperbola hyperbole hyperope hypocritical image
    immediate imperial important impregnable indicate indigenous inevitable infamous infernal inform
    inherent inning insidious integral intensive intermediate intern internal intersection
    intromission island jagged jaunty jetty jigger jolly kidnap kitchen kitten ladder landgrave
    lather lavalava lavish legend legion letter liable lily limerick linen listen liver logic lotion
    lottery luggage lumbar lunatic luster magic major malefactor mallet manage mandate mandatory
    manner manor mansion mantiger marline marshmallow massacre mater matter mattress mature mayor
    mechanism medallion medical mental mention message metabolism metal midriff mighty military
    million mimic minor miscellaneous mischief mission mistake mitral mitten moderate molar mollie
    moment momentous moral morning mortal mortician mother motor movie muffin muller multifarious
    music mutable naked nativity nature naughty negative negligible nightmare nineteen ninety
    nitrate nocturnal number object objective offer only opinion opportunity optimistic option
    oration ordination organism outfit oven pallet panic paper parachute paragraph parameter
    parasite parchment pardon parish partition partridge party passion passport pastor pasture
    pathetic patter patty peer pension pepper percussion perish petal pharmaceutical phonetic
    physical pied pigment pity plantation plastic platter plenary polish portage porter portion
    portly position posture prebend preposterous presence president pretentious private prize
    probable probation profession property prospective providence provision psychosis public publish
    pudding punish puritan pursy pussy puttee quadrate quaker question ragged rally rampage rampant
    rarefaction ration raven razor ready realty rebound rebuff recap receive recite recognise
    recognize recommend record recover rector redeem reefer refer refine reform refractory refuse
    regard reindeer reinstate relapse relate relay release relic relish rely remark remind
    reminiscent remission remove render repair repeat replicate reply report repose represent repute
    request require rescue research reserve resign resist resolve resort resource respect respective
    respond restive restore result retail retain retire retreat retrieve return revamp reveal
    revenge review revise revolution revolve reward rickrack ritual rival rooster rosette rubbish
    rugged rustic ruthless sacred salvage salvation sandal sanitation saucer savage savory sawyer
    scamper scarlet season section sector sediment seismic septic session seventeen seventy shilling
    shoulder shower sibling sidereal signal silly silver singleton singular situate sixteen sixty
    skewer skipper slippery slurpee snicker sodalist solicitor solitary solution spectator spindrift
    spittoon splinter stable standstill starboard static station sterling stingy story student study
    stymie submerge submission subsequent suffragan summer sundry supervision supper surgery table
    tablet tacky tailor tally taper tappet target teeny television temporal tenant tenor tension
    tensor terminate thermal thousand tidy tier tiny titanic toetoe together toilet token tonic
    topic total tower tractor traffic transaction transition transport tributary tuberose tucker
    tunic ugly uncanny undermine understand upset utility vanguard vanish vapor vapour varnish
    venture verily version viable vicious victorian village vital vocation wager wallet warden wary
    welter whisker wicked wilderness windlass wiseacre withdraw witness wretched
""")
UNSPLIT_LEMMAS = _lemmas("""
    flower/N sewer/N drawer/N prayer/N
""")

# Transparent words that the sources do not relate to their bases: here the spelling is enough.
TRANSPARENT = words("""
    artificer clammy confessional cubism decrypt deface defame defang defraud delouse
    denature depressive detective discount disfavour disfigure dishonour disinformation disinter
    disinterest dismember disproof disquietude disrobe distaste drover expansionist girder glitzy
    habitable habitation incommensurable indiscrete infarction insensate insider
    interplay interwoven inutile inviolate knowledgeable locative mariner merriment multiplexer
    outsider palatable postmodernist precast prenatal prisoner rearmament reclusive recoil redraft
    redraw reductionist refresh refund regain rematch republication resurvey rewind teenager
    universalist utilize windbreaker zinger
""")

# Word, category and parts, where the rules find a wrong tree or none.
ANALYSES = _table("""
    depth N deep/A th, width N wide/A th, length N long/A th, strength N strong/A th,
    breadth N broad/A th, truth N true/A th, warmth N warm/A th, something N some/A thing/N,
    anything N any/A thing/N, everything N every/A thing/N, someone N some/A one/N,
    anyone N any/A one/N, everyone N every/A one/N, somebody N some/A body/N,
    anybody N any/A body/N, everybody N every/A body/N, nobody N no/A body/N,
    nothing N no/A thing/N, website N web/N site/N, smartphone N smart/A phone/N,
    hashtag N hash/N tag/N, newsletter N news/N letter/N, inside N in/B side/N,
    insight N in/B sight/N, inland N in/B land/N, inflow N in/B flow/N,
    alternative A alternate/V ive, sensory A sense/V ory, supervisory A supervise/V ory,
    decorative A decorate/V ive, cooperative A cooperate/V ive, fatty A fat/N y, hippie N hip/A ie,
    aspiration N aspire/V ion, obligation N obligate/V ion, responsive A respond/V ive,
    battleship N battle/N ship/N, starship N star/N ship/N, lightship N light/N ship/N,
    spaceship N space/N ship/N, warship N war/N ship/N, steamship N steam/N ship/N,
    airship N air/N ship/N, flagship N flag/N ship/N, postman N post/N man/N,
    postcode N post/N code/N, postmark N post/N mark/N, countertop N counter/N top/N,
    beanie N bean/N ie, dearie N dear/A ie, softie N soft/A ie, junkie N junk/N ie,
    pinkie N pink/A ie, axial A axis/N al, variety N various/A ity, inflammation N inflame/V ion,
    inflammatory A inflame/V ory, reconciliation N reconcile/V ion, recognition N recognize/V ion,
    conservative A conserve/V ive, congressional A congress/N al, flamethrower N flame/N thrower/N,
    anachronistic A anachronism/N ic, responsible A response/N able, programmable A program/V able,
    nosedive N nose/N dive/N, political A politics/N al, humanize V human/A ize,
    humanise V human/A ize, eerily B eerie/A ly, eeriness N eerie/A ness, gaily B gay/A ly,
    wholly B whole/A ly, daily A day/N ly, argument N argue/V ment, simplicity N simple/A ity,
    vanity N vain/A ity, without B with/B out/B, equatorial A equator/N al
""")

# Words that are affixes, or accidents, in these places of a compound.
NOT_HEADS = words("""
    able age ant ate ion less like ship hood wise some most ward proof fold let ling ally ting ping
""")
NOT_MODIFIERS = words("""
    amino arch auto ax be bio cardio con counter do duo extra fore homo hydro hypo in inter macro
    metro micro mid mini no over per photo poly post pro psycho so super tempo under vice
""")

VERB_PREFIXES = words("re un mis over under out pre co up down fore inter counter")

# Past, participle, gerund and third person, where lemminflect's are missing or wrong.
PARADIGMS = {
    verb: [slot.split("/") for slot in slots]
    for verb, slots in _table("""
        be was been being is, pay paid paid paying pays, bide bided bided biding bides,
        torpedo torpedoed torpedoed torpedoing torpedoes, relay relayed relayed relaying relays
    """).items()
}
# No irregular forms: they are archaic, attested only as other words, or mere variant spellings.
NOT_IRREGULAR = words("""
    crew staid mown plead empanelled gelled sicced shrove chid girt blest rebound alit
    damndest distills distils forgoing forgoes foregoing foregoes fulfills fulfils jelling installs
    instills instils gelling gels pricier priciest smoothes stonier tieing whirs chiles chillies
    opera cola dive stamina trivia data media graffiti paparazzi zirconia pneumoniae lepidoptera
    ani tori rami reis loca nostra pura tali soli ilia vela fila sacra calli hila bassi reales micra
    sancta carpi cruces
""")
REGULAR_IN_SOUND = ("paid", "laid")

# ARPAbet, where the dictionary's variants do not tell which is which.
SOUNDS = _table("""
    read/V R IY1 D, read/VBD R EH1 D, lead/V L IY1 D, live/V L IH1 V, live/A L AY1 V,
    wind/V W AY1 N D, wind/N W IH1 N D, wound/VBD W AW1 N D, wound/V W UW1 N D, wound/N W UW1 N D,
    tear/V T EH1 R, tear/N T IH1 R, dove/VBD D OW1 V, dove/N D AH1 V, use/V Y UW1 Z, use/N Y UW1 S,
    close/V K L OW1 Z, close/A K L OW1 S, close/B K L OW1 S, sow/V S OW1, bow/V B AW1,
    reread/V R IY2 R IY1 D, reread/VBD R IY2 R EH1 D, misread/V M IH0 S R IY1 D,
    leapt/VBD L EH1 P T, spelt/VBD S P EH1 L T, slunk/VBD S L AH1 NG K, desert/V D IH0 Z ER1 T,
    exploit/V IH0 K S P L OY1 T, overcome/V OW2 V ER0 K AH1 M, overcame/VBD OW2 V ER0 K EY1 M,
    undertake/V AH2 N D ER0 T EY1 K, overlook/V OW2 V ER0 L UH1 K, misread/VBD M IH0 S R EH1 D,
    proofread/V P R UW1 F R IY2 D, proofread/VBD P R UW1 F R EH2 D
""")
