"""A batch of environments on a server, under every interface of this package."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sidestep import _policies, _seeds, _spaces
from sidestep._config import policy_file, wire_config, wire_variants
from sidestep._connection import Connection
from sidestep._errors import GunError, RefusedError, ResetNeeded, ServerTimeout, SidestepError, UnknownKeyword
from sidestep._guns import Gun, GunStepper, demand_no_new_guns
from sidestep._players import Guns
from sidestep._stepper import Pending, Stepper
from sidestep._wire import Array, Arrays, Message, Outcome, plain

_BULLETS = 16
_FRAMES_PER_REQUEST, _FRAME_BYTES_PER_REQUEST = 64, 64 << 20
# Gymnasium's and SB3's checkers reseed a few times, and so does a short test of a policy.
_RESEEDS_BEFORE_WARNING = 5
_NEVER_RESET = "call reset() before the first step()"
_COPIED_IN_CHILD = "a copy made in a forked child lacks the parent's episodes; call reset() or restore()"
_INTERRUPTED = "the last {}() was interrupted and its result is lost, so a reset() is needed"
_STEP_INTERRUPTED = _INTERRUPTED.format("step")


class Batch:
    """A session that `make` opened, and whether it may be stepped. A copy has a session of its own."""

    # The first release's pickles lack these.
    #: The resets that have made a learning opponent forget in mid-battle.
    _reseeds = 0
    #: The file of a teacher that is a policy. A copy needs it, wherever that is made.
    _policy: Array | None = None
    #: Whether pictures show the waves.
    _render_waves = False
    #: The policies that its configs name. It is replaced, and never changed.
    _files: _policies.Files = {}  # noqa: RUF012
    #: Those of a teacher that is a body and a gun.
    _teacher_files: _policies.Files = {}  # noqa: RUF012
    #: The callable shooters by name.
    guns: Mapping[str, Gun] = {}

    def __init__(
        self,
        game: str,
        envs: int,
        autoreset: str,
        /,
        *,
        endpoint: str | None = None,
        timeout: float | None = None,
        threads: int | None = None,
        teacher: str | os.PathLike[str] | None = None,
        true_bullets: bool | int = False,
        percept: bool = False,
        context: bool = False,
        hindsight: bool = False,
        points: bool = False,
        variants: Sequence[Mapping[str, Any]] | None = None,
        max_episode_steps: int | None = None,
        render_waves: bool = False,
        render_view: str | None = None,
        render_size: Sequence[int] | None = None,
        **config: Any,
    ) -> None:
        self._render_waves = render_waves
        self._address = (endpoint, timeout)
        self._teacher_files = _policies.Files()
        if (
            str(game).strip().lower() == "versus"
            and isinstance(teacher, str)
            and "+" in teacher
            and not os.path.isfile(teacher.strip())
        ):
            robot = wire_config({"opponent": [teacher]}, self._teacher_files)
            teacher = robot["opponent"][0]
        self._policy = policy_file(teacher)
        self._keys = {
            "game": game,
            "envs": envs,
            "autoreset": autoreset,
            "teacher": teacher,
            "true_bullets": _BULLETS if true_bullets is True else plain(true_bullets) or 0,
            "percept": percept,
            "context": context,
            "hindsight": hindsight,
            "points": points,
            "max_episode_steps": max_episode_steps,
            **({} if threads is None else {"threads": threads}),
            **({} if render_view is None else {"render_view": render_view}),
            **({} if render_size is None else {"render_size": plain(render_size)}),
        }
        files, guns = _policies.Files(), Guns()
        keys = {} if variants is None else {"variants": wire_variants(variants, files, guns)}
        config = wire_config(config, files, guns)
        if guns:
            self.guns = {name: Gun(name, guns[name]) for name in sorted(guns)}
            self._keys["guns"] = list(self.guns)
        try:
            self._open(files, config=config, **keys)
        except RefusedError as error:
            if unknown := re.match("unknown key `(.*?)`", str(error)):
                raise UnknownKeyword(f"unexpected keyword argument {unknown[1]!r}: {error}") from None
            raise

    def _open(self, files: _policies.Files, **keys: Any) -> None:
        connection = Connection(*self._address)
        listing, arrays = _policies.on_the_wire(files | self._teacher_files)
        arrays |= {} if self._policy is None else {"teacher_policy": self._policy}
        self.description, arrays = connection.open("make", arrays, **self._keys, **keys, **listing)
        _spaces.share_fields(self.description)
        self._note_configs(self.description, arrays)
        session = connection, self.description
        self._stepper = GunStepper(*session, self.guns) if self.guns else Stepper(*session)
        #: The step that `send` began.
        self._sent: Pending | None = None
        self.connection = connection
        self._never_reset = True
        #: Why a step would be refused, if it would.
        self._why_reset: str | None = _NEVER_RESET

    def _reopen(self) -> None:
        """Opens a new session, with each environment under the config that it had."""
        before, keys = self.description, {}
        if variants := before.get("variants"):
            # Variant 0 is the base, which stays first even if no environment has it.
            used, places = np.unique([0, *before["variant_of"]], return_inverse=True)
            keys = {"variants": [variants[index] for index in used], "variant_of": places[1:]}
        self._open(self._files, config=before["config"], **keys)

    @property
    def game(self) -> str:
        return str(self._keys["game"]).strip().lower()

    @property
    def num_envs(self) -> int:
        return int(self.description["envs"])

    @property
    def is_unseeded(self) -> bool:
        """Whether the next reset has no battles to carry on from."""
        return self._never_reset or not self.connection.is_usable

    def config(self, env: int) -> dict[str, Any]:
        """The config that the new rounds of `env` start under."""
        variants = self.description.get("variants")
        return {
            **self.description["config"],
            **(variants[self.description["variant_of"][env]] if variants else {}),
        }

    def reset(self, seed: _seeds.Seeds, mask: Array | None = None) -> Arrays:
        """Resets the environments of `mask`, or all. One that has never had a seed gets a random one."""
        seeds, seeded = _seeds.per_env(seed, self.num_envs)
        if not self.connection.is_usable:
            self._reopen()
        mask = np.ones(self.num_envs, bool) if mask is None else mask
        if self._why_reset and not mask.all():
            self._demand_nothing_sent("a reset() of only some environments")
            raise ResetNeeded(f"all environments must be reset, not only some: {self._why_reset}")
        header, arrays = self._change("reset", seeds=seeds, seeded=seeded | self._never_reset, mask=mask)
        if header["forgetful"]:
            self._count_reseed()
        return arrays

    def step(self, actions: ArrayLike) -> Outcome:
        return self._finish(self._start(actions))

    def send(self, actions: ArrayLike) -> None:
        self._sent = self._start(actions)

    def recv(self) -> Outcome:
        pending = self._sent
        if pending is None:
            if self._why_reset:
                raise ResetNeeded(self._why_reset)
            raise RefusedError("there is no step to recv(); allowed: one recv() after each send()")
        self._sent = None
        return self._finish(pending)

    def snapshot(self) -> bytes:
        return self.connection.call("snapshot")[1]["snapshot"].tobytes()

    def restore(self, snapshot: bytes) -> Arrays:
        if not isinstance(snapshot, bytes | bytearray | memoryview):
            raise RefusedError(f"a snapshot cannot be {snapshot!r:.80}; allowed: the bytes of snapshot()")
        if not self.connection.is_usable:
            self._reopen()
        header, arrays = self._change("restore", snapshot=np.frombuffer(bytes(snapshot), np.uint8))
        self._note_configs(header, arrays)
        return arrays

    def configure(self, keys: Mapping[str, Any], mask: Array | None = None) -> None:
        files, guns = _policies.Files(), {name: gun.function for name, gun in self.guns.items()}
        config = wire_config(keys, files, guns)
        demand_no_new_guns(guns, self.guns)
        listing, arrays = _policies.on_the_wire(files)
        arrays |= {} if mask is None else {"mask": mask}
        # A full reply is as long as all the variants, and drops those that no environment has any more. So
        # one is asked for only when they have doubled.
        brief = len(self.description["variants"]) < 2 * self._variants_told
        header, arrays = self.connection.call("configure", arrays, config=config, brief=brief, **listing)
        if "changes" not in header:
            self._note_configs(header, arrays)
            return
        self._files = self._files | _policies.of_reply(header, arrays)
        variants, variant_of = self.description["variants"], self.description["variant_of"]
        for envs, variant in header["changes"]:
            for env in envs:
                variant_of[env] = len(variants)
            variants.append(variant)

    def render(self, seat: int = 0) -> list[Array]:
        """A picture of each environment. In the player's view, it is for the learner in `seat`."""
        if seat == 0 and not self._render_waves and (ready := self._stepper.take_frames()) is not None:
            # To iterate over an array ends with an exception, which takes as long as the rest of this.
            return [ready[env] for env in range(len(ready))]
        height, width = self.description["render_size"]
        most = min(_FRAMES_PER_REQUEST, _FRAME_BYTES_PER_REQUEST // (height * width * 3))
        envs, frames = range(self.num_envs), list[Array]()
        for first in envs[::most]:
            some = list(envs[first : first + most])
            _, arrays = self.connection.call("render", rows=some, waves=self._render_waves, seat=seat)
            frames.extend(arrays["frames"])
        return frames

    def close(self) -> None:
        self.connection.close()
        self._stepper.close()
        self._sent = None
        self._why_reset = None

    def _start(self, actions: ArrayLike) -> Pending:
        if self._why_reset:
            self._demand_nothing_sent("another step")
            raise ResetNeeded(self._why_reset)
        actions = self._stepper.checked(actions)
        # Until its result is seen, nobody knows where the environments stand.
        self._why_reset = _STEP_INTERRUPTED
        try:
            return self._stepper.start(actions)
        except SidestepError as error:
            self._undo(error)
            raise

    def _finish(self, pending: Pending) -> Outcome:
        try:
            outcome = pending()
        except SidestepError as error:
            self._undo(error)
            raise
        self._why_reset = None
        if outcome[1]:
            _spaces.split_teacher_actions(outcome[1], self.description)
        return outcome

    def _change(self, op: str, **arrays: Array) -> Message:
        """A call that puts every environment in a known state, and drops a step that was sent."""
        why_reset, sent = self._why_reset, self._sent
        self._why_reset = _INTERRUPTED.format(op)
        self._stepper.drop_frames()
        self._sent = None
        try:
            reply = self.connection.call(op, arrays)
        except SidestepError as error:
            self._undo(error, why_reset, sent)
            raise
        self._why_reset = None
        self._never_reset = False
        _spaces.split_teacher_actions(reply[1], self.description)
        return reply

    def _undo(self, error: SidestepError, why_reset: str | None = None, sent: Pending | None = None) -> None:
        """A refusal changes nothing, and no reset brings back a server that is lost."""
        if not isinstance(error, ServerTimeout | GunError):
            self._why_reset = why_reset
            self._sent = sent

    def _demand_nothing_sent(self, what: str) -> None:
        if self._sent:
            raise RefusedError(f"{what} cannot follow send(); allowed: recv() first, or a reset() of all")

    def _note_configs(self, header: dict[str, Any], arrays: Arrays) -> None:
        self._files = _policies.of_reply(header, arrays)
        self.description |= {"config": header["config"], "variants": header.get("variants", [])}
        self.description["variant_of"] = header.get("variant_of")
        self._variants_told = len(self.description["variants"])

    def _count_reseed(self) -> None:
        self._reseeds += 1
        if self._reseeds == _RESEEDS_BEFORE_WARNING:
            warnings.warn(
                "reset() has had a seed again and again before the battle was over. Each seed starts a new "
                "battle, so learning guns and dodgers forget all, and are weaker than in the league. Seed "
                'only the first reset(), or make each episode a whole battle with episode="battle".',
                stacklevel=4,
            )

    def __getstate__(self) -> dict[str, Any]:
        state = {key: value for key, value in vars(self).items() if key not in ("connection", "_stepper")}
        if self.connection.is_inherited:
            # Only the parent can ask its server, and that may have moved on since the fork.
            return state | {"snapshot": None, "_sent": None, "_why_reset": _COPIED_IN_CHILD}
        self._demand_nothing_sent("a copy")
        return state | {"snapshot": None if self.connection.is_closed else self.snapshot()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        snapshot = state.pop("snapshot")
        vars(self).update(state)
        self._reopen()
        if snapshot is not None:
            self.restore(snapshot)
            self._never_reset = state["_never_reset"]
        if snapshot is not None or state["_why_reset"]:
            self._why_reset = state["_why_reset"]
