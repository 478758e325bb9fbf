"""The longest chain, of random sizes whose worst order still fits 31 bits."""

import random


def main() -> None:
    rng = random.Random(11049)
    n = 500
    sides = [rng.randint(2, 160) for _ in range(n + 1)]
    print(n)
    for i in range(n):
        print(sides[i], sides[i + 1])


if __name__ == "__main__":
    main()
