"""The largest ladder, nearly bare, which three rungs cannot mend."""

import random


def main() -> None:
    rng = random.Random(15684)
    columns = [1, 3, 5, 7, 9]
    rows = rng.sample(range(1, 31), len(columns))
    print(10, len(columns), 30)
    for row, column in zip(rows, columns, strict=True):
        print(row, column)


if __name__ == "__main__":
    main()
