"""The ways to tell a pass. `own` is the knight whose die it is.

A failed die may yet be rolled again, so its wordings claim nothing that a favour could not take back.
"""

from tilts.rules.knights import Ploy

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
OPENING = (
    "The flag drops for the {nth} pass.",
    "Spurs back for the {nth} pass!",
    "The {nth} pass, and the turf flies.",
    "Visors down for the {nth} pass.",
    "Trumpets sound the {nth} pass.",
    "The chargers leap into the {nth} pass.",
    "A hush falls for the {nth} pass.",
)
PLOYS = {
    Ploy.SHIELD: (
        "aims square for the shield",
        "levels a lance at the shield",
        "rides straight for the shield",
        "takes the shield for a mark",
        "bears down on the shield",
    ),
    Ploy.HELM: ("aims high for the helm", "lifts the point to the helm", "goes for the helm", "sights on the helm"),
    Ploy.CREST: (
        "dares the crest",
        "reaches for the crest",
        "stakes the pass on the crest",
        "has eyes only for the crest",
        "tries for the crest",
    ),
    Ploy.SWIPE: ("winds up for a swipe", "comes in with a swipe", "swings out for a swipe", "tries a broad swipe"),
    Ploy.DODGE: (
        "leans away to dodge",
        "crouches low to dodge",
        "puts up the lance to dodge",
        "trusts to a dodge",
        "swerves to dodge",
    ),
}
UNLIKE = ("{a} {a_ploy}; {b} {b_ploy}.", "{a} {a_ploy}, while {b} {b_ploy}.")
ALIKE = (
    "{a} {a_ploy}, and so does {b}!",
    "Two knights, one thought: {a} {a_ploy}, as does {b}.",
    "{a} {a_ploy}, and {b} answers in kind.",
    "Like meets like: {a} {a_ploy}, and {b} does the same.",
)
TWO_DODGES = (
    "{a} and {b} both dodge, and thunder by with lances whole.",
    "{a} dodges. So does {b}. Only the breeze is struck.",
    "{a} and {b} each dodge a blow that never comes.",
    "Both dodge! {a} and {b} trade nothing but dust.",
    "{a} dodges one way and {b} the other, and the gallery groans.",
)

QUICKER = (
    "{own} is quicker off the mark.",
    "{own} steals half a stride.",
    "{own} has the better start.",
    "{own} is first to couch the lance.",
    "{own} noses ahead.",
)
ABREAST = ("Stride for stride!", "Neither gives an inch.", "Nothing between them!", "Dead level, and on they come.")
DEADLOCK = ("The lances cannot part them, so a roll-off must.", "Level to the last! A roll-off must decide it.")
THROWS = ("{own} throws {high} against {other}'s {low}.", "The dice show {high} for {own} and {low} for {other}.")
THROWS_TIED = ("Each has thrown {high}. Again!", "The dice both show {high}, and must be cast anew.")
FAVOUR = (
    "But {own} calls on a favour!",
    "Wait! {own}'s favour catches the light.",
    "{own} spends a favour on a second chance.",
    "Yet {own} wears a favour, and tries fortune again.",
    "{own} touches the favour, and fate thinks twice.",
)
IN_VAIN = ("It changes nothing.", "Fortune is unmoved.", "Alas, in vain.", "The second die is no kinder.")

MISS = (
    "{own}'s point strays wide.",
    "{own}'s lance skates off the armour.",
    "{own} is a hand's breadth off the mark.",
    "{own}'s lance dips too soon.",
    "{own} finds no purchase on {other}.",
    "{own}'s aim wavers at the last stride.",
    "{own}'s blow glances away.",
)
MISS_DODGER = (
    "{other} slips aside from {own}'s point.",
    "{own} spears the air where {other} was.",
    "{own}'s lance whistles past {other}.",
    "{other} sways just out of {own}'s reach.",
    "{own} strikes at a shadow.",
)
MISS_CREST = (
    "{own}'s point passes just over the crest.",
    "{own} barely stirs the plume.",
    "The crest bobs clear of {own}'s lance.",
    "{own} is a feather's width from the crest.",
)
BREAK = (
    "{own}'s lance shatters on {other}!",
    "Crack! {own} breaks a lance.",
    "{own} strikes true, and the lance bursts to splinters.",
    "A lance broken for {own}, clean as a bell!",
    "{own} drives home, and the shaft snaps in two.",
    "Splinters rain down as {own}'s lance breaks.",
    "{own} rides on with a stump: a lance broken!",
)
TOUCH = (
    "{own}'s point lands on {other}.",
    "{own} finds the mark, and the shaft bows.",
    "A hit for {own}, but will the lance break?",
    "{own} connects, and the ash creaks.",
)
CREST = (
    "{own} sweeps the crest from {other}'s helm: two lances!",
    "Feathers fly! {own} takes the crest, and two lances with it.",
    "{other}'s crest spins into the dust. Two lances to {own}!",
    "{own} plucks the crest clean away, for two lances!",
    "The crest is struck, and {own} counts two lances!",
)
CREST_HOLDS = ("The crest bends, but clings on.", "The crest shivers on its pin and stays.")

