"""The largest map, nearly all of it one island."""

import random


def main() -> None:
    rng = random.Random(2589)
    size = 50
    print(size, size)
    for _ in range(size):
        print("".join(rng.choices("LW", weights=[9, 1], k=size)))


if __name__ == "__main__":
    main()
