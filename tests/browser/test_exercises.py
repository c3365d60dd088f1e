"""A pencil problem is answered in the page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from docs._site.browsing import lesson_with
from refpca.teaching import KINDS, check, exercise
from tests.browser.reader import settled


def open_exercise(visit, kind):
    return visit(lesson_with(f'data-kind="{kind}"')).locator(f"[data-kind={kind}]")


def answer(form, letter, cells):
    """Type the cells, press Enter, and give the verdict."""
    question = form.locator(f"[data-letter={letter}]")
    for box, cell in zip(question.locator("input").all(), np.ravel(cells), strict=True):
        box.fill(str(cell))
    form.page.keyboard.press("Enter")
    return settled(form).locator(f"[data-letter={letter}] .verdict")


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_marked(visit, kind):
    form, X = open_exercise(visit, kind), exercise("student 1", kind=kind).X
    expect(answer(form, "a", [f"{total:.0f}/{len(X)}" for total in X.sum(axis=0)])).to_have_class("verdict right")
    expect(answer(form, "a", X.mean(axis=0) + 1)).to_contain_text("Not right")


def test_a_name_gives_its_own_problem_and_a_mistake_its_diagnosis(visit):
    form, problem = open_exercise(visit, "pca"), exercise("<i>Zoë</i>")
    form.get_by_label("Your name").fill("<i>Zoë</i>")
    form.get_by_role("button", name="Get my problem").click()
    assert settled(form).locator(".grid").first.locator("td").all_inner_texts() == [f"{x:g}" for x in problem.X.flat]
    slip = np.cov(problem.X.T, ddof=0).round(3)
    verdict = check(problem, "c", slip)
    assert verdict.mistakes == ("dividing by M",)
    expect(answer(form, "c", slip)).to_have_text(verdict.message)
    expect(answer(form, "a", ["<i>7</i>", "12"])).to_contain_text("<i>7</i>")
    expect(form.locator("i")).to_have_count(0)


def test_every_question_checked_while_python_loads_gets_its_verdict(visit):
    form = open_exercise(visit, "pca")
    form.evaluate("form => [...form.querySelectorAll('.question button')].slice(0, 3).forEach((one) => one.click())")
    expect(settled(form).locator(".verdict:not(:empty)")).to_have_count(3)


def test_answers_stay_folded_until_asked_for(visit):
    page = open_exercise(visit, "pca").page
    for summary in ["Show the worked answers", "Show the answers"]:
        folded = page.locator("details", has=page.get_by_text(summary, exact=True))
        expect(folded.locator("p").first).to_be_hidden()
        folded.locator("summary").first.click()
        expect(folded.locator("p").first).to_be_visible()
    expect(page.get_by_role("heading", name="In the documents")).to_be_visible()
