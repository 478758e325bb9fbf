// Lists, and the ways to select from them.
#pragma once

#include "base.hpp"

// Copies share their items until one of them changes.
template <class T>
class List {
    // The items follow it in memory.
    struct Store {
        unsigned holders;
        T* limit;
    };
    Store* store = nullptr;
    T* items = nullptr;
    int length = 0;

    void destroy() {
        for (int i = 0; i < length; ++i) items[i].~T();
        ::operator delete(store);
    }
    void move_house(int room) {
        if (room > 1 << 26) fail("a collection has too many items");
        List own;
        own.store = static_cast<Store*>(::operator new(sizeof(Store) + sizeof(T) * Word(room)));
        own.items = reinterpret_cast<T*>(own.store + 1);
        *own.store = {1, own.items + room};
        for (int i = 0; i < length; ++i) {
            if (store->holders == 1) {
                new (own.items + i) T(std::move(items[i]));
            } else {
                new (own.items + i) T(items[i]);
            }
        }
        own.length = length;
        *this = std::move(own);
    }

public:
    List() = default;
    List(int count, const T& item) {
        reserve(count);
        for (; length < count; ++length) new (items + length) T(item);
    }
    List(std::initializer_list<T> all) { append(all.begin(), int(all.size())); }
    List(const List& other) : store(other.store), items(other.items), length(other.length) {
        if (store) ++store->holders;
    }
    List(List&& other) noexcept : store(other.store), items(other.items), length(other.length) {
        other.store = nullptr;
        other.length = 0;
    }
    List& operator=(const List& other) {
        if (this != &other) *this = List(other);
        return *this;
    }
    List& operator=(List&& other) noexcept {
        // The other list may be one of the items that this one lets go of.
        List old(std::move(*this));
        store = std::exchange(other.store, nullptr);
        items = other.items;
        length = std::exchange(other.length, 0);
        return *this;
    }
    ~List() {
        if (store && --store->holders == 0) destroy();
    }
    int size() const { return length; }
    const T* begin() const { return items; }
    const T* end() const { return items + length; }
    const T& operator[](int index) const { return items[index]; }
    const T* find(Int index) const { return Word(index) < Word(length) ? items + index : nullptr; }
    bool has(const T& item) const { return std::find(begin(), end(), item) != end(); }
    // The items, which no other list then shares.
    T* edit() {
        if (store && store->holders > 1) move_house(length);
        return items;
    }
    void reserve(int more) {
        if (store && store->holders == 1 && store->limit - end() >= more) return;
        move_house(length + std::max({more, length, int(64 / sizeof(T))}));
    }
    void push_back(T item) {
        reserve(1);
        new (items + length++) T(std::move(item));
    }
    void append(const T* more, int count) {
        if (count > 0) reserve(count);
        for (int i = 0; i < count; ++i) new (items + length++) T(more[i]);
    }
    void operator+=(const List& more) { append(more.items, more.length); }
    bool set(Int index, T item) {
        if (Word(index) >= Word(length)) return false;
        if (store->holders > 1) move_house(length);
        items[index] = std::move(item);
        return true;
    }
    void vacate(Int index) { set(index, T()); }
    bool remove(Int index) {
        if (Word(index) >= Word(length)) return false;
        T* all = edit();
        if (index == 0) {
            (items++)->~T();
        } else {
            std::move(all + index + 1, all + length, all + index);
            all[length - 1].~T();
        }
        --length;
        return true;
    }
    bool operator==(const List& other) const {
        return length == other.length && std::equal(begin(), end(), other.begin());
    }
    bool operator<(const List& other) const {
        return std::lexicographical_compare(begin(), end(), other.begin(), other.end());
    }
};

// A value that copies share until one of them changes. There is none until the first change.
template <class T>
class Shared {
    struct Store {
        T value;
        unsigned holders;
    };
    Store* store = nullptr;

    void let_go() {
        if (--store->holders == 0) delete store;
    }
    void separate() {
        Store* own = store ? new Store{store->value, 1} : new Store{T(), 1};
        if (store) --store->holders;
        store = own;
    }

public:
    Shared() = default;
    Shared(const Shared& other) : store(other.store) {
        if (store) ++store->holders;
    }
    Shared(Shared&& other) noexcept : store(std::exchange(other.store, nullptr)) {}
    Shared& operator=(Shared other) noexcept {
        std::swap(store, other.store);
        return *this;
    }
    ~Shared() {
        if (store) let_go();
    }
    explicit operator bool() const { return store != nullptr; }
    const T* operator->() const { return &store->value; }
    T& edit() {
        if (!store || store->holders > 1) separate();
        return store->value;
    }
};

template <class T>
List<T> sorted(List<T> list) {
    if (std::is_sorted(list.begin(), list.end())) return list;
    T* items = list.edit();
    std::sort(items, items + list.size());
    return list;
}

template <class T>
List<T> reversed(List<T> list) {
    T* items = list.edit();
    std::reverse(items, items + list.size());
    return list;
}

// In order, and each only once.
template <class T>
List<T> distinct_items(const List<T>& list) {
    List<T> each;
    for (const T& item : sorted(list)) {
        if (each.size() == 0 || each[each.size() - 1] < item) each.push_back(item);
    }
    return each;
}

inline List<Int> run_lengths(const List<bool>& truths) {
    List<Int> lengths;
    for (int i = 0; i < truths.size(); ++i) {
        if (truths[i] && (i == 0 || !truths[i - 1])) lengths.push_back(0);
        if (truths[i]) ++lengths.edit()[lengths.size() - 1];
    }
    return lengths;
}

// Goes through the ways to take some items of a list, with or without regard to their order.
template <class T>
struct Selections {
    List<T> pool;
    Int count;
    bool is_ordered;
    // The first `count` of these are the places of the items that are taken.
    std::vector<int> places;
    bool has_begun;
    bool next() {
        if (!std::exchange(has_begun, true)) {
            for (int i = 0; i < pool.size(); ++i) places.push_back(i);
            return count >= 0 && count <= pool.size();
        }
        if (is_ordered) {
            std::reverse(places.begin() + count, places.end());
            return std::next_permutation(places.begin(), places.end());
        }
        int last = int(count) - 1;
        while (last >= 0 && places[last] == pool.size() - count + last) --last;
        if (last < 0) return false;
        for (++places[last]; last + 1 < count; ++last) places[last + 1] = places[last] + 1;
        return true;
    }
    List<T> taken() const {
        List<T> items;
        items.reserve(int(count));
        for (int i = 0; i < count; ++i) items.push_back(pool[places[i]]);
        return items;
    }
};

// Goes through the ways to take one item from each list.
template <class T>
struct Picks {
    List<List<T>> pools;
    std::vector<int> places;
    bool has_begun;
    bool next() {
        if (!std::exchange(has_begun, true)) {
            places.assign(Word(pools.size()), 0);
            for (const List<T>& pool : pools) {
                if (pool.size() == 0) return false;
            }
            return true;
        }
        int last = pools.size() - 1;
        while (last >= 0 && ++places[last] == pools[last].size()) places[last--] = 0;
        return last >= 0;
    }
    List<T> taken() const {
        List<T> items;
        items.reserve(pools.size());
        for (int i = 0; i < pools.size(); ++i) items.push_back(pools[i][places[i]]);
        return items;
    }
};
