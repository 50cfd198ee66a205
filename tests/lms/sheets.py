"""Gradebook files as each LMS gives them, and reading one that was filled in."""

import csv
import io

from tests.lms.classes import INVENTED

CANVAS = (INVENTED / "canvas-gradebook.csv").read_text()
BLACKBOARD = (INVENTED / "blackboard-grade-center.csv").read_text()
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,HW1 Points Grade <Numeric MaxPoints:20 Weight:10>,\
Quiz Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator
#001001,#zmuller,Müller-Lind,Zoë,,4,#
#001002,#sobrien,O'Brien,Sam,,,#
#001003,#nnoor,Noor,Nadia,,,#
#001004,#nnoor2,Noor,Nadia,11,,#
"""


def cells(done, key, value):
    rows = csv.DictReader(io.StringIO(done.sheet.decode("utf-8-sig")))
    return {row[key]: row[value] for row in rows if row[key]}
