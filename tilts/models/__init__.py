"""What is stored, and `Night`, the whole of one tourney held in memory."""

from .bout import Bout, BoutState, By, LogEntry
from .claim import Claim, ClaimState
from .cry import Cry, CryKind
from .discord import DiscordChannel
from .favour import Favour, FavourState
from .grudge import Grudge, GrudgeState
from .hosts import ApiKey, Cohost, Invitation
from .jouster import Jouster, Status
from .phrasebook import Phrasebook
from .picks import Fan, Leaderboard, Pick, Picker
from .pulse import Pulse
from .roll import LastingKnight
from .seasons import PublicHonours, Season
from .tourney import Kind, Notice, Part, Phase, Tourney
