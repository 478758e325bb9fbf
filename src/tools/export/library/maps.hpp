// Sets and maps, and the searches that fill one.
#pragma once

#include "patterns.hpp"

// Each `feed` gives a sink the numbers that make up a value, and the length of what has one.
template <class Sink>
inline void feed(Sink& sink, Int number) {
    sink.number(number);
}

template <class Sink>
inline void feed(Sink& sink, Cell cell) {
    sink.number(cell.row);
    sink.number(cell.col);
}

template <class Sink>
inline void feed(Sink& sink, Range range) {
    sink.number(range.low);
    sink.number(range.high);
}

template <class Sink>
inline void feed(Sink& sink, const Match& found) {
    feed(sink, found.parts());
}

template <class Sink>
inline void feed(Sink& sink, const Shape& shape) {
    feed(sink, shape.cells);
}

template <class Sink>
inline void feed(Sink& sink, const Region& region) {
    for (int i = 0; i < region.end(); i = region.after(i)) {
        if (!region.word(i)) continue;
        sink.number(i);
        sink.number(Int(region.word(i)));
    }
    sink.length(-1);
}

template <class Sink, class T>
inline void feed(Sink& sink, const List<T>& list) {
    sink.length(list.size());
    for (const T& item : list) feed(sink, item);
}

template <class Sink, class Parts, std::size_t... I>
inline void feed_parts(Sink& sink, const Parts& parts, std::index_sequence<I...>) {
    int in_order[] = {0, (feed(sink, std::get<I>(parts)), 0)...};
    (void)in_order;
}

template <class Sink, class... Parts>
inline void feed(Sink& sink, const Tuple<Parts...>& parts) {
    feed_parts(sink, parts, std::index_sequence_for<Parts...>());
}

struct Hasher {
    Word state = 0x243F6A8885A308D3;
    void number(Int part) {
        state = (state ^ Word(part)) * 0x9E3779B97F4A7C15;
        state = (state ^ state >> 32) * 0xD6E8FEB86659FD93;
        state ^= state >> 32;
    }
    void length(Int count) { number(count); }
};

template <class T>
Int fingerprint(const T& value) {
    Hasher hasher;
    feed(hasher, value);
    return Int(hasher.state);
}

// The least and the greatest of each number in some keys.
struct Box {
    Int low[8] = {}, high[8] = {};
    Word extent[8] = {};
    int parts = 0;
    bool is_first = true;
    // The keys have too many numbers, or too large ones.
    bool is_loose = false;
    void number(Int part) {
        is_loose = is_loose || parts == 8 || magnitude(part) > Word(1) << 40;
        if (is_loose) return;
        low[parts] = is_first ? part : least(low[parts], part);
        high[parts] = is_first ? part : greatest(high[parts], part);
        ++parts;
    }
    void length(Int) { is_loose = true; }
};

// Works out where a key lies in a box.
struct Locator {
    const Box& box;
    Word slot;
    int part;
    bool is_inside;
    void number(Int value) {
        Word offset = Word(value) - Word(box.low[part & 7]), extent = box.extent[part & 7];
        is_inside &= offset < extent;
        slot = slot * extent + offset;
        ++part;
    }
    void length(Int) {}
};

// A few entries are searched one by one. More have slots: one for each key in a box round them
// while they fill it well, and otherwise those of a hash table.
template <class K, class V>
struct Table {
    std::vector<std::pair<K, V>> entries;
    // These hold the index of an entry, or -1. The entries in one slot of a hash table are chained.
    std::vector<int> slots, chains;
    Box box;
    bool is_boxed = false;
    // The indices by key, and a heap that has at least every key. Each is made when it is needed.
    mutable std::vector<int> order;
    mutable std::vector<K> heap;

