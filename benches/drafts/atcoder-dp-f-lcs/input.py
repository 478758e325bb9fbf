"""Two words of the greatest length, over a few letters."""

import random


def main() -> None:
    rng = random.Random(6)
    for _ in range(2):
        print("".join(rng.choices("abcdef", k=3000)))


if __name__ == "__main__":
    main()
