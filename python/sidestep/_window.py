"""A battle in a window, which Gymnasium's ``play`` runs. Only this file needs pygame."""

import contextlib
import math
import os
import signal
import time
import warnings
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
import pygame

from sidestep import _keys
from sidestep._battle import Battle
from sidestep._errors import RefusedError

with warnings.catch_warnings():
    # It asks for matplotlib, which only its plots need.
    warnings.filterwarnings("ignore", ".*matplotlib")
    from gymnasium.utils.play import play

_COUNTDOWN_SECONDS, _ROUND_END_SECONDS = 3.0, 1.5
# `play` sees only the keys that are down at a frame, so at a lower rate it would miss a tap.
_LEAST_FPS = 20
# In the pixels of the game's picture.
_BAR_HEIGHT, _FONT_SIZE = 22, 18
_LARGEST_ZOOM, _SHARE_OF_DESKTOP = 1.5, 0.85
#: What the two numbers in the middle of each game's scoreboard count.
_SCORES = {"duel": "Shots dodged : hits taken", "arena": "Goals : hits taken"}
_TEXT, _BACKGROUND = (235, 238, 245), (0, 0, 0)


def show(battle: Battle, speed: float) -> bool:
    """Lets a person play `battle` until it is over or they stop. Returns whether a signal stopped it."""
    try:
        _open_display()
        pygame.display.set_caption(f"Sidestep: the {battle.game} against {battle.info['shooter']}")
        window = _Window(battle, speed)
        with _signals_closing(window):
            play(window, fps=window.fps, keys_to_action=window.keys_to_action, noop=window.keys_to_action[""])
        return window.is_interrupted
    finally:
        pygame.quit()


def _open_display() -> None:
    try:
        pygame.display.init()
    except pygame.error as error:
        raise RefusedError(f"cannot open a window: {error}") from None
    # Without a screen, SDL falls back on a driver that shows nothing.
    if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER"):
        raise RefusedError(
            "cannot open a window, since there is no display; play on a desktop, or over ssh -X"
        )
    pygame.font.init()


@contextlib.contextmanager
def _signals_closing(window: "_Window") -> Iterator[None]:
    """Has Ctrl-C and SIGTERM close `window` between two steps, since an interrupted step is lost."""

    def close(*_: object) -> None:
        window.is_interrupted = True

    before = {number: signal.signal(number, close) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class _Window(gymnasium.Env[Any, Any]):
    """What ``play`` steps once a frame. Its action is whether Space is down, and the game's action.

    It never reports the end of a round, since ``play`` would start the next at once and go on for ever.
    """

    render_mode = "rgb_array"

    def __init__(self, battle: Battle, speed: float) -> None:
        self._battle = battle
        self._controls = _keys.controls(battle.game, battle.env.config)
        self.action_space = gymnasium.spaces.Tuple((gymnasium.spaces.Discrete(2), battle.env.action_space))
        self.keys_to_action: dict[Any, tuple[int, Any]] = {}
        for held, action in self._controls.keys_to_action().items():
            self.keys_to_action |= {held: (0, action), (*held, pygame.K_SPACE): (1, action)}

        steps_per_second = speed * battle.turns_per_second / battle.env.config["frame_skip"]
        self._frames_per_step = math.ceil(_LEAST_FPS / steps_per_second)
        self.fps = round(steps_per_second * self._frames_per_step)
        self._frame = 0
        # Slow motion leaves the waits as they are.
        self._wait_scale = 1 / max(1.0, speed)
        self._wait(_COUNTDOWN_SECONDS)
        self._is_paused = self._was_space_down = self.is_interrupted = False

        height, width, _ = battle.env.render().shape
        room = _SHARE_OF_DESKTOP * pygame.display.get_desktop_sizes()[0][1]
        zoom = min(_LARGEST_ZOOM, room / (height + 2 * _BAR_HEIGHT))
        self._field = pygame.Rect(0, round(zoom * _BAR_HEIGHT), round(zoom * width), round(zoom * height))
        self._canvas = pygame.Surface((self._field.width, self._field.bottom + self._field.top))
        self._font = pygame.font.Font(None, round(zoom * _FONT_SIZE))

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[None, dict[str, Any]]:
        """The battle is at its start already."""
        return None, {}

    def step(self, action: tuple[int, Any]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        is_space_down, move = action
        if is_space_down and not self._was_space_down:
            self._is_paused = not self._is_paused
        self._was_space_down = bool(is_space_down)
        is_waiting = self._is_paused or self._seconds_to_wait() > 0
        if self.is_interrupted or (self._battle.is_over and not is_waiting):
            pygame.event.post(pygame.event.Event(pygame.QUIT))
        elif not is_waiting:
            self._advance(move)
        # `play` draws nothing after an observation of None.
        return (), 0.0, False, False, {}

    def _advance(self, move: Any) -> None:
        if self._battle.is_round_over:
            self._battle.start_next_round()
            self._wait(_COUNTDOWN_SECONDS)
        else:
            self._frame += 1
            if self._frame % self._frames_per_step == 0:
                self._battle.step(move)
            if self._battle.is_round_over:
                self._wait(_ROUND_END_SECONDS)

    def _wait(self, seconds: float) -> None:
        self._resumes_at = time.monotonic() + seconds * self._wait_scale

    def _seconds_to_wait(self) -> float:
        return self._resumes_at - time.monotonic()

    def render(self) -> Any:
        picture = self._battle.env.render()
        surface = pygame.image.frombuffer(picture.tobytes(), picture.shape[1::-1], "RGB")
        self._canvas.fill(_BACKGROUND)
        self._canvas.blit(pygame.transform.smoothscale(surface, self._field.size), self._field)
        middle_of_bar = self._field.top // 2
        self._write(self._status(), middle_of_bar)
        self._write(self._message(), self._field.bottom + middle_of_bar)
        width, height = self._canvas.get_size()
        return np.frombuffer(pygame.image.tobytes(self._canvas, "RGB"), np.uint8).reshape(height, width, 3)

    def _write(self, text: str, y: int) -> None:
        line = self._font.render(text, True, _TEXT)
        self._canvas.blit(line, line.get_rect(center=(self._field.centerx, y)))

    def _status(self) -> str:
        battle, config = self._battle, self._battle.env.config
        seconds_left = math.ceil((config["max_turns"] - battle.info["turn"]) / battle.turns_per_second)
        parts = [f"Round {battle.info['round'] + 1} of {config['rounds']}", _SCORES[battle.game]]
        return "          ".join([*parts, f"{seconds_left} s left"])

    def _message(self) -> str:
        if self._is_paused:
            return "Paused. Space goes on, and Esc stops."
        if self._battle.is_over:
            return "The battle is over. Your result follows in the terminal."
        if self._battle.is_round_over:
            return "The round is over."
        if (seconds := self._seconds_to_wait()) > 0:
            return f"You are blue. {self._controls.help}. Starting in {math.ceil(seconds)}"
        return f"{self._controls.help}. Space pauses, and Esc stops."