    int size() const { return int(entries.size()); }
    // It is -1 for a key outside the box.
    Int slot_in_box(const K& key) const {
        Locator locator{box, 0, 0, true};
        feed(locator, key);
        return locator.is_inside ? Int(locator.slot) : -1;
    }
    Int slot_of(const K& key) const {
        return is_boxed ? slot_in_box(key) : fingerprint(key) & Int(slots.size() - 1);
    }
    int search(const K& key) const {
        int index = slots.empty() ? size() - 1 : slots[slot_of(key)];
        while (index >= 0 && !(entries[index].first == key)) {
            index = slots.empty() ? index - 1 : chains[index];
        }
        return index;
    }
    int find(const K& key) const {
        if (!is_boxed) return search(key);
        Int slot = slot_in_box(key);
        return slot < 0 ? -1 : slots[slot];
    }
    void link(int index, Int slot) {
        if (!is_boxed) chains[index] = slots[slot];
        slots[slot] = index;
    }
    void unlink(int index) {
        int* from = &slots[slot_of(entries[index].first)];
        while (*from != index) from = &chains[*from];
        *from = is_boxed ? -1 : chains[index];
    }
    void arrange() {
        Box keys;
        for (int i = 0; i < size() && !keys.is_loose; ++i, keys.is_first = false) {
            keys.parts = 0;
            feed(keys, entries[i].first);
        }
        double volume = 1;
        for (int i = 0; i < keys.parts; ++i) {
            // A box that is outgrown gets a margin on that side, and keeps those on the others.
            Int margin = is_boxed ? (keys.high[i] - keys.low[i] + 1) / (size() < 9999 ? 1 : 2) : 0;
            Int low = keys.low[i] - margin, high = keys.high[i] + margin;
            box.low[i] = box.low[i] > keys.low[i] ? low : greatest(low, box.low[i]);
            box.high[i] = box.high[i] < keys.high[i] ? high : least(high, box.high[i]);
            box.extent[i] = Word(box.high[i] - box.low[i] + 1);
            volume *= double(box.extent[i]);
        }
        is_boxed = !keys.is_loose && volume <= 16.0 * size() + (size() > 64 ? 32768 : 4096);
        Word count = 32;
        while (count < 2 * entries.size()) count *= 2;
        slots.assign(is_boxed ? Word(volume) : count, -1);
        chains.resize(is_boxed ? 0 : count);
        for (int i = 0; i < size(); ++i) link(i, slot_of(entries[i].first));
    }
    static bool is_later(const K& a, const K& b) { return b < a; }
    // The key must be new.
    void insert(K key, V value) {
        if (!heap.empty()) {
            heap.push_back(key);
            std::push_heap(heap.begin(), heap.end(), is_later);
        }
        if (entries.empty()) entries.reserve(16);
        entries.emplace_back(std::move(key), std::move(value));
        order.clear();
        if (slots.empty() && size() <= 16) return;
        bool is_full = !is_boxed && entries.size() > slots.size();
        Int slot = is_full ? -1 : slot_of(entries.back().first);
        slot < 0 ? arrange() : link(size() - 1, slot);
    }
    void erase(int index) {
        int last = size() - 1;
        if (!slots.empty()) unlink(index);
        if (index != last) {
            if (!slots.empty()) unlink(last);
            entries[index] = std::move(entries[last]);
            if (!slots.empty()) link(index, slot_of(entries[index].first));
        }
        entries.pop_back();
        order.clear();
        if (heap.size() > 2 * entries.size() + 16) heap.clear();
    }
    void sort() const {
        if (is_boxed && slots.size() <= 64 * entries.size()) {
            order.reserve(entries.size());
            for (int index : slots) {
                if (index >= 0) order.push_back(index);
            }
            return;
        }
        order.resize(entries.size());
        for (int i = 0; i < size(); ++i) order[i] = i;
        std::sort(order.begin(), order.end(),
                  [&](int a, int b) { return entries[a].first < entries[b].first; });
    }
    const K& least_key() const {
        if (heap.empty()) {
            for (const auto& entry : entries) heap.push_back(entry.first);
            std::make_heap(heap.begin(), heap.end(), is_later);
        }
        for (; find(heap.front()) < 0; heap.pop_back()) {
            std::pop_heap(heap.begin(), heap.end(), is_later);
        }
        return *heap.begin();
    }
};

template <class K, class V>
struct Map {
    Shared<Table<K, V>> table;

