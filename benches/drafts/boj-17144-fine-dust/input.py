"""A full room of dust, for the longest time."""

import random


def main() -> None:
    rng = random.Random(17144)
    size = 50
    room = [[rng.randint(0, 1000) for _ in range(size)] for _ in range(size)]
    room[22][0] = room[23][0] = -1
    print(size, size, 1000)
    for row in room:
        print(*row)


if __name__ == "__main__":
    main()
