"""The lesson format, its settings and live numbers, and the judging of answers."""

from dataclasses import replace

import pytest

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid
from mdlgui.files.lessons.lesson import REVEAL, WHY, is_lesson, parse_lesson
from mdlgui.files.lessons.live_numbers import filled, holds
from mdlgui.files.lessons.questions import Question
from mdlgui.files.lessons.settings import AS_WRITTEN, changed, settings_of_line, settings_of_link

SOURCE = """\
# Curves

Which one?

Set: data=sine rows=20

## Step 1: Guess

Hide: verdict

Question: Which degree
wins?

- [ ] low
- [x] high

## Step: Measure

Set: noise=1

Question 2: What is the error?
**Answer:** 0.731 ± 0.01

Question: Explain.

Answer: SECRET words
that go on, SECRET too.

Try: [More rows](set:rows=300)

```
Question: only an example
```

### Why

Holds: train < true; rows = 300

Because.
"""


@pytest.mark.parametrize("source", [SOURCE, SOURCE.replace("\n", " \r\n")])
def test_steps_stages_and_questions_are_found(source):
    lesson = parse_lesson(source)
    guess, measure = lesson.steps
    assert (lesson.title, lesson.opening, lesson.settings) == ("Curves", "Which one?", "data=sine rows=20")
    assert guess.hides_verdict and [stage.button for stage in guess.stages] == ["", REVEAL]
    assert [(s.button, s.link) for s in measure.stages[1:]] == [("More rows", "set:rows=300"), (WHY, "")]
    assert measure.stages[2].claims == ["train < true", "rows = 300"]
    assert lesson.questions == [
        Question(1, "Which degree wins?", "choice", ("low", "high"), ("high",), prediction=True),
        Question(2, "What is the error?", "number", keys=("0.731 ± 0.01",), prediction=True),
        Question(3, "Explain.", keys=("SECRET words",), prediction=True),
    ]


def test_the_students_text_has_the_same_questions_and_no_answers():
    lesson = parse_lesson(SOURCE)
    assert not any(secret in lesson.for_students for secret in ("[x]", "0.731", "SECRET"))
    theirs = parse_lesson(lesson.for_students).questions
    assert [(q.prompt, q.kind, q.options, ()) for q in lesson.questions] == [
        (q.prompt, q.kind, q.options, q.keys) for q in theirs
    ]


def test_a_text_with_no_steps_stays_whole():
    body = "Set: the degree to 3.\n\n## Part 2\n\nTry: another one\n\n### Why\n\nAnswer: ____\n- [x] done"
    (step,) = parse_lesson(f"# Old\n\n{body}").steps
    assert [stage.blocks for stage in step.stages] == [[body]]
    assert is_lesson(f"Ana, 123\n{SOURCE}") and not is_lesson("My notes.\n## Steps taken")


@pytest.mark.parametrize(
    ("key", "right", "wrong", "unreadable"),
    [
        ("0.2 ± 0.1", ["0.3", "0,1", " .25", "1/4", "25 %", "2e-1"], ["0.31", "−0.2", ""], ["=1/5", "1/0"]),
        ("1250 +- 2%", ["1,250", "1275"], ["1276", "1.25"], ["1 2", "1e99999", "nan"]),
        ("90% ± 1%", ["0.89", "91%"], ["0.92"], []),
        ("3", ["3", "3.0"], ["3.01"], ["degree three"]),
    ],
)
def test_numbers_are_judged_as_students_type_them(key, right, wrong, unreadable):
    question = Question(1, "", "number", keys=(key,))
    for answers, mark in ((right, True), (wrong, False), (unreadable, None)):
        assert [question.is_right(answer) for answer in answers] == [mark] * len(answers)


def test_settings_change_the_experiment():
    line = 'data=moons rows=50 model=knn k=1..5 model=tree depth=2 k=3 groups="a b" shuffle=no tab=folds'
    found = changed(Experiment(seed=4), settings_of_line(line))
    assert found == replace(
        AS_WRITTEN,
        data=DataRef("builtin:moons", generator=GeneratorOptions(rows=50)),
        models=(ModelGrid.of("knn", k="3"), ModelGrid.of("tree", depth="2")),
        groups="a b",
        shuffle=False,
    )
    again = changed(found, settings_of_link("set:data-seed=next&target=Sales%3E8&groups="))
    assert (again.data.generator.seed, again.target, again.groups) == (1, "Sales>8", None)


@pytest.mark.parametrize("line", ["data=mine.csv", "rows=many", "shuffle=perhaps", "colour=red", 'cv="loo'])
def test_a_bad_setting_is_named(line):
    with pytest.raises(InputError, match=line.partition("=")[0]):
        changed(Experiment(), settings_of_line(line))


def test_live_numbers_are_filled_in_and_claims_compared():
    facts = {"train": 0.123456, "rows": 5000, "model": "[a](b)"}
    text = "{{train}} {{ train %}} {{rows}} {{model}} {{other}} {{ 7*7 }}"
    assert filled(text, facts) == r"0.123 12.3% 5,000 \[a\]\(b\) … {{ 7*7 }}"
    assert holds("0.1 < train < 2 * train <= rows", facts) and holds('model = "[a](b)"', facts)
    assert not any(holds(claim, facts) for claim in ("train > 1", "other = other", "model < 3", "train", ""))
