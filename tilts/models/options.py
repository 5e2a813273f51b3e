from tilts.fields.options import *  # noqa: F403
