// Numbers, cells and failures. Every other file starts from this one.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <tuple>
#include <utility>
#include <vector>

using Int = long long;
using Word = unsigned long long;

// After a cast, g++ would warn of a comparison with a number beyond 32 bits.
constexpr Int as_int(Int number) { return number; }

constexpr Int MOST = 9223372036854775807;

// No cell can hold this number, so it marks one that has no value.
constexpr Int GAP = -MOST - 1;

// Characters take the codes below this one.
constexpr Int LEAST_NUMBER = GAP + 1 + 0x110000;

template <class... Parts>
using Tuple = std::tuple<Parts...>;

// What the case in hand has printed. A case that fails prints nothing.
std::vector<unsigned char> output;

inline void finish_case() {
    if (!output.empty()) std::fwrite(output.data(), 1, output.size(), stdout);
    output.clear();
}

[[noreturn]] inline void fail(const char* reason) {
    std::fprintf(stderr, "error: %s\nTo see where, give this input to `gridrule run`.\n", reason);
    std::exit(1);
}

[[noreturn]] inline void overflow() { fail("a number no longer fits in 64 bits"); }

[[noreturn]] inline void missing() { fail("a value is missing"); }

template <class T>
const T& need(const T* value) {
    if (!value) missing();
    return *value;
}

inline Int need(Int value) {
    if (value == GAP) missing();
    return value;
}

inline Int add(Int a, Int b) {
    Int sum = Int(Word(a) + Word(b));
    if (((a ^ sum) & (b ^ sum)) < 0) overflow();
    return sum;
}

inline Int subtract(Int a, Int b) {
    Int rest = Int(Word(a) - Word(b));
    if (((a ^ b) & (a ^ rest)) < 0) overflow();
    return rest;
}

inline Word magnitude(Int a) { return a < 0 ? 0 - Word(a) : Word(a); }

inline Int multiply(Int a, Int b) {
    bool are_short = ((Word(a) + 0x80000000u) | (Word(b) + 0x80000000u)) >> 32 == 0;
    if (are_short || a == 0) return a * b;
    if (magnitude(b) > (Word(MOST) + ((a < 0) != (b < 0))) / magnitude(a)) overflow();
    return Int(Word(a) * Word(b));
}

// This and `modulo` round down.
inline Int divide(Int a, Int b) {
    if (a >= 0 && b > 0) return a / b;
    if (b == 0) fail("division by zero");
    return b == -1 ? subtract(0, a) : a / b - (a % b != 0 && (a < 0) != (b < 0));
}

inline Int modulo(Int a, Int b) {
    if (a >= 0 && b > 0) return a % b;
    if (b == 0) fail("division by zero");
    Int rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

inline Int power(Int a, Int b) {
    if (b < 0) fail("a negative power is not a whole number");
    Int result = 1;
    // Past 64, only the parity of the exponent can matter.
    for (Int left = std::min(b, 64 + b % 2); left > 0; --left) result = multiply(result, a);
    return result;
}

inline Int shift_right(Int a, Int b) {
    if (b < 0) fail("bits cannot be shifted by a negative count");
    return a < 0 ? ~(~a >> std::min(b, 63LL)) : a >> std::min(b, 63LL);
}

inline Int shift_left(Int a, Int b) {
    Int result = Word(b) < 64 ? Int(Word(a) << b) : 0;
    if (shift_right(result, b) != a) overflow();
    return result;
}

inline Int bits_and(Int a, Int b) { return a & b; }

inline Int bits_or(Int a, Int b) { return a | b; }

inline Int bits_xor(Int a, Int b) { return a ^ b; }

inline Int least(Int a, Int b) { return a < b ? a : b; }

inline Int greatest(Int a, Int b) { return a < b ? b : a; }

inline Int gcd(Int a, Int b) {
    Word x = magnitude(a), y = magnitude(b);
    while (y != 0) x = std::exchange(y, x % y);
    if (x > Word(MOST)) overflow();
    return Int(x);
}

// A sum that overflows only if the total does.
struct Sum {
    Word low = 0;
    Int high = 0;
    void take(Int item) {
        low += Word(item);
        high += Int(low < Word(item)) - Int(item < 0);
    }
    Int value() const {
        if (high != -Int(low >> 63)) overflow();
        return Int(low);
    }
};

struct Product {
    Word size = 1;
    bool is_negative = false;
    void take(Int item) {
        Word factor = magnitude(item);
        size = factor != 0 && size > ~Word(0) / factor ? ~Word(0) : size * factor;
        is_negative = is_negative != (item < 0);
    }
    Int value() const {
        if (size > Word(MOST) + is_negative) overflow();
        return Int(is_negative ? 0 - size : size);
    }
};

struct Range {
    Int low, high;
    bool has(Int item) const { return low <= item && item <= high; }
    bool any() const { return low <= high; }
    Int size() const { return any() ? add(subtract(high, low), 1) : 0; }
    bool operator==(Range other) const { return low == other.low && high == other.high; }
    bool operator<(Range other) const {
        return low != other.low ? low < other.low : high < other.high;
    }
};

// After the greatest number comes the least, so that a loop may count up to any.
inline Int successor(Int number) { return Int(static_cast<unsigned long long>(number) + 1); }

inline Int stop_of(Int low, Int high) { return high < low ? low : successor(high); }

// A cell, counted from 1, or a direction.
struct Cell {
    int row, col;
    Cell operator+(Cell step) const { return {row + step.row, col + step.col}; }
    Cell operator-() const { return {-row, -col}; }
    bool operator==(Cell other) const { return row == other.row && col == other.col; }
    bool operator<(Cell other) const {
        return row != other.row ? row < other.row : col < other.col;
    }
};

// No row or column is so large that adding two could overflow.
inline Cell make_cell(Int row, Int col) {
    constexpr Word farthest = 1 << 29;
    if (Word(row) + farthest > 2 * farthest || Word(col) + farthest > 2 * farthest) {
        fail("a cell or shape reaches too far from the board");
    }
    return {int(row), int(col)};
}

inline Cell stepped(Cell from, Cell step) {
    return make_cell(from.row + step.row, from.col + step.col);
}

inline Cell rotated(Cell step, Int turns) {
    if (turns & 1) step = {step.col, -step.row};
    return turns & 2 ? -step : step;
}

constexpr Int symbol(Int letter) {
    return letter >= '0' && letter <= '9' ? letter - '0' : GAP + 1 + letter;
}

inline Int number_of(Int code) { return code < LEAST_NUMBER ? GAP : code; }

inline Int ordinal_of(Int code) {
    if (code != GAP && code < LEAST_NUMBER) return code - (GAP + 1);
    return code >= 0 && code <= 9 ? code + '0' : GAP;
}
