import pytest

from skillglue.index.fulltext.spelling import respell

ONE_WORD = """
    colourful/colorful odours/odors labourer/laborer kilometres/kilometers centred/centered fibre/fiber
    organisation/organization analyse/analyze fertilisers/fertilizers recognisable/recognizable
    catalogued/cataloged modelling/modeling counsellor/counselor enrolment/enrollment paediatric/pediatric
    aetiology/etiology oesophagus/esophagus foetal/fetal diarrhoea/diarrhea sulphate/sulfate ageing/aging
    programmes/programs manoeuvring/maneuvering tyres/tires
"""
TWO_WORDS = """
    timbre/timber prologue/prolog daemons/demons four/for tour/tor mourning/morning prise/prize poet/pet
    filling/filing cheque/check
"""


@pytest.mark.parametrize("pair", ONE_WORD.split())
def test_both_spellings_of_a_word_become_one(pair):
    british, american = pair.split("/")
    assert respell(british) == respell(american)


@pytest.mark.parametrize("pair", TWO_WORDS.split())
def test_other_words_stay_apart(pair):
    one, other = pair.split("/")
    assert respell(one) != respell(other)
