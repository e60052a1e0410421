"""An experiment as a script that a reader can take away."""

from ._floor_experiment import Experiment

_SCRIPT = '''\
from mdp_core import GridWorld, absorption, greedy_policy, solve

world = GridWorld.from_text("""
{rows}
""")
mdp = world.mdp({rules})

values = solve(mdp, tol={tolerance:g}).values
policy = greedy_policy(mdp, values)
endings = absorption(mdp, policy, world.start)

print("value_start", values[world.start])
print("dock_probability", endings.chances[world.docks].sum())
print("fall_probability", endings.chances[world.stairs].sum())
print("never_probability", endings.never)
'''


def script_for(experiment: Experiment) -> str:
    return _SCRIPT.format(
        rows=experiment.map.replace("/", "\n"),
        rules=", ".join(f"{name}={value:.12g}" for name, value in experiment.rules.items()),
        tolerance=experiment.tolerance,
    )