NO_WOUND = (
    "{other} shrugs off the blow.",
    "{other} takes it without a flinch.",
    "It rings loud, but {other} seems unhurt.",
    "{other}'s plate bears the brunt.",
    "A dent for {other}'s armourer, it seems, and no worse.",
    "{other} grunts and bears it.",
    "{other} weathers the shock.",
)
SHAFT_BREAKS = ("The lance breaks!", "The shaft splinters!", "Crack goes the lance!", "The lance snaps!")
WOUND = (
    "The blow bites, and {other} is wounded.",
    "{other} gasps: a wound!",
    "The point finds a gap and wounds {other}.",
    "Plate buckles, and {other} takes a wound.",
    "That one tells: {other} is wounded.",
    "{other} is wounded, and the gallery winces.",
    "A wound! {other} will feel that tomorrow.",
)
LAST_WOUND = (
    "It is one wound too many for {other}.",
    "The wound takes the last of {other}'s strength.",
    "{other} slumps forward, wounded past bearing.",
    "A grievous wound, and the last that {other} can take.",
)

SEATED = (
    "{own} keeps the saddle.",
    "Yet {own} sits firm as a tower.",
    "{own} rocks back, and stays mounted.",
    "{own} grips hard and holds the seat.",
    "Still, {own} is not to be shifted.",
    "The stirrups hold, and so does {own}.",
    "{own} sways, then straightens.",
)
REELING = (
    "{own} reels in the saddle!",
    "{own} has lost a stirrup!",
    "{own} is slipping!",
    "{own} lurches over the horse's flank!",
    "The saddle slews under {own}!",
)
RECOVERED = (
    "By a fistful of mane, {own} hauls back upright!",
    "Somehow {own} claws back into the saddle!",
    "What riding! {own} hangs by one heel, and rises again.",
    "{own} catches the pommel and recovers, to a roar from the stands!",
    "The horse steps under its rider, and {own} is saved!",
)
GRASPING = (
    "{own} snatches at the reins and misses.",
    "The pommel slides from {own}'s grasp.",
    "{own} gropes for a hold and finds air.",
    "{own}'s gauntlet closes on nothing.",
)

FALLEN = (
    "Down goes {loser}, unhorsed!",
    "{loser} is unhorsed, and lands like a dropped anvil.",
    "The horse gallops on alone: {loser} is unhorsed!",
    "{loser} crashes to the sand, unhorsed!",
    "Unhorsed! {loser} lies looking at the sky.",
    "Heels over helm, {loser} is unhorsed!",
    "{loser} is unhorsed in a clatter of steel!",
)
SPENT = (
    "{loser} can ride no more.",
    "The squires run out to lead {loser} from the lists.",
    "The surgeon is called, and {loser}'s tilt is over.",
    "The marshal halts the tilt: {loser} cannot go on.",
)
LUCKIER = ("The roll-off falls to {winner}.", "Fortune has spoken, and names {winner}.")
RIDDEN = (
    "The last pass is ridden, at {margin} for {leader}.",
    "The judges count {margin} for {leader}.",
    "That ends the riding, with {leader} ahead by {margin}.",
    "The tally closes at {margin} for {leader}.",
)
LEADING = (
    "{leader} leads by {margin}.",
    "They wheel about, at {margin} for {leader}.",
    "The tally stands at {margin} for {leader}.",
    "It is {leader} ahead, {margin}.",
    "Back to their ends, with {leader} up by {margin}.",
)
LEVEL = (
    "They stand level at {each} apiece.",
    "All square, at {each} each.",
    "The tally is even: {each} apiece.",
    "Nothing parts them, at {each} each.",
)
SCORELESS = (
    "No lance is broken yet.",
    "The tally is still bare.",
    "Neither has a lance to show.",
    "The scorer's pen stays dry.",
)
RIDE_AGAIN = ("An extra pass is called!", "They must ride an extra pass.")
