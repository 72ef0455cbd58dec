"""Writing what a catalog holds in a form that another system reads."""

from skillglue.catalog.convert.forms import FORMS, Conversion, Request, choose_form, convert

__all__ = ["FORMS", "Conversion", "Request", "choose_form", "convert"]
