"""The floor that most of the first page happens on, and the labels that go with it."""

from mdp_kit import Key, Text, load_floor

WAREHOUSE = load_floor("warehouse")
DECIDING = ~(WAREHOUSE.docks | WAREHOUSE.stairs)
"""For each state, whether the robot has a choice to make there."""

SLIP = Text("Slip chance")
GAMMA = Text("Discount $γ$")
POLICY = Text("Policy $π$")
OPTIMAL, RANDOM = Text("Optimal"), Text("Random")
VALUE = Text("value $V$")
POLICY_KEY = Key("arrow", "agent", Text("policy"), "pi")
VALUE_RANGE = (-20, 10)
"""One scale for shading, so that pictures of different policies can be compared."""
