import pytest

import skillglue

BIOLOGY = """id,label,parent,level
B,Biology,,
B.1,Cells,B,
B.1.a,Describe the parts of plant and animal cells,B.1,6
B.1.b,Explain how cells divide by mitosis,B.1,8
B.2,Plants,B,
B.2.a,Explain how photosynthesis turns light into sugar,B.2,7
B.2.b,Describe how roots take up water,B.2,5
B.3,Ecology,B,
B.3.a,Draw food chains and food webs,B.3,4
B.3.b,Draw food chains and food webs,B.3,9
B.3.c,Explain why species become extinct,B.3,9
"""


@pytest.fixture
def biology(file):
    """A catalog of a small framework with these further sources."""
    return lambda *sources: skillglue.load(file("biology.csv", BIOLOGY), *sources)
