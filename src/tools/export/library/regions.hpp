// The size of the board, and regions and shapes. A place is a cell's index in reading order.
#pragma once

#include "lists.hpp"
#include "settings.hpp"

int height = 0;
int width = 0;
int area = 0;

// Multiplying by one and shifting by the other divides a place by the width.
Word reciprocal = 0;
int reciprocal_shift = 0;

// It is -1 for a cell that is off the board.
inline int place_of(Cell cell) {
    bool is_on_board =
        unsigned(cell.row - 1) < unsigned(height) && unsigned(cell.col - 1) < unsigned(width);
    return is_on_board ? (cell.row - 1) * width + cell.col - 1 : -1;
}

inline Cell cell_at(int place) {
    int above = int(Word(place) * reciprocal >> reciprocal_shift);
    return {above + 1, place - above * width + 1};
}

inline int count_bits(Word bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return int(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

// By a de Bruijn sequence, in which each six bits in a row are different.
inline int lowest_bit(Word bits) {
    static const signed char places[64] = {
        0,  1,  48, 2,  57, 49, 28, 3,  61, 58, 50, 42, 38, 29, 17, 4,  62, 55, 59, 36, 53, 51,
        43, 22, 45, 39, 33, 30, 24, 18, 12, 5,  63, 47, 56, 27, 60, 41, 37, 16, 54, 35, 52, 21,
        44, 32, 23, 11, 46, 26, 40, 15, 34, 20, 31, 10, 25, 14, 19, 9,  13, 8,  7,  6};
    return places[(bits & (0 - bits)) * 0x03F79D71B4CB0A89 >> 58];
}

// Some words of a region. Those before and after them are empty.
struct Words {
    int start = 0, end = 0;
    std::vector<Word> words;
    // The words before this one are known to be empty.
    mutable int searched = 0;

    Word word(int i) const { return i >= start && i < end ? words[i - start] : 0; }
    void widen(int low, int high) {
        if (start == end) start = end = low;
        if (low < start) {
            low = std::max(std::min(low, 2 * start - end), int(HEAD_WORDS));
            words.insert(words.begin(), Word(start - low), 0);
            start = low;
        }
        end = std::max(end, high);
        words.resize(Word(end - start));
    }
    // The words from `low` up to `high`, to be changed.
    Word* edit(int low, int high) {
        if (low < start || high > end) widen(low, high);
        searched = std::min(searched, low);
        return &words[low - start];
    }
    int first() const {
        for (searched = std::max(searched, start); searched < end; ++searched) {
            if (word(searched)) return 64 * searched + lowest_bit(word(searched));
        }
        return -1;
    }
};

inline void add_words(Shared<Words>& to, const Shared<Words>& from) {
    if (!to) return void(to = from);
    Word* words = to.edit().edit(from->start, from->end);
    for (Word word : from->words) *words++ |= word;
}

inline void remove_words(Shared<Words>& from, const Shared<Words>& other) {
    int low = std::max(from->start, other->start), high = std::min(from->end, other->end);
    // What has nothing to lose stays shared.
    while (low < high && !(from->word(low) & other->word(low))) ++low;
    if (low >= high) return;
    Word* words = from.edit().edit(low, high);
    for (int i = low; i < high; ++i) *words++ &= ~other->words[i - other->start];
}

// The words from `low` up to `high` that lie beyond the head, less the empty ones at their ends.
template <class Make>
Shared<Words> made_words(int low, int high, Make make) {
    Shared<Words> made;
    low = std::max(low, int(HEAD_WORDS));
    while (low < high && !make(low)) ++low;
    while (low < high && !make(high - 1)) --high;
    if (low >= high) return made;
    Word* words = made.edit().edit(low, high);
    for (int i = low; i < high; ++i) words[i - low] = make(i);
    return made;
}

inline Shared<Words> common_words(const Shared<Words>& a, const Shared<Words>& b) {
    auto both = [&](int i) { return a->words[i - a->start] & b->words[i - b->start]; };
    return made_words(std::max(a->start, b->start), std::min(a->end, b->end), both);
}

template <class Visit, int... I>
inline void visit_each(Visit visit, std::integer_sequence<int, I...>) {
    int in_order[] = {(visit(I), 0)...};
    (void)in_order;
}

// A loop that is written out, which lets a compiler keep a short head in registers.
template <class Visit>
inline void each_head_word(Visit visit) {
    visit_each(visit, std::make_integer_sequence<int, HEAD_WORDS>());
}

// A bit for each place. A small board fits in the head. On a larger one, the tail has only the
// further words that the region spans, so a few cells cost little.
struct Region {
    std::array<Word, HEAD_WORDS> head{};
    Shared<Words> tail;

    int end() const { return tail ? tail->end : HEAD_WORDS; }
    int after(int i) const { return i + 1 == HEAD_WORDS && tail ? tail->start : i + 1; }
    Word word(int i) const {
        return unsigned(i) < unsigned(HEAD_WORDS) ? head[i] : tail ? tail->word(i) : 0;
    }
    static void flip_in(Shared<Words>& words, int i, Word bits) {
        *words.edit().edit(i, i + 1) ^= bits;
    }
    // The pointer keeps this out of line, so that its callers are small enough to be inlined.
    void flip_in_tail(int i, Word bits) {
        auto* volatile apart = flip_in;
        apart(tail, i, bits);
    }
    void flip(int i, Word bits) {
        if (i >= HEAD_WORDS) return flip_in_tail(i, bits);
        if (HEAD_WORDS > 4) return void(head[i] ^= bits);
        each_head_word([&](int own) { head[own] ^= bits & (0 - Word(own == i)); });
    }
    // These three take -1 for a cell that is off the board.
    bool has(int place) const { return word(place >> 6) >> (place & 63) & 1; }
    void add(int place) {
        Word bit = Word(1) << (place & 63);
        if (unsigned(place) < unsigned(64 * HEAD_WORDS)) {
            head[place >> 6] |= bit;
        } else if (place >= 0 && !has(place)) {
            flip_in_tail(place >> 6, bit);
        }
    }
    void remove(int place) {
        if (has(place)) flip(place >> 6, Word(1) << (place & 63));
    }
    int first() const {
        for (int i = 0; i < HEAD_WORDS; ++i) {
            if (head[i]) return 64 * i + lowest_bit(head[i]);
        }
        return tail ? tail->first() : -1;
    }
    bool any() const {
        Word bits = 0;
        each_head_word([&](int i) { bits |= head[i]; });
        return bits != 0 || (tail && tail->first() >= 0);
    }
    Int size() const {
        Int count = 0;
        for (Word word : head) count += count_bits(word);
        for (int i = tail ? tail->start : end(); i < end(); ++i) count += count_bits(tail->word(i));
        return count;
    }
    void operator|=(const Region& other) {
        each_head_word([&](int i) { head[i] |= other.head[i]; });
        if (other.tail) add_words(tail, other.tail);
    }
    void operator-=(const Region& other) {
        each_head_word([&](int i) { head[i] &= ~other.head[i]; });
        if (tail && other.tail) remove_words(tail, other.tail);
    }
    Region operator&(const Region& other) const {
        Region both;
        each_head_word([&](int i) { both.head[i] = head[i] & other.head[i]; });
        if (tail && other.tail) both.tail = common_words(tail, other.tail);
        return both;
    }
    // The first word in which they differ, or -1.
    int difference(const Region& other) const {
        int last = std::max(end(), other.end());
        for (int i = 0; i < last; i = std::min(after(i), other.after(i))) {
            if (word(i) != other.word(i)) return i;
        }
        return -1;
    }
    bool operator==(const Region& other) const { return difference(other) < 0; }
    // As lists of cells, of which one may be the beginning of the other.
    bool operator<(const Region& other) const {
        int i = difference(other);
        if (i < 0) return false;
        int bit = lowest_bit(word(i) ^ other.word(i));
        const Region& lacking = word(i) >> bit & 1 ? other : *this;
        bool goes_on = lacking.word(i) >> bit != 0;
        while (!goes_on && ++i < lacking.end()) goes_on = lacking.word(i) != 0;
        return goes_on == (&lacking == &other);
    }
};

Region all_cells;

// Goes through a region, which must not change meanwhile.
struct Cursor {
    int index = -1;
    Word bits = 0;
    int place = 0;
    bool next(const Region& region) {
        while (!bits) {
            index = region.after(index);
            if (index >= region.end()) return false;
            bits = region.word(index);
        }
        place = 64 * index + lowest_bit(bits);
        bits &= bits - 1;
        return true;
    }
};

template <class T>
inline T either(T one, const T& other) {
    one |= other;
    return one;
}

template <class T>
inline T without(T one, const T& other) {
    one -= other;
    return one;
}

inline Region single(Cell cell) {
    Region region;
    region.add(place_of(cell));
    return region;
}

inline Region region_of(const List<Cell>& cells) {
    Region region;
    for (Cell cell : cells) region.add(place_of(cell));
    return region;
}

inline List<Cell> cells_of(const Region& region) {
    List<Cell> cells;
    for (Cursor at; at.next(region);) cells.push_back(cell_at(at.place));
    return cells;
}

// The bits of word `i` whose places come before this one.
inline Word bits_before(int place, int i) {
    int count = std::min(std::max(place - 64 * i, 0), 64);
    return ((Word(1) << (count & 63)) - 1) | (0 - Word(count >> 6));
}

inline void add_to_tail(Region& region, int low, int high) {
    int first = std::max(low >> 6, int(HEAD_WORDS)), end = (high + 63) >> 6;
    Word* words = region.tail.edit().edit(first, end);
    for (int i = first; i < end; ++i) *words++ |= bits_before(high, i) & ~bits_before(low, i);
}

// Adds the places from `low` up to `high`.
inline void add_places(Region& region, int low, int high) {
    if (low >= high) return;
    int end = HEAD_WORDS > 4 ? std::min((high + 63) >> 6, int(HEAD_WORDS)) : HEAD_WORDS;
    for (int i = HEAD_WORDS > 4 ? low >> 6 : 0; i < end; ++i) {
        region.head[i] |= bits_before(high, i) & ~bits_before(low, i);
    }
    if (high > 64 * HEAD_WORDS) add_to_tail(region, low, high);
}

inline Region block(Range rows, Range cols) {
    Region region;
    Int left = greatest(cols.low, 1), right = least(cols.high, width);
    if (left == 1 && right == width && rows.any()) {
        add_places(region, int(least(greatest(rows.low, 1) - 1, height)) * width,
                   int(greatest(least(rows.high, height), 0)) * width);
        return region;
    }
    for (Int row = greatest(rows.low, 1); left <= right && row <= least(rows.high, height); ++row) {
        add_places(region, int((row - 1) * width + left - 1), int((row - 1) * width + right));
    }
    return region;
}

// Some whole rows or columns. Rules ask for the same ones again and again, so the latest are kept.
struct Lines {
    std::array<int, 4> key;
    Region cells;
    void make(bool are_rows) {
        Range own{key[0], key[1]};
        cells = are_rows ? block(own, {1, width}) : block({1, height}, own);
    }
};

template <bool ARE_ROWS>
inline const Region& lines_between(Int low, Int high) {
    static Lines all[64];
    int first = int(least(greatest(low, 1), 1 << 25)),
        last = int(greatest(least(high, 1 << 25), 0));
    Lines& kept = all[(first * 6 + last) & 63];
    if (kept.key[0] != first || kept.key[1] != last || kept.key[2] != height ||
        kept.key[3] != width) {
        kept.key = {{first, last, height, width}};
        kept.make(ARE_ROWS);
    }
    return kept.cells;
}

inline Region rows_between(Int low, Int high) { return lines_between<true>(low, high); }

inline Region cols_between(Int low, Int high) { return lines_between<false>(low, high); }

inline Region border_cells() { return without(all_cells, block({2, height - 1}, {2, width - 1})); }

inline Region shifted_region(const Region& region, Cell step) {
    Region moved;
    if (std::abs(step.row) >= height || std::abs(step.col) >= width) return moved;
    // The other cells would wrap round into another row.
    const Region from = region & cols_between(1 - step.col, width - step.col);
    int offset = step.row * width + step.col, bits = offset & 63, words = (offset - bits) / 64;
    auto make = [&](int i) {
        Word carried = from.word(i - words - 1) >> 1 >> (63 - bits);
        return (from.word(i - words) << bits | carried) & all_cells.word(i);
    };
    for (int i = 0; i < HEAD_WORDS; ++i) moved.head[i] = make(i);
    if (area <= 64 * HEAD_WORDS) return moved;
    moved.tail = made_words(from.first() / 64 + words, from.end() + words + 1, make);
    return moved;
}

struct Shape {
    // In reading order.
    List<Cell> cells;
    // The first and the last of each unbroken row.
    List<std::array<Cell, 2>> runs;
    Shape() = default;
    explicit Shape(const List<Cell>& any) : cells(distinct_items(any)) {
        for (int i = 0; i < cells.size(); ++i) {
            Cell first = cells[i];
            while (i + 1 < cells.size() && cells[i + 1] == cells[i] + Cell{0, 1}) ++i;
            runs.push_back({{first, cells[i]}});
        }
    }
    int size() const { return cells.size(); }
    bool has(Cell step) const { return std::binary_search(cells.begin(), cells.end(), step); }
    void operator|=(const Shape& other) {
        cells += other.cells;
        *this = Shape(cells);
    }
    Shape sifted(const Shape& other, bool is_in_other) const {
        List<Cell> kept;
        for (Cell step : cells) {
            if (other.has(step) == is_in_other) kept.push_back(step);
        }
        return Shape(kept);
    }
    void operator-=(const Shape& other) { *this = sifted(other, false); }
    Shape operator&(const Shape& other) const { return sifted(other, true); }
    bool operator==(const Shape& other) const { return cells == other.cells; }
    bool operator<(const Shape& other) const { return cells < other.cells; }
};

// The steps in a box that are no longer than `reach`. Small shapes are made only once.
inline Shape boxed_shape(Int low, Int bottom, Int right, Int reach) {
    Int rows = greatest(bottom - low + 1, 0), cols = greatest(right - low + 1, 0);
    if (greatest(bottom, right) > 1 << 20 || rows * cols > 1 << 24) fail("a shape is too large");
    static Tuple<std::array<Int, 4>, Shape> all[256];
    auto& kept = all[Word(rows * 37 + cols + reach) & 255];
    const std::array<Int, 4> key{{low, rows, cols, reach}};
    if (std::get<0>(kept) == key) return std::get<1>(kept);
    List<Cell> steps;
    for (Int row = low; cols > 0 && row <= bottom; ++row) {
        for (Int col = low; col <= right; ++col) {
            if (std::abs(row) + std::abs(col) <= reach) steps.push_back({int(row), int(col)});
        }
    }
    if (steps.size() > 1 << 14) return Shape(steps);
    kept = std::make_tuple(key, Shape(steps));
    return std::get<1>(kept);
}

inline Int side_of_shape(Int side) { return greatest(least(side, 1 << 21), -1); }

inline Shape rect_shape(Int rows, Int cols) {
    return boxed_shape(0, side_of_shape(rows) - 1, side_of_shape(cols) - 1, 1 << 22);
}

inline Shape square_shape(Int radius) {
    radius = side_of_shape(radius);
    return boxed_shape(-radius, radius, radius, 2 * radius);
}

inline Shape diamond_shape(Int radius) {
    radius = side_of_shape(radius);
    return boxed_shape(-radius, radius, radius, radius);
}

template <class Move>
Shape moved_shape(const Shape& shape, Move move) {
    List<Cell> steps;
    for (Cell step : shape.cells) steps.push_back(move(step));
    return Shape(steps);
}

inline Shape rotated_shape(const Shape& shape, Int turns) {
    return moved_shape(shape, [&](Cell step) { return rotated(step, turns); });
}

inline Shape mirrored_shape(const Shape& shape) {
    return moved_shape(shape, [](Cell step) { return Cell{step.row, -step.col}; });
}

inline Shape shifted_shape(const Shape& shape, Cell by) {
    return moved_shape(shape, [&](Cell step) { return stepped(step, by); });
}

inline Shape normalised_shape(const Shape& shape) {
    if (shape.size() == 0) return shape;
    Cell corner = shape.cells[0];
    for (Cell step : shape.cells) corner.col = std::min(corner.col, step.col);
    return shifted_shape(shape, -corner);
}

inline void add_shape(Region& region, const Shape& shape, Cell origin) {
    for (const std::array<Cell, 2>& run : shape.runs) {
        Cell first = origin + run[0], last = origin + run[1];
        if (first.row < 1 || first.row > height) continue;
        int left = std::max(first.col, 1), right = std::min(last.col, width);
        add_places(region, (first.row - 1) * width + left - 1, (first.row - 1) * width + right);
    }
}

inline Region shape_at(const Shape& shape, Cell origin) {
    Region region;
    add_shape(region, shape, origin);
    return region;
}

// Moves either the shape to each origin or all the origins by each step, whichever is less work.
inline Region shape_at_each(const Shape& shape, const Region& origins) {
    Region region;
    Int words = HEAD_WORDS + origins.end() - origins.after(HEAD_WORDS - 1);
    if (origins.size() * shape.runs.size() < 2 * words * shape.size()) {
        for (Cursor at; at.next(origins);) add_shape(region, shape, cell_at(at.place));
    } else {
        for (Cell step : shape.cells) region |= shifted_region(origins, step);
    }
    return region;
}

inline Region fitting_cells(const Shape& shape) {
    Range rows{1, height}, cols{1, width};
    for (Cell step : shape.cells) {
        rows = {greatest(rows.low, 1 - step.row), least(rows.high, height - step.row)};
        cols = {greatest(cols.low, 1 - step.col), least(cols.high, width - step.col)};
    }
    return block(rows, cols);
}

// Spreads from the cells in `queue`, adds those that it reaches, and takes them out of `open`.
template <class Visit>
void spread(std::vector<Cell>& queue, Region& open, const Shape& steps, Visit visit) {
    for (Word i = 0; i < queue.size(); ++i) {
        for (Cell step : steps.cells) {
            Cell from = queue[i];
            int place = place_of(from + step);
            if (!open.has(place)) continue;
            open.remove(place);
            visit(from, place);
            queue.push_back(from + step);
        }
    }
}

template <class Visit>
void spread_from(const Region& seeds, const Region& through, const Shape& steps, Visit visit) {
    static std::vector<Cell> queue;
    queue.clear();
    for (Cursor at; at.next(seeds);) queue.push_back(cell_at(at.place));
    Region open = without(through, seeds);
    spread(queue, open, steps, visit);
}

inline Region flood_from(const Region& seeds, const Region& through, const Shape& steps) {
    Region reached = seeds;
    spread_from(seeds, through, steps, [&](Cell, int place) { reached.add(place); });
    return reached;
}

inline List<Region> groups_in(Region open, const Shape& directions) {
    const Shape steps = either(directions, rotated_shape(directions, 2));
    List<Region> groups;
    std::vector<Cell> queue;
    for (int seed = open.first(); seed >= 0; seed = open.first()) {
        Region group;
        group.add(seed);
        open.remove(seed);
        queue.assign(1, cell_at(seed));
        spread(queue, open, steps, [&](Cell, int place) { group.add(place); });
        groups.push_back(std::move(group));
    }
    return groups;
}
