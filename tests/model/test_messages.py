import pickle

from skillglue.model import LimitError, Location
from skillglue.model.messages import argument, spell


def test_an_error_keeps_its_arguments_apart_from_users_text():
    error = LimitError("“max_states” is too large. Raise " + argument("max_states") + ".", Location("a.csv"))
    for each in (error, pickle.loads(pickle.dumps(error))):
        assert str(each) == "a.csv: “max_states” is too large. Raise max_states."
        assert each.arguments == ("max_states",)
        assert (
            spell(each.text, lambda a: a.name.upper())
            == "a.csv: “max_states” is too large. Raise MAX_STATES."
        )
