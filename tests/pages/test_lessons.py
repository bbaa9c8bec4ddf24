import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from qtpsvm.lessons import LESSONS
from qtpsvm.links import open_link

every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)


def test_the_lecture_fills_fifty_minutes():
    assert sum(lesson.minutes for lesson in LESSONS) == 50


@every_lesson
@pytest.mark.parametrize("downloaded", [False, True], ids=["offline", "with Fourclass"])
def test_every_claim_holds(lesson, downloaded, request):
    if downloaded:
        request.getfixturevalue("real_data")
    assert lesson.claims
    for claim in lesson.claims:
        view = open_link(lesson.address).changed(dict(parse_qsl(claim.get("set", ""))))
        assert view.problems == [] and claim["says"] in lesson.explain
        fact = view.figure().facts[claim["fact"]]
        fact = float(fact[claim["item"]] if "item" in claim else fact)
        if "near" in claim:
            assert fact == pytest.approx(claim["near"], abs=claim.get("within", 1e-9)), claim
        else:
            assert fact > claim["above"] if "above" in claim else fact < claim["below"], claim


@every_lesson
def test_explain_shows_a_picture_that_a_claim_is_about(lesson):
    shown = open_link(lesson.answered)
    claimed = (
        open_link(lesson.link).changed(dict(parse_qsl(c.get("set", "")))) for c in lesson.claims
    )
    same = [view for view in claimed if view.link == shown.link]
    assert shown.problems == [] and (same or shown.scene.player.name in lesson.outcome)


@every_lesson
def test_no_number_in_an_explanation_goes_unchecked(lesson):
    def numbers(text):
        return {float(n) for n in re.findall(r"(?<![\w.])[0-9]+(?:\.[0-9]+)?", text)}

    checked = numbers(" ".join(c["says"] + " " + c.get("set", "") for c in lesson.claims))
    assert numbers(lesson.explain) <= checked | {round(100 * n, 6) for n in checked}


def test_the_lecturers_guide_lists_every_step_and_only_working_links():
    guide = (Path(__file__).parents[2] / "docs" / "lecturing.md").read_text(encoding="utf-8")
    links = re.findall(r"http://127\.0\.0\.1:8501(/[^)\s]+)", guide)
    assert {lesson.address for lesson in LESSONS} <= set(links)
    assert [problem for link in links for problem in open_link(link).problems] == []
