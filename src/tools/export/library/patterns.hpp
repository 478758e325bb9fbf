// Patterns along straight lines, and their matches.
#pragma once

#include "regions.hpp"

struct Match {
    Cell start, direction;
    int length;
    Cell cell(int index) const {
        return start + Cell{index * direction.row, index * direction.col};
    }
    Cell end() const { return cell(length - 1); }
    Tuple<Cell, Cell, int> parts() const { return std::make_tuple(start, direction, length); }
    bool operator==(const Match& other) const { return parts() == other.parts(); }
    bool operator<(const Match& other) const { return parts() < other.parts(); }
};

inline Region covered_cells(const List<Match>& matches) {
    Region region;
    for (const Match& found : matches) {
        for (int i = 0; i < found.length; ++i) region.add(place_of(found.cell(i)));
    }
    return region;
}

struct Atom {
    Region cells;
    Int least, most;
    bool matches_beyond_edge;
};

using Atoms = std::vector<Atom>;

// Finds how many cells the atoms can take together, in rising order, and says whether any can.
inline bool find_lengths(const Atoms& atoms, Cell first, Cell step, std::vector<int>& lengths) {
    static std::vector<int> shorter;
    lengths.assign(1, 0);
    for (const Atom& atom : atoms) {
        shorter.swap(lengths);
        lengths.clear();
        for (int length : shorter) {
            for (Int repeats = 0; repeats <= atom.most; ++repeats, ++length) {
                int place = place_of(first + Cell{length * step.row, length * step.col});
                // All the cells beyond the edge are alike, so the first stands for any number.
                bool is_enough = repeats >= atom.least ||
                                 (place < 0 && atom.matches_beyond_edge && atom.least <= atom.most);
                if (is_enough && (lengths.empty() || length > lengths.back())) {
                    lengths.push_back(length);
                }
                if (!atom.cells.has(place)) break;
            }
        }
        if (lengths.empty()) return false;
    }
    return true;
}

// The atoms `before` a match are listed from the nearest to the farthest.
inline List<Match> find_matches(const Atoms& before, const Atoms& body, const Atoms& after,
                                const Shape& directions) {
    static std::vector<int> lengths, context;
    List<Match> found;
    for (Cell step : directions.cells) {
        if (step == Cell{0, 0}) continue;
        Region starts = !body.empty() && body[0].least > 0 ? body[0].cells : all_cells;
        if (!before.empty() && before[0].least > 0 && !before[0].matches_beyond_edge) {
            starts = starts & shifted_region(before[0].cells, step);
        }
        for (Cursor at; at.next(starts);) {
            Match own{cell_at(at.place), step, 0};
            if (!find_lengths(before, own.cell(-1), -step, context)) continue;
            find_lengths(body, own.start, step, lengths);
            for (; own.length == 0 && !lengths.empty(); lengths.pop_back()) {
                if (find_lengths(after, own.cell(lengths.back()), step, context)) {
                    own.length = lengths.back();
                }
            }
            if (own.length > 0) found.push_back(own);
        }
    }
    return sorted(std::move(found));
}

inline List<Match> either_matches(List<Match> one, const List<Match>& other) {
    one += other;
    return distinct_items(one);
}

inline List<Match> disjoint_matches(const List<Match>& matches) {
    List<Tuple<Cell, Int, Match>> in_turn;
    for (const Match& m : matches) {
        Int progress = Int(m.start.row) * m.direction.row + Int(m.start.col) * m.direction.col;
        in_turn.push_back(std::make_tuple(m.direction, progress, m));
    }
    List<Match> kept;
    Region taken;
    for (const auto& next : sorted(in_turn)) {
        const Region cells = covered_cells({std::get<2>(next)});
        if ((cells & taken).any()) continue;
        taken |= cells;
        kept.push_back(std::get<2>(next));
    }
    return sorted(kept);
}

// The longest stretch of `run` in each direction from a cell that a cell of `stop` follows.
inline Region flanked_cells(Cell origin, const Region& run, const Region& stop, const Shape& ways) {
    Region region;
    if (place_of(origin) < 0) return region;
    for (Cell step : ways.cells) {
        if (step == Cell{0, 0}) continue;
        Cell last = origin;
        for (Cell cell = origin + step; run.has(place_of(cell)); cell = cell + step) {
            if (stop.has(place_of(cell + step))) last = cell;
        }
        for (; !(last == origin); last = last + -step) region.add(place_of(last));
    }
    return region;
}
