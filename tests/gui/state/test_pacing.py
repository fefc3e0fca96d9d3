import math

import pytest

from explorer.gui.state.pacing import Pacer, auto_phase, milliseconds_to_next_frame, steps_a_second


def started():
    """A pacer that began at time 0 and has taken its first step."""
    pacer = Pacer()
    pacer.start(0.0)
    assert pacer.take_due_steps(1.0, 0.0) == 1
    return pacer


@pytest.mark.parametrize("last_step", [200, 10_000, 1_000_000])
def test_auto_shows_three_slow_steps_and_then_a_good_part_of_the_run_in_seconds(last_step):
    seconds = [1 / steps_a_second("auto", step, last_step) for step in range(1, last_step)]
    assert seconds[:3] == [1 / 1.5] * 3 and seconds[3] < 0.2
    assert sum(seconds[: last_step // 8]) < 6
    assert 16 < sum(seconds) < 20


def test_each_phase_of_auto_has_its_own_words():
    assert [auto_phase(step, 3000) for step in (3, 4, 500)] == [
        "Slow start: one step at a time",
        "Speeding up…",
        "Fast forward: 200 steps per second",
    ]
    assert auto_phase(5, 12) == "Playing one step at a time"


def test_only_auto_changes_its_rate_to_reach_a_given_point():
    assert steps_a_second("auto", 7, 1000, span=500) == 100
    assert steps_a_second("auto", 7, 1000, span=3) == 2
    assert steps_a_second(12, 7, 1000, span=500) == 12
    assert steps_a_second("max", 7, 1000, span=500) == math.inf


def test_fractions_of_a_step_add_up_over_frames():
    pacer = started()
    steps = [pacer.take_due_steps(24, frame / 64) for frame in range(1, 65)]
    assert (sum(steps), max(steps)) == (24, 1)


def test_slow_play_waits_until_the_next_step_is_due():
    pacer = started()
    assert pacer.take_due_steps(0.5, 0.5) == 0
    assert pacer.milliseconds_to_next_step(0.5) == 1500
    assert pacer.take_due_steps(0.5, 2.0) == 1


def test_play_does_not_leap_ahead_after_a_stall():
    assert started().take_due_steps(100, 60.0) == 25
    assert started().take_due_steps(0.5, 60.0) == 1


@pytest.mark.parametrize(("multiplications", "share"), [(1000, 0.48), (1_000_000, 0.2)])
def test_at_full_speed_training_gets_a_share_of_the_frame(multiplications, share):
    pacer = Pacer()
    for _ in range(200):
        pacer.share_frame(0.05, multiplications)
    assert pacer.training_seconds == pytest.approx(share * 0.05)


def test_one_long_frame_barely_changes_the_time_for_training():
    pacer = Pacer()
    before = pacer.training_seconds
    pacer.share_frame(10.0, 0)
    assert before < pacer.training_seconds < 1.5 * before


def test_leaving_full_speed_gives_training_at_least_half_a_frame():
    pacer = started()
    pacer.share_frame(1 / 60, 1_000_000)
    assert pacer.training_seconds < 1 / 120
    pacer.take_due_steps(10, 0.1)
    assert pacer.training_seconds == 1 / 120


def test_only_full_speed_skips_the_wait_between_frames():
    assert milliseconds_to_next_frame("auto", 0.006) == 10
    assert milliseconds_to_next_frame(5, 0.5) == 0
    assert milliseconds_to_next_frame("max", 0.006) == 0


def test_side_panels_take_turns_in_every_other_frame():
    pacer, turns = Pacer(), []
    for frame in range(8):
        pacer.pass_turn(1 + frame / 60)
        turns.append(pacer.turn)
    assert turns == [1, None, 2, None, 3, None, 0, None]
