// Fields: a number or a gap for each place. A single number stands for one that has it everywhere.
#pragma once

#include "regions.hpp"
#include "texts.hpp"

using Field = List<Int>;

inline Int value_at(const Field& field, int place) { return place < 0 ? GAP : field[place]; }

inline Int value_at(Int number, int) { return number; }

inline bool has_value(const Field& field, int place) { return field[place] != GAP; }

inline bool has_value(Int, int) { return true; }

inline Int storable(Int value) {
    if (value == GAP) overflow();
    return value;
}

inline bool set_value(Field& field, Cell cell, Int value) {
    return place_of(cell) >= 0 && field.set(place_of(cell), storable(value));
}

template <class Make>
Field field_by_place(Make make) {
    Field field(area, 0);
    Int* values = field.edit();
    for (int place = 0; place < area; ++place) values[place] = make(place);
    return field;
}

inline Field row_field() {
    return field_by_place([](int place) { return cell_at(place).row; });
}

inline Field col_field() {
    return field_by_place([](int place) { return cell_at(place).col; });
}

template <Int change(Int)>
Field changed_field(const Field& field) {
    return field_by_place([&](int place) { return change(field[place]); });
}

inline Field shifted_field(const Field& field, Cell step) {
    return field_by_place([&](int at) { return value_at(field, place_of(cell_at(at) + -step)); });
}

template <class Fallback>
Field filled_field(const Field& field, const Fallback& fallback) {
    return field_by_place([&](int place) {
        bool is_filled = field[place] == GAP && has_value(fallback, place);
        return is_filled ? storable(value_at(fallback, place)) : field[place];
    });
}

template <Int combine(Int, Int), class Left, class Right>
Field combined_fields(const Left& left, const Right& right) {
    return field_by_place([&](int place) {
        if (!has_value(left, place) || !has_value(right, place)) return Int(GAP);
        return storable(combine(value_at(left, place), value_at(right, place)));
    });
}

template <class Left, class Right, class Test>
Region cells_where(const Left& left, const Right& right, Test test) {
    Region region;
    for (int first = 0; first < area; first += 64) {
        Word bits = 0;
        for (int place = std::min(first + 64, area); place-- > first;) {
            bits = bits << 1 | Word(has_value(left, place) && has_value(right, place) &&
                                    test(value_at(left, place), value_at(right, place)));
        }
        if (bits) region.flip(first >> 6, bits);
    }
    return region;
}

inline Field neighbour_counts(const Region& region, const Shape& shape) {
    Field field(area, 0);
    Int* counts = field.edit();
    for (Cursor at; at.next(region);) {
        for (Cell step : shape.cells) {
            int place = place_of(cell_at(at.place) + -step);
            if (place >= 0) ++counts[place];
        }
    }
    return field;
}

inline Field neighbour_sums(const Field& field, const Shape& shape) {
    return field_by_place([&](int centre) {
        Sum sum;
        for (Cell step : shape.cells) {
            int place = place_of(cell_at(centre) + step);
            if (place >= 0 && field[place] == GAP) return Int(GAP);
            if (place >= 0) sum.take(field[place]);
        }
        return storable(sum.value());
    });
}

inline Field distances(const Region& seeds, const Region& through, const Shape& steps) {
    Field field(area, GAP);
    Int* values = field.edit();
    for (Cursor at; at.next(seeds);) values[at.place] = 0;
    spread_from(seeds, through, steps,
                [&](Cell from, int place) { values[place] = values[place_of(from)] + 1; });
    return field;
}

// Says whether every cell has a value.
template <class Out>
bool write_field(Out& out, const Field& field, bool has_symbols, bool is_packed) {
    for (int place = 0; place < area; ++place) {
        if (field[place] == GAP) return false;
        if (place > 0 && place % width == 0) out.push_back('\n');
        if (place % width > 0 && !is_packed) out.push_back(' ');
        has_symbols ? write_symbol(out, field[place]) : write_number(out, field[place]);
    }
    return true;
}
