"""Two cases of the most friendships, which grow into one large circle."""

import random


def main() -> None:
    rng = random.Random(4195)
    letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    print(2)
    for people in (100_000, 50_000):
        names = [
            "".join(rng.choices(letters, k=rng.randint(6, 20))) for _ in range(people)
        ]
        print(100_000)
        for _ in range(100_000):
            print(*rng.sample(names, 2))


if __name__ == "__main__":
    main()
