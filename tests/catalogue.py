"""What the tests of all figures share: where each is, what it must give, and its tasks."""

import json
from importlib import import_module
from pathlib import Path

import pytest

from mdp_kit import Choice, Slider
from tests.scripts import play, script

PAGES = {
    "index": ["returns", "discount", "backup", "iteration", "belief", "shaping"],
    "foundations": ["upgrade", "contraction"],
    "lab": ["floor"],
}
PAGE_OF = {name: page for page, names in PAGES.items() for name in names}
FIGURES = list(PAGE_OF)
TASKS = [(name, task) for name in FIGURES for task in script(name).tasks]

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text())
"""Results from an independent solver. Those of `iteration` hold after `run`."""


def presses_for(case):
    return ["run"] if case["figure"] == "iteration" else []


def close_to(outputs, tolerance=1e-7):
    return {
        name: pytest.approx(value, abs=tolerance) if isinstance(value, float) else value
        for name, value in outputs.items()
    }


def in_cpython(name, steps):
    results = json.loads(play(name, steps).reply(with_table=False))["results"]
    return close_to({key: json.loads(value) for key, value in results.items()}, 1e-9)


def solution(name, task):
    return list(script(name).tasks[task].solution(script(name).kind()))


def near_misses(name):
    return import_module(f"tests.figures.test_{name}").NEAR_MISSES


def extremes(name):
    """For each visible control, the ends of its range or all of its options."""
    values = {}
    for control, declared in script(name).controls.items():
        if isinstance(declared, Choice) and declared.label is not None:
            values[control] = list(declared.options)
        elif isinstance(declared, Slider) and declared.label is not None:
            values[control] = [declared.low, declared.high]
    return values


def random_step(name, rng):
    """A button, or a control set to an extreme or to anything in between."""
    figure, ends = script(name), extremes(name)
    if figure.buttons and rng.random() < 0.35:
        return rng.choice(list(figure.buttons))
    control = rng.choice(list(ends))
    declared = figure.controls[control]
    if isinstance(declared, Slider) and rng.random() < 0.6:
        return {control: declared.nearest(rng.uniform(declared.low, declared.high))}
    return {control: rng.choice(ends[control])}
