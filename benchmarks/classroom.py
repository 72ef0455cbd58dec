"""A class of 300 learners and 100 skills, three questions on each, through the pages and the API."""

import random
from functools import partial

from benchmarks.harness import AFTERWARDS, Comparison, Work
from benchmarks.serving import served


def sheet(setting, seed=0):
    """Skills lie in chains of five, and each learner has got some way along each chain."""
    rng, skills = random.Random(seed), setting.size(100, 10)
    rows = [["Student", *(f"Q{n}" for n in range(3 * skills))]]
    for learner in range(setting.size(300, 5)):
        reach = [rng.randint(0, 5) for _ in range(skills // 5)]
        has = [skill % 5 < reach[skill // 5] for skill in range(skills) for _ in range(3)]
        rows.append([f"s{learner}", *(str(int(rng.random() < (0.9 if known else 0.2))) for known in has)])
    return "\n".join(map(",".join, rows)).encode()


def serve_class(setting):
    skills, course = range(setting.size(100, 10)), setting.folder / "classroom.csv"
    lessons = (
        f"{kind}{n},{f'skill{n - 1}' if n % 5 else ''},skill{n},{minutes}\n"
        for n in skills
        for kind, minutes in (("video", 10), ("game", 15))
    )
    course.write_text("id,requires,teaches,minutes\n" + "".join(lessons))
    client = AFTERWARDS.enter_context(served(course))
    questions = [{"item": f"Q{n}", "skills": [f"skill{n // 3}"]} for n in range(3 * len(skills))]
    _send(client, "PUT", "/api/v1/tests/t", sheet(setting))
    _send(client, "PATCH", "/api/v1/tests/t/questions", {"questions": questions})
    return client


def _send(client, *request):
    status, body = client.send(client.request(*request))
    assert status == 200, body


def _route(setting, method, path, body=lambda setting, repeat: None):
    client = serve_class(setting)
    bodies = [body(setting, repeat) for repeat in range(5)]
    return Work(lambda repeat: _send(client, method, path.format(repeat), bodies[repeat]))


def _new_sheet(setting, repeat):
    return sheet(setting, repeat + 1)


def _answer(setting, repeat):
    return {"answers": [{"learner": "s0", "event_id": str(repeat), "skill": "skill0", "correct": True}]}


COMPARISONS = [
    Comparison(name, title, partial(_route, method=method, path=path, **more), {}, in_process=False)
    for name, title, method, path, more in (
        ("class-page", "The page of 300 learners and 100 skills", "GET", "/learners/class?test=t", {}),
        ("class-lessons", "The page of their lessons", "GET", "/learners/lessons?test=t", {}),
        ("class-mastery", "Their statuses by HTTP", "GET", "/api/v1/tests/t/mastery", {}),
        ("class-upload", "Replacing their 90,000 answers", "PUT", "/api/v1/tests/t", {"body": _new_sheet}),
        ("learner-page", "One learner's page", "GET", "/learner?id=s{}", {}),
        ("learner-mastery", "One learner's mastery by HTTP", "GET", "/api/v1/learners/s{}/mastery", {}),
        ("learner-next", "What they can take next", "GET", "/api/v1/learners/s{}/next", {}),
        ("learner-choice", "Choosing their lesson", "POST", "/api/v1/learners/s{}/choices", {}),
        ("learner-answer", "Recording an answer", "POST", "/api/v1/answers", {"body": _answer}),
    )
]
