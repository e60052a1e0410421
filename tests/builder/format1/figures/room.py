import mdp_core
from mdp_kit import (
    Figure,
    Floor,
    Scene,
    Slider,
    Text,
    button,
    circle,
    derived,
    floor_table,
    gesture,
    load_floor,
    result,
    task,
)

ROOM = load_floor("room")


class Room(Figure):
    title = Text("The room")
    terms = ("V",)
    slip = Slider(Text("Slip"), 0.0, 0, 0.5)
    gamma = Slider(Text("Discount", zh="折扣因子"), 0.9, 0, 0.99)

    @button(Text("Mop"))
    def mop(self):
        self.slip = 0

    @gesture
    def spill(self, gesture):
        self.slip = 0.5

    @derived
    def values(self):
        return mdp_core.solve(ROOM.mdp(slip=self.slip, gamma=self.gamma)).values

    @result(Text("value"))
    def value(self):
        return self.values[ROOM.start]

    @task(solution=[{"gamma": 0.99}])
    def rich(self, moves):
        return self.value > 8

    def draw(self):
        floor = Floor(ROOM)
        floor.tint(self.values, Text("value"))
        floor.add(floor.robot(ROOM.start), circle(9, 9, 4, fill="agent"))
        floor.target("spill", Text("Slip"), floor.box)
        words = Text("The start is worth {v:.1f}.").format(v=self.value)
        return Scene(floor, description=words, table=lambda: floor_table(ROOM, str))
