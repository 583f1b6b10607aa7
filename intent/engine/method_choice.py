"""Which of several inputs `--method` is meant for."""

from collections.abc import Collection
from dataclasses import replace

from intent.engine.inputs import kind_and_place
from intent.engine.kinds import Options, kind_named
from intent.engine.link import Setup
from intent.errors import UserError


def options_for(inputs: Collection[str], setup: Setup) -> Options:
    """Return the options for some of the setup's inputs, without a method that is meant for another."""
    stated, _, name = (setup.options.method or "").strip().casefold().rpartition(":")
    kinds = _kinds(setup.inputs)
    if stated and stated not in kinds:
        raise UserError(f"--method {setup.options.method} is for {stated}, which is not among the inputs.")
    owners = [stated] if stated else [kind for kind in kinds if name in kind_named(kind).methods]
    if len(owners) > 1:
        choices = " or ".join(f"{kind}:{name}" for kind in owners)
        raise UserError(f"Two of the inputs have a method called {name}. Write --method {choices}.")
    # A name that no input knows goes to them all, so that the first can list the names it has.
    meant = not owners or owners[0] in _kinds(inputs)
    return replace(setup.options, method=name if name and meant else None)


def _kinds(inputs: Collection[str]) -> list[str]:
    return sorted({kind_and_place(text)[0] for text in inputs})
