"""Every test here that takes `api` runs on SQLite and on PostgreSQL."""

import json
import re

import pytest
from jsonschema import Draft202012Validator


@pytest.fixture
def api(api):
    """Each JSON response must also fit the description. Schemathesis seldom guesses a class's name."""
    description = api.stranger.get("/openapi.json").json()

    def validate(response):
        if response.headers["content-type"] == "application/json":
            method, path = response.request.method.lower(), response.request.url.path
            (schema,) = [
                operations[method]["responses"]["200"]["content"]["application/json"]["schema"]
                for template, operations in description["paths"].items()
                if method in operations and re.fullmatch(re.sub(r"\{\w+\}", ".+", template), path)
            ]
            Draft202012Validator(description | schema).validate(json.loads(response.read()))

    api.event_hooks = api.stranger.event_hooks = {"response": [validate]}
    return api
