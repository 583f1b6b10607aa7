"""A rhythm game: each finger has a key, and beads roll in to be played as a tune."""

from collections.abc import Sequence
from random import Random

from pydantic import Field

from game.exercises.attempt import Attempt, Hand, Posture, Task, scaled
from game.exercises.level import AdaptiveLevel, SingleMovement, movements_field
from game.exercises.results import Outcome
from game.exercises.staging import BRIGHT, CREAM, SLATE, cube, unit
from game.scene import TABLE_HEIGHT_M, Hud, Limb, Prop, Scene, Sound
from game.words import movement_name, text
from intent.hand.joints import JOINT_INDEX
from intent.messages import Intent, Placement

NOTES: tuple[Sound, ...] = ("note1", "note2", "note3", "note4", "note5")
BEAT_S = (3.2, 1.4)
WINDOW_S = (0.8, 0.35)
"""How early or late a note may be. Each pair is for the easiest and the hardest difficulty."""
ARRIVAL = 0.72
"""The share of its beat at which a bead reaches the key."""
PRESSED, RELEASED = 0.4, 0.25
LEAD_S = 0.4
"""A person sees the bead coming, and starts this early."""

LANE_M, KEY_Z_M, BEAD_GAP_M, BEADS_SHOWN = 0.056, -0.2, 0.11, 3
PALM_DOWN_DEG = 80.0
KEYS_X_M = -0.125
OVER_THE_KEYS = Placement((KEYS_X_M, -0.04, 0.06))


class RhythmLevel(AdaptiveLevel):
    movements: tuple[SingleMovement, ...] = movements_field(
        "One for each key, from the thumb's side.", len(NOTES)
    )
    rest_s: float = Field(0, title="Rest", description="None: the tune runs on.", ge=0, le=0)


class Rhythm(Attempt[RhythmLevel]):
    level_model = RhythmLevel
    framing = "table"

    @classmethod
    def plan(cls, level: RhythmLevel, movements: Sequence[str], random: Random) -> list[Task]:
        """Compose in phrases that run up or down the keys, which are tuneful and easy to foresee."""
        tasks: list[Task] = []
        for phrase in range(level.repetitions):
            order = list(movements[:: -1 if phrase % 2 else 1])
            if phrase % 3 == 2:
                random.shuffle(order)
            tasks += map(Task, order)
        return tasks

    def start(self) -> None:
        self.beat_s = self.graded(*BEAT_S)
        self.due_s = ARRIVAL * self.beat_s
        self.was_released = False
        self.off_by_s: float | None = None

    @property
    def asked(self) -> Posture:
        return (
            scaled(self.target, 0.8) if self.off_by_s is None and self.elapsed_s > self.due_s - LEAD_S else {}
        )

    def _depth(self, posture: Posture, movement: str) -> float:
        return posture.get(movement, 0.0) / self.turn.phantom.range_of(movement)

    @property
    def photogenic(self) -> bool:
        return self.elapsed_s > self.due_s - LEAD_S / 2

    def step(self, intent: Intent, step_s: float) -> Outcome | None:
        depth = self._depth(intent.posture, self.task.movement)
        deepest = max(self._depth(intent.posture, movement) for movement in self.turn.in_play)
        off_by_s, window_s = abs(self.elapsed_s - self.due_s), self.graded(*WINDOW_S)
        self.was_released |= depth < RELEASED
        if (
            self.off_by_s is None
            and self.was_released
            and depth >= max(PRESSED, deepest)
            and off_by_s <= window_s
        ):
            self.off_by_s = off_by_s
            self.sounds.append(NOTES[self.turn.in_play.index(self.task.movement)])
        if self.elapsed_s < self.beat_s:
            return None
        if self.off_by_s is None:
            return Outcome(False, 0.0)
        return Outcome(True, 1 - 0.3 * self.off_by_s / window_s, {"timing_error_s": self.off_by_s})

    def _lane_x_m(self, lane: int) -> float:
        return KEYS_X_M + (lane - (len(self.turn.in_play) - 1) / 2) * LANE_M

    def _keyboard(self, posture: Posture) -> list[Prop]:
        length_m = BEAD_GAP_M * BEADS_SHOWN + 0.08
        width_m = LANE_M * len(self.turn.in_play) + 0.016
        middle_m = KEY_Z_M + 0.045 - length_m / 2
        props = [Prop("box", (KEYS_X_M, TABLE_HEIGHT_M + 0.003, middle_m), (width_m, 0.006, length_m), SLATE)]
        for lane, movement in enumerate(self.turn.in_play):
            x_m, depth = self._lane_x_m(lane), unit(self._depth(posture, movement))
            key_m = (x_m, TABLE_HEIGHT_M + 0.012 - 0.006 * depth, KEY_Z_M)
            props += [
                Prop("box", (x_m, TABLE_HEIGHT_M + 0.006, middle_m), (0.002, 0.001, length_m - 0.02), CREAM),
                Prop("ring", key_m, (0.046, 0.008, 0.046), BRIGHT[lane], glow=0.2 + 0.7 * depth),
            ]
        return props

    def _beads(self, at_s: float) -> list[Prop]:
        props = []
        for ahead, task in enumerate(self.turn.plan[self.index : self.index + BEADS_SHOWN + 1]):
            beats = ahead + ARRIVAL - at_s / self.beat_s
            lane = self.turn.in_play.index(task.movement)
            played = not ahead and self.off_by_s is not None
            gone = unit(-beats / (1 - ARRIVAL))
            rise_m = 0.09 * gone if played else 0.0
            z_m = KEY_Z_M - BEAD_GAP_M * (max(beats, 0.0) if played else beats)
            place_m = (self._lane_x_m(lane), TABLE_HEIGHT_M + 0.022 + rise_m, z_m)
            size_m = 0.03 * unit(BEADS_SHOWN - beats + 0.01) ** 0.5 * (1 - gone**3)
            if size_m > 0:
                props.append(Prop("ball", place_m, cube(size_m), BRIGHT[lane], glow=0.9 if played else 0.15))
        return props

    def scene(self, hand: Hand) -> Scene:
        at_s = min(self.elapsed_s + hand.ahead_s, self.beat_s)
        pose = hand.pose.copy()
        if not {"pronation", "supination"} & set(self.turn.in_play):
            pose[JOINT_INDEX["forearm_rot"]] = PALM_DOWN_DEG
        hits = [bool(outcome and outcome.completed) for outcome in reversed(self.turn.earlier[: self.index])]
        run = [*hits, False].index(False)
        hud = Hud(
            instruction=movement_name(self.task.movement) if self.off_by_s is None else text("rhythm.played"),
            hint=text("rhythm.run", count=run) if run > 1 else "",
            ring=unit(at_s / self.due_s),
        )
        props = (*self._keyboard(hand.posture), *self._beads(at_s))
        return Scene((Limb(pose, placement=OVER_THE_KEYS),), props, hud)


EXERCISE = Rhythm
