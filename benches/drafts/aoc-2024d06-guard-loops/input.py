"""A map of the puzzle's size, altered until the patrol is as long as a real one."""

import random

SIZE = 130
START = (70, 60)

Cell = tuple[int, int]


def patrol(crates: set[Cell]) -> list[Cell]:
    """Return the cells walked, in order, or none if the guard never leaves."""
    (r, c), (dr, dc) = START, (-1, 0)
    turns: set[tuple[int, int, int, int]] = set()
    path: list[Cell] = []
    while 0 <= r < SIZE and 0 <= c < SIZE:
        if (r + dr, c + dc) in crates:
            if (r, c, dr, dc) in turns:
                return []
            turns.add((r, c, dr, dc))
            dr, dc = dc, -dr
        else:
            path.append((r, c))
            r, c = r + dr, c + dc
    return path


def main() -> None:
    rng = random.Random(202406)
    best: list[Cell] = []
    crates: set[Cell] = set()
    while len(set(best)) < 5000:
        crates = {(rng.randrange(SIZE), rng.randrange(SIZE)) for _ in range(500)}
        crates.discard(START)
        best = patrol(crates)
        if not best:
            continue
        for _ in range(1000):
            spot = rng.choice(best[-300:])
            path = patrol(crates | {spot})
            if spot != START and len(best) < len(path) < len(best) + 400:
                crates.add(spot)
                best = path
            if len(best) > 6500:
                break
    marks = dict.fromkeys(crates, "#") | {START: "^"}
    for r in range(SIZE):
        print("".join(marks.get((r, c), ".") for c in range(SIZE)))


if __name__ == "__main__":
    main()
