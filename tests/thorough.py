"""With HEXSIM_THOROUGH=1, the randomised tests run at full length."""

import os


def how_many(usually, thoroughly):
    return thoroughly if os.environ.get("HEXSIM_THOROUGH") == "1" else usually
