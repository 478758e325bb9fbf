//! One stable sort for all code that is not hot.
//!
//! The standard sorts are compiled again for each type of item and each closure, at about 10 KB a
//! copy, and so is the one that `collect` runs to make a `BTreeMap` or a `BTreeSet`.

use std::cmp::Ordering;

pub fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

pub fn by<T>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &|a, b| order(&items[a], &items[b]));
    for (place, &other) in swaps.iter().enumerate() {
        items.swap(place, other);
    }
}

/// Inserts one item at a time, where `collect` would sort them.
pub fn gathered<C: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> C {
    let mut collection = C::default();
    collection.extend(items);
    collection
}

/// For each place in turn, the place to swap it with. It is empty if the items are in order.
fn swaps(count: usize, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|next| order(next - 1, next).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| order(a, b));
    for place in 0..count {
        // An item from an earlier place has been swapped away, perhaps more than once.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_short_list_is_sorted_as_the_standard_stable_sort_does() {
        for length in 0..=6 {
            for digits in 0..4_u32.pow(length) {
                let mut items: Vec<_> =
                    (0..length).map(|at| (digits >> (2 * at) & 3, at)).collect();
                let mut expected = items.clone();
                expected.sort_by_key(|item| item.0);
                super::by_key(&mut items, |item| item.0);
                assert_eq!(items, expected);
            }
        }
    }
}
