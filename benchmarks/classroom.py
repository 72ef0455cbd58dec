"""A class of 300 learners and 100 skills, three questions on each, through the pages and the API."""

import random
from functools import partial

from benchmarks.harness import duration, time_each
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


def _write_course(setting, skills):
    lessons = (
        f"{kind}{n},{f'skill{n - 1}' if n % 5 else ''},skill{n},{minutes}\n"
        for n in range(skills)
        for kind, minutes in (("video", 10), ("game", 15))
    )
    course = setting.folder / "classroom.csv"
    course.write_text("id,requires,teaches,minutes\n" + "".join(lessons))
    return course


def _requests(setting, repeat):
    """The upload comes first, so the class's page finds nothing worked out."""
    learner = f"/api/v1/learners/s{repeat}"
    answer = {"learner": "s0", "event_id": str(repeat), "skill": "skill0", "correct": True}
    return {
        "Replacing their answers": ("PUT", "/api/v1/tests/t", sheet(setting, repeat + 1)),
        "The class's page": ("GET", "/learners/class?test=t"),
        "The page of their lessons": ("GET", "/learners/lessons?test=t"),
        "Their statuses by HTTP": ("GET", "/api/v1/tests/t/mastery"),
        "One learner's page": ("GET", f"/learner?id=s{repeat}"),
        "One learner's mastery by HTTP": ("GET", f"{learner}/mastery"),
        "What they can take next": ("GET", f"{learner}/next"),
        "Choosing their lesson": ("POST", f"{learner}/choices"),
        "Recording an answer": ("POST", "/api/v1/answers", {"answers": [answer]}),
    }


def report(setting):
    skills = setting.size(100, 10)
    questions = [{"item": f"Q{n}", "skills": [f"skill{n // 3}"]} for n in range(3 * skills)]
    with served(_write_course(setting, skills)) as client:
        client.ask("PUT", "/api/v1/tests/t", sheet(setting))
        client.ask("PATCH", "/api/v1/tests/t/questions", {"questions": questions})
        runs = [
            time_each({name: partial(client.ask, *sent) for name, sent in _requests(setting, repeat).items()})
            for repeat in range(setting.size(3, 1))
        ]
    yield f"\n| {setting.size(300, 5)} learners and {skills} skills | Time |\n|---|---|"
    for name in runs[0]:
        yield f"| {name} | {duration(min(run[name] for run in runs))} |"
