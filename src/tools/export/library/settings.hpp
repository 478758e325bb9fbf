// Each export writes its own version of these. They stand here so that the library compiles alone.
#pragma once

#include "base.hpp"

// The words of a region that need no memory of their own.
constexpr int HEAD_WORDS = 2;

constexpr int PIECES = 2;

// The code in every cell of a new board.
constexpr Int BLANK = 0;

inline int piece_of(Int code) { return code == BLANK ? 0 : 1; }
