"""What each kind of study tries in each step."""

import math
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from service.errors import refusal
from service.soil.quantities import INPUTS, MOISTURE
from service.studies.results import Candidate
from service.studies.spec import StudySpec, family_of
from service.training.features import usable_inputs
from service.training.rows import TrainingRows
from service.training.spec import TrainingOptions, TrainingSpec

PAPER_POPULATIONS = (10, 25, 50, 75, 100, 200, 300, 400, 500)
PAPER_SUCCESS_PROBABILITIES = (0.2, 0.4, 0.6, 0.8, 0.99)
LCA_STEPS = 3
_SIZES = range(1, 11)


def first_candidates(spec: StudySpec, table: TrainingRows) -> list[Candidate]:
    match spec.kind:
        case "population" | "lca-steps":
            return _sweep(
                spec, 1, spec.options, "population", spec.populations or PAPER_POPULATIONS
            )
        case "hidden" | "rules":
            return _sweep(spec, 1, spec.options, spec.kind, spec.sizes or _SIZES)
        case "optimizers":
            return [_rival(spec, algorithm) for algorithm in spec.chosen_algorithms]
        case "inputs":
            # Moisture alone and everything at once are the two ends that a choice must beat.
            return [
                _with_inputs(spec, 1, [MOISTURE], "Moisture content alone"),
                _with_inputs(spec, 1, offered_inputs(spec, table), "All inputs"),
            ]


def later_candidates(
    spec: StudySpec, table: TrainingRows, step: int, best: Candidate
) -> list[Candidate]:
    """`best` is the candidate that this step builds on."""
    options = best.training.options
    if spec.kind == "inputs":
        chosen, offered = options.inputs or [], offered_inputs(spec, table)
        return [
            _with_inputs(spec, step, [*chosen, name], f"+ {INPUTS[name].label}")
            for name in offered
            if name not in chosen
        ]
    if step == 2:
        probabilities = spec.success_probabilities or PAPER_SUCCESS_PROBABILITIES
        return _sweep(spec, step, options, "success_probability", probabilities)
    return _sweep(spec, step, options, "formation", ("recent", "best"))


def offered_inputs(spec: StudySpec, table: TrainingRows) -> list[str]:
    """Moisture content, and the inputs asked for or else all that the tests can support."""
    usual = _training(spec, spec.chosen_algorithms[0], spec.options).wanted_inputs
    return list(
        dict.fromkeys([MOISTURE, *(spec.options.inputs or usable_inputs(table.matrix, usual))])
    )


def evaluation_budget(spec: StudySpec, algorithm: str) -> int | None:
    """A classical trainer evaluates no population, so it runs to its own end."""
    if spec.kind != "optimizers" or algorithm == family_of(algorithm):
        return None
    an_iteration, iterations = _search_size(spec, algorithm)
    return spec.evaluations or an_iteration * iterations


def _search_size(spec: StudySpec, algorithm: str) -> tuple[int, int]:
    """The evaluations of one iteration, over the whole ensemble, and the iterations."""
    settings = _training(spec, algorithm, spec.options).recipes()[0].settings
    return settings["population"] * settings["members"], settings["iterations"]


def _sweep(
    spec: StudySpec, step: int, options: TrainingOptions, name: str, values: Sequence[Any]
) -> list[Candidate]:
    return [
        Candidate(
            step=step,
            parameter=name,
            value=value,
            label=f"{algorithm}, {name.replace('_', ' ')} {value}",
            training=_training(spec, algorithm, options, **{name: value}),
        )
        for algorithm in spec.chosen_algorithms
        for value in values
    ]


def _rival(spec: StudySpec, algorithm: str) -> Candidate:
    # The iterations that the budget buys go into the body that trains the winner.
    budget = evaluation_budget(spec, algorithm)
    iterations = budget and math.ceil(budget / _search_size(spec, algorithm)[0])
    training = _training(spec, algorithm, spec.options, iterations=iterations)
    return Candidate(
        step=1, parameter="algorithm", value=algorithm, label=algorithm, training=training
    )


def _with_inputs(spec: StudySpec, step: int, inputs: list[str], label: str) -> Candidate:
    training = _training(spec, spec.chosen_algorithms[0], spec.options, inputs=inputs)
    return Candidate(step=step, parameter="inputs", value=inputs, label=label, training=training)


def _training(
    spec: StudySpec, algorithm: str, options: TrainingOptions, **changes: Any
) -> TrainingSpec:
    try:
        changed = TrainingOptions.model_validate(options.model_dump() | changes)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = str(error["loc"][0])
        message = f"This study would set {name} to {error['input']}. {error['msg']}."
        raise refusal("invalid_study", name, message) from None
    return TrainingSpec(
        target=spec.target,
        algorithm=algorithm,
        preset=spec.preset,
        options=changed,
        seed=spec.seed,
        measurement=spec.measurement,
    )