    Table<K, V>& edit() { return table.edit(); }
    int size() const { return table ? table->size() : 0; }
    int index_of(const K& key) const { return table ? table->find(key) : -1; }
    bool has(const K& key) const { return index_of(key) >= 0; }
    const V* find(const K& key) const {
        int index = index_of(key);
        return index < 0 ? nullptr : &table->entries[index].second;
    }
    // The entries are counted in the order of their keys.
    const std::pair<K, V>& entry(int rank) const {
        if (table->order.empty()) table->sort();
        return table->entries[table->order[rank]];
    }
    K first() const { return table->least_key(); }
    void set(K key, V value) {
        int index = index_of(key);
        if (index < 0) return edit().insert(std::move(key), std::move(value));
        edit().entries[index].second = std::move(value);
    }
    void vacate(const K& key) {
        if (has(key)) set(key, V());
    }
    bool remove(const K& key) {
        int index = index_of(key);
        if (index >= 0) edit().erase(index);
        return index >= 0;
    }
    void operator|=(const Map& other) {
        for (int i = 0; i < other.size(); ++i) {
            set(other.table->entries[i].first, other.table->entries[i].second);
        }
    }
    Map sifted(const Map& other, bool is_in_other) const {
        Map kept;
        for (int i = 0; i < size(); ++i) {
            const auto& own = table->entries[i];
            if (other.has(own.first) == is_in_other) kept.edit().insert(own.first, own.second);
        }
        return kept;
    }
    void operator-=(const Map& other) {
        if (other.size() >= size()) {
            *this = sifted(other, false);
            return;
        }
        for (int i = 0; i < other.size(); ++i) remove(other.table->entries[i].first);
    }
    Map operator&(const Map& other) const {
        return size() < other.size() ? sifted(other, true) : other.sifted(*this, true);
    }
    bool operator==(const Map& other) const {
        return size() == other.size() && !(*this < other) && !(other < *this);
    }
    bool operator<(const Map& other) const {
        for (int i = 0; i < size() && i < other.size(); ++i) {
            if (!(entry(i) == other.entry(i))) return entry(i) < other.entry(i);
        }
        return size() < other.size();
    }
};

template <class T>
using Set = Map<T, bool>;

template <class Sink, class K, class V>
inline void feed(Sink& sink, const Map<K, V>& map) {
    sink.length(map.size());
    for (int i = 0; i < map.size(); ++i) {
        feed(sink, map.entry(i).first);
        feed(sink, map.entry(i).second);
    }
}

template <class K, class V>
Map<K, V> map_of(const List<K>& keys, const List<V>& values) {
    Map<K, V> map;
    for (int i = 0; i < keys.size(); ++i) map.set(keys[i], values[i]);
    return map;
}

// Past so many results of a function, all are forgotten.
template <class K, class V>
void remember(Map<K, V>& results, K arguments, V result) {
    if (results.size() >= 1 << 22) results = {};
    results.set(std::move(arguments), std::move(result));
}

// A search in which every step costs 1, so the map is its own queue.
template <class State>
struct BreadthFirst {
    Map<State, Int> costs;
    State state{};
    Int cost = -1;
    int taken = 0;
    void start(const State& first) { offer(first, 1); }
    void offer(const State& to, Int) {
        if (!costs.has(to)) costs.edit().insert(to, cost + 1);
    }
    bool next() {
        if (taken == costs.size()) return false;
        state = costs.table->entries[taken].first;
        cost = costs.table->entries[taken++].second;
        return true;
    }
};

template <class State>
struct CheapestFirst {
    Map<State, Int> costs;
    State state{};
    Int cost = 0;
    // A heap of negated costs, each with the index of its state.
    std::vector<std::pair<Int, int>> waiting;
    void start(const State& first) { offer(first, 0); }
    void offer(const State& to, Int step) {
        if (step < 0) fail("a step has a negative cost");
        Table<State, Int>& table = costs.edit();
        Int total = add(cost, step);
        int index = table.find(to);
        if (index >= 0 && table.entries[index].second <= total) return;
        if (index < 0) {
            index = table.size();
            table.insert(to, total);
        }
        table.entries[index].second = total;
        waiting.emplace_back(-total, index);
        std::push_heap(waiting.begin(), waiting.end(), is_dearer);
    }
    static bool is_dearer(std::pair<Int, int> a, std::pair<Int, int> b) {
        return a.first < b.first;
    }
    bool next() {
        while (!waiting.empty()) {
            std::pop_heap(waiting.begin(), waiting.end(), is_dearer);
            const auto& entry = costs.table->entries[waiting.back().second];
            cost = -waiting.back().first;
            waiting.pop_back();
            state = entry.first;
            if (entry.second == cost) return true;
        }
        return false;
    }
};
