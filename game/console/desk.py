"""What all pages share while the console runs."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from game.console.studio import Studio
from game.records.store import Store
from intent.errors import UserError

if TYPE_CHECKING:
    from game.play.game_process import GameProcess
    from game.play.jobs import Job


class Notice(NamedTuple):
    words: str
    bad: bool = False


class Offer(NamedTuple):
    """A programme file that waits for the patient to allow its inputs."""

    id: str
    inputs: Sequence[str]
    file: bytes


class Desk:
    def __init__(self, root: str, quit_soon: Callable[[], None]) -> None:
        self.root, self.quit_soon = root, quit_soon
        self.store = Store()
        self.studio = Studio()
        self.notices: deque[Notice] = deque(maxlen=3)
        """For the next page that is shown."""
        self.offer: Offer | None = None
        self.game: GameProcess | None = None
        """The game that runs, or that ran last."""
        self.devices = threading.Lock()
        """Held while cameras are being listed or the game is being started, since both open them."""

    @property
    def playing(self) -> bool:
        return self.game is not None and self.game.running

    def start(self, job: "Job") -> None:
        from game.play.game_process import GameProcess

        with self.devices:
            if self.game and self.game.running:
                if self.game.job == job:
                    return  # A double click.
                raise UserError("The game window is open already. Finish there first.")
            self.forget_game()
            self.game = GameProcess(job, self.store.folder)

    def forget_game(self) -> None:
        """A game that still runs goes on without the console."""
        game, self.game = self.game, None
        if game:
            game.close()

    def close(self) -> None:
        self.forget_game()
        self.studio.close()
        self.store.close()
