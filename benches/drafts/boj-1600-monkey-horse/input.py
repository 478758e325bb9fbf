"""The largest field with scattered obstacles, and the most jumps."""

import random


def main() -> None:
    rng = random.Random(1600)
    size = 200
    land = [[int(rng.random() < 0.15) for _ in range(size)] for _ in range(size)]
    land[0][0] = land[-1][-1] = 0
    print(30)
    print(size, size)
    for row in land:
        print(*row)


if __name__ == "__main__":
    main()
