"""Ask a skillglue server whether a learner can start an activity, and what to take next.

It needs only the standard library. Every path and method comes from the server's OpenAPI description.
"""

import argparse
import csv
import json
import os
import sys
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen


class Client:
    def __init__(self, url, token):
        self.url, self.token = url.rstrip("/"), token
        self.operations = {
            operation["operationId"]: (method.upper(), path, operation)
            for path, methods in self.send("GET", "/openapi.json")["paths"].items()
            for method, operation in methods.items()
        }

    def call(self, operation_id, **arguments):
        """Each argument goes into the path or the query if the description says so, or else the body."""
        method, path, operation = self.operations[operation_id]
        query = {}
        for parameter in operation.get("parameters", ()):
            name = parameter["name"]
            if parameter["in"] == "path":
                path = path.replace(f"{{{name}}}", quote(arguments.pop(name), safe=""))
            elif name in arguments:
                query[name] = arguments.pop(name)
        body = json.dumps(arguments).encode() if "requestBody" in operation else None
        return self.send(method, f"{path}?{urlencode(query, doseq=True)}", body)

    def send(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with urlopen(Request(self.url + path, body, headers, method=method), timeout=60) as response:
            return json.load(response)


def record(client, path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        answers = [row | {"correct": row["correct"] == "1"} for row in csv.DictReader(file)]
    counts = client.call("record_answers", answers=answers)
    print(f"Recorded {counts['recorded']} answers; {counts['repeated']} were there already.")


def ask(client, learner, activity):
    following = client.call("next_objects", learner=learner)
    report = client.call("check", order=[activity], knows=following["knows"], proofs=False)
    print(f"{learner} {'can' if report['ok'] else 'cannot'} start {activity}.")
    for gap in report["gaps"]:
        needed = " or ".join(report["classes"][name]["label"] or name for name in gap["any_of"])
        print(f"  Needs {needed}. {gap['message']}")
    print("Next:", ", ".join(each["title"] for each in following["objects"]) or "nothing")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--record", metavar="FILE", help="answers: learner, event_id, skill, correct")
    parser.add_argument("--ask", nargs=2, metavar=("LEARNER", "ACTIVITY"))
    options = parser.parse_args()
    try:
        client = Client(options.url, os.environ.get("SKILLGLUE_TOKEN", ""))
        if options.record:
            record(client, options.record)
        if options.ask:
            ask(client, *options.ask)
    except HTTPError as problem:
        sys.exit(f"error: {json.load(problem)['detail']}")
    except URLError as error:
        sys.exit(f"error: cannot reach {options.url}: {error.reason}")


if __name__ == "__main__":
    main()
