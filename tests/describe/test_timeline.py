from datetime import date, timedelta

from describe.samples import sample_of
from hypothesis import given
from hypothesis import strategies as st

from topictide.describe.timeline import find_events, find_phases

START = date(2026, 6, 1)


def test_a_timeline_has_the_beginning_and_a_quiet_turning_point_but_no_stray_or_routine_day():
    usual = "Averly dockers strike over pay as harbour talks drag on"
    days = {
        0: ["A chess club meets"],
        1: ["Averly dockers walk out of the harbour and strike over pay"],
        **{day: [f"{usual}{'.' * (5 * day + at)}" for at in range(5)] for day in range(2, 9)},
        6: [
            "Police arrest union leader Brannock at Averly dockers strike",
            "Averly strike: police arrest Brannock",
        ],
        9: ["Averly dockers end harbour strike with pay deal after Brannock is freed"],
    }
    dated = [(START + timedelta(day), text) for day, texts in sorted(days.items()) for text in texts]
    events = find_events(sample_of(*(text for _, text in dated), days=[day for day, _ in dated]))
    told = {(event.day - START).days: event for event in events}
    assert list(told) == [1, 2, 6, 9]
    assert ("arrest" in told[6].headline, told[6].document_count) == (True, 2)


def test_a_curve_rises_peaks_rests_and_returns():
    counts = [1, 2, 30, 25, 3, 20, 2, 0, 0, 1, 18, 4, 1]
    phases = find_phases({START + timedelta(day): count for day, count in enumerate(counts)})
    assert [(phase.name, phase.first_on.day, phase.last_on.day) for phase in phases] == [
        ("rise", 1, 2),
        ("peak", 3, 6),
        ("lull", 7, 10),
        ("resurgence", 11, 11),
        ("decline", 12, 13),
    ]


@given(st.dictionaries(st.integers(0, 900), st.integers(0, 50)))
def test_phases_hold_every_document_once(offsets):
    counts = {START + timedelta(day): count for day, count in offsets.items()}
    phases = find_phases(counts)
    assert sum(phase.document_count for phase in phases) == sum(counts.values())
    for _, first_on, last_on, count in phases:
        assert count == sum(counts[day] for day in counts if first_on <= day <= last_on)
