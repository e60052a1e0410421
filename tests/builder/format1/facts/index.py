from mdp_kit import load_floor

ROOM = load_floor("room")
width = ROOM.shape[1]


def is_small():
    return ROOM.n_states < 7


def has_stairs():
    return ROOM.stairs.any()
