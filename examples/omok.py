"""Omok, with a common mistake for `gridrule stress` to find."""

import sys


def solve(board: list[list[int]]) -> str:
    for row in range(19):
        for col in range(19):
            colour = board[row][col]
            for down, across in (0, 1), (1, 0), (1, 1), (-1, 1):
                r, c, length = row, col, 0
                while colour and 0 <= r < 19 and c < 19 and board[r][c] == colour:
                    r, c, length = r + down, c + across, length + 1
                if length == 5:
                    return f"{colour}\n{row + 1} {col + 1}"
    return "0"


print(solve([[int(word) for word in line.split()] for line in sys.stdin]))
