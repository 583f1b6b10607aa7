"""Synthesise assets/sounds: soft wooden and glass tones on a pentatonic scale, so that any two go together.

python scripts/make_sounds.py
"""

import wave
from pathlib import Path

import numpy as np

from intent.arrays import Floats

FOLDER = Path(__file__).resolve().parents[1] / "assets" / "sounds"
RATE_HZ = 22050
ATTACK_S = 0.008
"""Slow enough not to click or startle."""
SCALE_HZ = (392.00, 440.00, 493.88, 587.33, 659.26, 783.99)
WOOD = ((1.0, 1.0), (2.0, 0.12), (4.0, 0.1))
GLASS = ((1.0, 1.0), (2.0, 0.3), (3.0, 0.08))
"""Each overtone's pitch and strength, as a multiple of the fundamental's."""


def struck(pitch_hz: float, decay_s: float, timbre: tuple = WOOD, rise: float = 0.0) -> Floats:
    time_s = np.arange(round(5 * decay_s * RATE_HZ)) / RATE_HZ
    phase = 2 * np.pi * pitch_hz * time_s * (1 + rise * time_s)
    tone = sum(
        strength * np.sin(ratio * phase) * np.exp(-time_s * ratio / decay_s) for ratio, strength in timbre
    )
    return tone * np.minimum(time_s / ATTACK_S, 1) * np.minimum(time_s[::-1] / decay_s, 1)


def in_turn(tones: list[Floats], gap_s: float) -> Floats:
    starts = [round(number * gap_s * RATE_HZ) for number in range(len(tones))]
    mix = np.zeros(max(start + len(tone) for start, tone in zip(starts, tones, strict=True)))
    for start, tone in zip(starts, tones, strict=True):
        mix[start : start + len(tone)] += tone
    return mix


def sounds() -> dict[str, tuple[Floats, float]]:
    """Return each sound and its peak, as a share of full scale."""
    chance = np.random.default_rng(1)
    bubbles = [
        np.sin(np.pi * share) * struck(chance.uniform(450, 900) + 400 * share, 0.014, WOOD[:1], rise=7)
        for share in np.linspace(0.05, 0.95, 40)
    ]
    return {
        "tick": (struck(SCALE_HZ[3], 0.025), 0.14),
        "go": (in_turn([struck(SCALE_HZ[step], 0.1) for step in (0, 3)], 0.09), 0.22),
        "success": (in_turn([struck(SCALE_HZ[step], 0.18, GLASS) for step in (2, 3, 5)], 0.085), 0.28),
        # A miss is one low, plain note: news, and no reproach.
        "miss": (struck(SCALE_HZ[3] / 2, 0.13), 0.18),
        "finish": (in_turn([struck(SCALE_HZ[step], 0.32, GLASS) for step in (0, 2, 3, 4, 5)], 0.15), 0.3),
        "crack": (in_turn([struck(chance.uniform(900, 2200), 0.006) for _ in range(5)], 0.022), 0.16),
        "pour": (in_turn(bubbles, 0.022), 0.16),
        **{f"note{step + 1}": (struck(SCALE_HZ[step], 0.17), 0.28) for step in range(5)},
    }


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, (samples, peak) in sounds().items():
        with wave.open(str(FOLDER / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
            file.writeframes(np.round(32767 * peak * samples / np.abs(samples).max()).astype("<i2").tobytes())


if __name__ == "__main__":
    main()
