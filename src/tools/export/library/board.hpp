// The board, which keeps the region of each piece in step with its codes.
#pragma once

#include "fields.hpp"

Field board;
Region holding[PIECES];

// The cells of a code that the rules have asked for lately.
struct Watched {
    Int code = GAP;
    Region cells;
};

Watched watched[64];

// The places and their earlier codes, for the changes that `after` will undo.
std::vector<std::pair<int, Int>> undo_log;
int open_trials = 0;

inline const Region& cells_with_code(Int code) {
    Watched& kept = watched[code & 63];
    if (kept.code != code || code == GAP) {
        kept.code = code;
        kept.cells = cells_where(board, code, [](Int a, Int b) { return a == b; });
    }
    return kept.cells;
}

inline Int sole_code(Int code) {
    if (code == GAP) fail("this piece has several codes");
    return code;
}

inline void replace_code(int place, Int code) {
    int piece = piece_of(code);
    Int old = std::exchange(board.edit()[place], code);
    if (PIECES > 1) {
        holding[piece_of(old)].remove(place);
        holding[piece].add(place);
    }
    if (watched[old & 63].code == old) watched[old & 63].cells.remove(place);
    if (watched[code & 63].code == code) watched[code & 63].cells.add(place);
}

inline void put(int place, Int code) {
    if (open_trials > 0) undo_log.emplace_back(place, board[place]);
    replace_code(place, code);
}

// A large region is written a word at a time, unless that may have to be undone.
inline void put_all(const Region& region, Int code) {
    if (open_trials > 0 || region.size() < 64) {
        for (Cursor at; at.next(region);) put(at.place, code);
        return;
    }
    for (Region& cells : holding) cells -= region;
    holding[piece_of(code)] |= region;
    for (Watched& kept : watched) kept.code = GAP;
    Int* codes = board.edit();
    for (int i = 0; i < region.end(); i = region.after(i)) {
        Word bits = region.word(i);
        if (bits == ~Word(0)) std::fill_n(codes + 64 * Int(i), 64, code), bits = 0;
        for (; bits; bits &= bits - 1) codes[64 * i + lowest_bit(bits)] = code;
    }
}

inline Word begin_trial() {
    ++open_trials;
    return undo_log.size();
}

inline void end_trial(Word mark) {
    for (--open_trials; undo_log.size() > mark; undo_log.pop_back()) {
        replace_code(undo_log.back().first, undo_log.back().second);
    }
}

inline void load_board(Field codes) {
    board = std::move(codes);
    for (Region& region : holding) region = Region();
    for (Watched& kept : watched) kept.code = GAP;
    for (int place = 0; place < area; ++place) holding[piece_of(board[place])].add(place);
}

// The rows of one layer, which are all those of a flat board. Between two layers lies a gap of one
// more row than that.
int layer_rows = 0;

inline void new_board(Int layers, Int rows, Int cols) {
    if (least(layers, least(rows, cols)) < 1 || multiply(layers, multiply(rows, cols)) > 1 << 24) {
        fail("a board cannot have this size");
    }
    layer_rows = int(rows);
    height = int((layers - 1) * (2 * rows + 1) + rows);
    width = int(cols);
    area = height * width;
    reciprocal_shift = 24;
    while (1 << (reciprocal_shift - 24) < width) ++reciprocal_shift;
    reciprocal = (Word(1) << reciprocal_shift) / Word(width) + 1;
    all_cells = block({1, height}, {1, width});
    board = Field(area, BLANK);
    for (Region& region : holding) region = Region();
    for (Watched& kept : watched) kept.code = GAP;
    holding[piece_of(BLANK)] = all_cells;
}

// The movers in front go first.
inline void slide(const Region& movers, Cell step, const Region& through) {
    Region free = without(through, movers);
    for (Cell cell : step < Cell{0, 0} ? cells_of(movers) : reversed(cells_of(movers))) {
        for (; free.has(place_of(cell + step)); cell = cell + step) {
            int from = place_of(cell), to = place_of(cell + step);
            Int code = board[from];
            put(from, board[to]);
            put(to, code);
            free.remove(to);
            free.add(from);
        }
    }
}

// A region that depends on one cell, kept for each cell of a small board.
struct Tabulated {
    struct Slot {
        bool is_known;
        Region region;
    };
    std::vector<Slot> slots;
    Cell size{};
    Slot* slot(Cell cell) {
        if (!(size == Cell{height, width})) {
            size = {height, width};
            slots.assign(area <= 4096 ? Word(area) + 1 : 1, Slot());
        }
        // The first slot serves every cell that has none.
        slots[0].is_known = false;
        return &slots[slots.size() > 1 ? Word(place_of(cell) + 1) : 0];
    }
};
