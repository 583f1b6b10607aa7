"""The window that shows a live camera while it is calibrated."""

import math
import time

import pygame

from intent.sources.source import Frame, Source
from intent.tags.lens_calibration import ENOUGH_VIEWS, LensCalibration

LONGEST_S = 180.0
_WIDTH_PX = 960
_BANNER_PX = 56
_POLL_S = 0.01
_FOUND = (60, 220, 120)


def gather_views(source: Source[Frame], calibration: LensCalibration) -> None:
    """Go on until there are enough views of the board, the window is closed, or time is up."""
    pygame.display.init()
    pygame.font.init()
    try:
        pygame.display.set_caption("mirrorhand")
        window, font = (
            pygame.display.set_mode((_WIDTH_PX, _WIDTH_PX * 9 // 16 + _BANNER_PX)),
            pygame.Font(None, 32),
        )
        end_s = time.perf_counter() + LONGEST_S
        while calibration.views < ENOUGH_VIEWS and time.perf_counter() < end_s and not _closed():
            for frame in source.read(math.inf):
                calibration.push(frame)
                _draw(window, font, frame, calibration)
            time.sleep(_POLL_S)
    finally:
        pygame.quit()


def _closed() -> bool:
    return any(
        event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE)
        for event in pygame.event.get()
    )


def _draw(window: pygame.Surface, font: pygame.Font, frame: Frame, calibration: LensCalibration) -> None:
    picture = pygame.image.frombuffer(
        frame.image.tobytes(), (frame.image.shape[1], frame.image.shape[0]), "BGR"
    )
    for x, y in calibration.latest.pixels.tolist() if calibration.latest else []:
        pygame.draw.circle(picture, _FOUND, (x, y), picture.width / 200)
    place = picture.get_rect().fit((0, _BANNER_PX, window.width, window.height - _BANNER_PX))
    asked = (
        "Tilt the board a new way, and hold it still."
        if calibration.latest
        else "Show the board to the camera."
    )
    window.fill("black")
    window.blit(pygame.transform.flip(pygame.transform.smoothscale(picture, place.size), True, False), place)
    window.blit(font.render(f"{calibration.views} of {ENOUGH_VIEWS}.  {asked}", True, "white"), (20, 17))
    pygame.display.flip()
