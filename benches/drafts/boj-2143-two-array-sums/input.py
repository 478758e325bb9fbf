"""Two full arrays whose stretches have mostly different sums."""

import random


def main() -> None:
    rng = random.Random(2143)
    print(rng.randint(-(10**6), 10**6))
    for _ in range(2):
        print(1000)
        print(*(rng.randint(-(10**6), 10**6) for _ in range(1000)))


if __name__ == "__main__":
    main()
