from datetime import date, datetime, timedelta

import pytest

from game.console.charts import DAY_S, Series, chart
from game.console.course import Course
from game.records.database import new_id
from game.records.sessions import Beginning
from game.records.store import Store
from game.session.programme import Profile
from game.session.records import Answer, SessionEnd


@pytest.fixture
def records():
    with Store() as store:
        yield store


def course_of(store, *sessions):
    """Each session is its input, its minutes of dose, and the pain before and after."""
    patient = store.patients.add(Profile(pseudonym="P", side="left"))
    for day, (source, minutes, before, after) in enumerate(sessions):
        started = datetime(2026, 3, 1).astimezone() + timedelta(day)
        session = Beginning(new_id(), patient.id, started, "session", "clinic", 1, (source,))
        store.sessions.begin(session)
        for position, (moment, pain) in enumerate([("before", before), ("after", after)]):
            if pain is not None:
                store.sessions.add(session.id, position, Answer(0, moment, 0, "phantom_pain", pain))
        store.sessions.add(session.id, 2, SessionEnd("finished", 900, 800, 60 * minutes, 0))
    return patient, Course(store, patient.id)


def read_off(drawn, number):
    """Return a series' values as a reader would take them from the axes."""

    def along(ticks, pixel):
        (start, least), (end, most) = ticks[0], ticks[-1]
        return round(float(least) + (pixel - start) / (end - start) * (float(most) - float(least)), 1)

    return [(along(drawn.x_ticks, x), along(drawn.y_ticks, y)) for x, y in drawn.series[number].points]


def test_pain_is_plotted_against_the_dose_taken_by_then(records):
    _, course = course_of(records, ("tags:0", 10, 7, 5), ("tags:0", 20, 6, None), ("tags:0", 5, 4, 0))
    assert read_off(course.dose_chart, 0) == [(0, 7), (10, 6), (30, 4)]
    assert read_off(course.dose_chart, 1) == [(10, 5), (35, 0)]
    assert course.mean_change == -3


def test_a_trial_run_of_the_simulated_arm_is_no_part_of_a_patients_figures(records):
    _, course = course_of(records, ("sim", 10, 0, 0), ("tags:0", 3, 6, 5))
    assert (course.dose_s, course.mean_change, course.simulated) == (180, -1, False)


def test_a_follow_up_and_a_change_of_medication_fall_between_the_sessions_about_them(records):
    patient, course = course_of(records, ("keys", 0, 7, 5), ("keys", 0, None, None), ("keys", 0, 6, 6))
    records.notes.add(patient.id, "follow_up", day=date(2026, 3, 1), phantom_pain=6)
    records.notes.add(patient.id, "medication", "Halved", day=date(2026, 3, 2))
    drawn = course.pain_chart("phantom_pain", "Pain")
    (first, last), (follow_up,), (flag,) = drawn.series[0].points, drawn.series[2].points, drawn.flags
    assert first[0] < follow_up[0] < flag[0] < last[0]
    assert follow_up[1] == last[1]


@pytest.mark.parametrize("days", [[0], [0, 0.01], [0, 1], [0, 40], [0, 400], [0, 4000]])
@pytest.mark.parametrize("value", [0, 0.004, 7, 12345])
def test_any_span_of_dates_and_values_fits_the_chart_under_distinct_labels(days, value):
    drawn = chart("", [Series("", [(1.8e9 + DAY_S * day, value) for day in days])])
    left, top, right, bottom = drawn.box
    assert all(left <= x <= right and top <= y <= bottom for x, y in drawn.series[0].points)
    for ticks in (drawn.x_ticks, drawn.y_ticks):
        assert 1 <= len({label for _, label in ticks}) == len(ticks) <= 7


def test_a_long_series_is_drawn_as_means_of_neighbours():
    drawn = chart("", [Series("", [(x, 10 * (x % 2)) for x in range(60)])], x_label="Dose")
    assert read_off(drawn, 0) == [(x + 0.5, 5) for x in range(0, 60, 2)]
    assert drawn.averaged
