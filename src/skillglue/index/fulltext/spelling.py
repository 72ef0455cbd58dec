"""One spelling for an English word that is written one way in Britain and another in America."""

import re

# Parts of words, where no rule holds. "Timbre" is left out, as "timber" is another word, and so is "cheque".
_PAIRS = """
    aerofoil/airfoil aeroplane/airplane aluminium/aluminum calibre/caliber centre/center centred/centered
    centring/centering cypher/cipher defence/defense enroll/enrol fibre/fiber fulfill/fulfil goitre/goiter
    gramme/gram grey/gray jewellery/jewelry judgement/judgment licence/license litre/liter lustre/luster
    manoeuvrab/maneuverab manoeuvre/maneuver manoeuvred/maneuvered manoeuvring/maneuvering metre/meter
    mitre/miter mould/mold moult/molt ochre/ocher odour/odor offence/offense plough/plow practis/practic
    sceptic/skeptic skillful/skilful sulph/sulf theatre/theater titre/titer
"""
_PARTS = dict(pair.split("/") for pair in _PAIRS.split())
_PARTS |= {word: word for word in ("daemon", "prologue", "programmed", "programmer")}  # not to be respelled
_RULES = (
    (r"z(?<=\w{3}[iy]z)(?=e|ing|a[bnt])", "s"),  # the other way would part "revise" from "revision"
    (r"u(?<=\w{3}ou)(?=r(?:s?$|a[blt]|e[dr]|ful|hood|i[nt]|l[ey]|y$))", ""),  # colour
    (r"u(?<=logu)(?:e(?=s?$)|(?=ed$|ing$))", ""),  # catalogue
    (r"l(?<=\w{3}ell)(?=ed$|ing|[eo]rs?$)", ""),  # modelling
    (r"a(?:(?<=\wa)(?=e\w\w)|(?=e[st]\w\w))", ""),  # anaemia, aetiology
    (r"o(?:(?<=^o)(?=e[ds])|(?<=^fo)(?=et)|(?<=rrho)(?=e))", ""),  # oedema, foetus, diarrhoea
    (r"e(?<=^age)(?=ing$)", ""),
    (r"y(?<=^ty)(?=res?$)", "i"),
)
_VARIANT = re.compile(
    "|".join([*sorted(_PARTS, key=len, reverse=True), *(f"{rule}()" for rule, _ in _RULES)])
)


def respell(word: str) -> str:
    """Of a word in lower case. The result need not be a right spelling."""
    return _VARIANT.sub(_replacement, word)


def _replacement(found: re.Match[str]) -> str:
    """An empty group ends each rule, and tells which matched."""
    return _RULES[found.lastindex - 1][1] if found.lastindex else _PARTS[found[0]]
