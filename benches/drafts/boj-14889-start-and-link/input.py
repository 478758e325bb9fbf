"""Twenty players, one so strong that no split is even."""

import random


def main() -> None:
    rng = random.Random(14889)
    n = 20
    print(n)
    for i in range(n):
        row = [
            rng.randint(80, 100) if 0 in (i, j) else rng.randint(1, 20)
            for j in range(n)
        ]
        row[i] = 0
        print(*row)


if __name__ == "__main__":
    main()
