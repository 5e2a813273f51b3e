import json
from io import StringIO

import pytest
from django.core.management import call_command

from tilts.refusals import Invalid


def odds(*arguments):
    call_command("odds", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


def test_json_has_every_pair_in_fractions():
    rows = json.loads(odds("--a", "4,4", "--b", "4,4", "--json"))
    assert len(rows) == 25
    assert rows[1] == {"ploys": ["shield", "helm"], "lance": ["1/2", "15/32"], "fells": ["1/16", "5/64"]}
    assert rows[-1] == {"ploys": ["dodge", "dodge"], "lance": ["0", "0"], "fells": ["0", "0"]}


def test_the_table_has_a_row_for_every_pair():
    heading, *rows = odds("--a", "4,4", "--b", "8, 1").splitlines()
    assert (heading.split("  ")[0], len(rows)) == ("a's ploy", 25)
    assert " ".join(rows[1].split()) == "shield helm 50.0% (1/2) 50.0% (1/2) 0 8.3% (1/12)"


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ([], "Give --a"),
        (["--a", "4,4", "--b"], "Give --b"),
        (["--a", "four", "--b", "4,4"], "BODY,HANDLING"),
        (["--a", "0,4", "--b", "4,4"], "Body in --a must be from 1 to 20, not 0"),
        (["--a", "4,4", "--b", "4,21"], "Handling in --b"),
    ],
)
def test_bad_knights_are_refused(arguments, why):
    with pytest.raises(Invalid, match=why):
        odds(*arguments)
