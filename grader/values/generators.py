"""The state of random generators, as data, so that another process can go on drawing from one."""

import contextlib
import random
import sys
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.values.pytorch.draw_order import Order, in_order, under_way
from grader.values.seeding import ENTROPY, reseed

States = dict[str, Any]  # Of the global generators, by their kinds.

_NEW: dict[str, Callable[[], Any]] = {
    "Random": lambda: random.Random(0),
    "RandomState": lambda: np.random.RandomState(0),
    "PCG64": lambda: np.random.default_rng(0),
    "torch": lambda: sys.modules["torch"].Generator(),
}


def kind_of(value: Any) -> str | None:
    kind = type(value)
    if kind in (random.Random, np.random.RandomState):
        return kind.__name__
    if kind is np.random.Generator:
        return "PCG64" if type(value.bit_generator) is np.random.PCG64 else None
    return "torch" if kind is getattr(sys.modules.get("torch"), "Generator", None) else None


def new(kind: str) -> Any:
    return _NEW[kind]()


def state_of(generator: Any) -> Any:
    """Equal states are `==`."""
    match kind_of(generator):
        case "Random":
            version, key, gauss = generator.getstate()
            return version, array("I", key).tobytes(), gauss
        case "RandomState":
            name, key, *rest = generator.get_state()
            return name, key.tobytes(), *rest
        case "PCG64":
            return generator.bit_generator.state
    return generator.get_state().numpy().tobytes()


def restore(generator: Any, state: Any) -> None:
    match kind_of(generator):
        case "Random":
            generator.setstate((state[0], tuple(array("I", state[1])), state[2]))
        case "RandomState":
            generator.set_state((state[0], np.frombuffer(state[1], np.uint32), *state[2:]))
        case "PCG64":
            generator.bit_generator.state = state
        case _:
            generator.set_state(sys.modules["torch"].tensor(np.frombuffer(state, np.uint8)))


def global_states() -> States:
    states = {kind: state_of(generator) for kind, generator in _global_generators().items()}
    if draws := under_way.get():
        states["order"] = tuple(draws.order), dict(draws.counts)
    return states | {"entropy": (ENTROPY.seed, ENTROPY.draws)}


def restore_global(states: States) -> None:
    for kind, generator in _global_generators().items():
        if kind in states:
            restore(generator, states[kind])
    if "order" in states and (draws := under_way.get()):
        draws.counts = Counter(states["order"][1])
    ENTROPY.seed, ENTROPY.draws = states.get("entropy", (ENTROPY.seed, ENTROPY.draws))


def drew_since_reseed() -> bool:
    """Say whether a generator of Python's or NumPy's was used without a seed. This seeds again."""
    if ENTROPY.draws:
        return True
    following = random.random(), np.random.random()
    reseed(ENTROPY.seed)
    return following != (random.random(), np.random.random())


@contextlib.contextmanager
def drawing_from(states: States | None) -> Iterator[States]:
    """Yield what is filled in afterwards: the states that changed. Ours are then as they were."""
    states, changed = states or {}, dict[str, Any]()
    starts_an_order = "order" in states and not under_way.get()
    with in_order(Order(*states["order"][0])) if starts_an_order else contextlib.nullcontext():
        own = global_states()
        restore_global(states)
        try:
            yield changed
        finally:
            start, end = own | states, global_states()
            changed |= {kind: state for kind, state in end.items() if state != start[kind]}
            restore_global({kind: state for kind, state in own.items() if state != end.get(kind)})


@contextlib.contextmanager
def noting_seeds(seeded: set[str]) -> Iterator[None]:
    """Within this, code that seeds a global generator adds that generator's kind to the set."""

    def noting(kind: str, seed: Callable[..., Any]) -> Callable[..., Any]:
        def note(*args: Any, **kwargs: Any) -> Any:
            seeded.add(kind)
            return seed(*args, **kwargs)

        return note

    places = [("Random", random, "seed"), ("RandomState", np.random, "seed")]
    if torch := sys.modules.get("torch"):
        places += [("torch", module, "manual_seed") for module in (torch, torch.random)]
    with contextlib.ExitStack() as undoing:
        for kind, module, name in places:
            undoing.callback(setattr, module, name, seed := getattr(module, name))
            setattr(module, name, noting(kind, seed))
        yield


def _global_generators() -> dict[str, Any]:
    found = {"Random": vars(random)["_inst"], "RandomState": vars(np.random.mtrand)["_rand"]}
    torch = sys.modules.get("torch")
    return found | ({"torch": torch.default_generator} if torch else {})
