//! Signed integer counts by key: what every profile is made of.

use itertools::Itertools;

/// `N` counts for each key, sorted by key. A key whose counts are all zero is left out, so two tallies with the same
/// counts are equal.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally<K, const N: usize>(Box<[(K, [i32; N])]>);

impl<K, const N: usize> Default for Tally<K, N> {
    fn default() -> Self {
        Self(Box::default())
    }
}

impl<K: Ord + Copy, const N: usize> Tally<K, N> {
    pub fn entries(&self) -> &[(K, [i32; N])] {
        &self.0
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, [i32; N])> + ExactSizeIterator + Clone {
        self.0.iter().copied()
    }

    pub fn get(&self, key: K) -> [i32; N] {
        self.0.binary_search_by_key(&key, |entry| entry.0).map_or([0; N], |at| self.0[at].1)
    }

    pub(super) fn times(&self, sign: i32) -> impl Iterator<Item = (K, [i32; N])> {
        self.iter().map(move |(key, counts)| (key, counts.map(|count| count * sign)))
    }

    /// The sum. Untouched runs are copied whole, so a small change to a large tally costs little more than a copy.
    pub fn plus(&self, change: &Self) -> Self {
        let mut sum = Vec::with_capacity(self.0.len() + change.0.len());
        let mut rest = &*self.0;
        for (key, mut counts) in change.iter() {
            let (before, after) = rest.split_at(rest.partition_point(|entry| entry.0 < key));
            sum.extend_from_slice(before);
            rest = after;
            if let Some((first, others)) = rest.split_first().filter(|(first, _)| first.0 == key) {
                counts = add(counts, first.1);
                rest = others;
            }
            if counts != [0; N] {
                sum.push((key, counts));
            }
        }
        sum.extend_from_slice(rest);
        Self(sum.into())
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

impl<K: Ord + Copy, const N: usize> FromIterator<(K, [i32; N])> for Tally<K, N> {
    fn from_iter<I: IntoIterator<Item = (K, [i32; N])>>(entries: I) -> Self {
        let sorted = entries.into_iter().sorted_unstable_by_key(|entry| entry.0);
        let summed = sorted.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, add(a.1, b.1))) } else { Err((a, b)) });
        Self(summed.filter(|entry| entry.1 != [0; N]).collect())
    }
}

/// Positive, negative and neutral mentions together.
pub fn total(said: [i32; 3]) -> i32 {
    said.iter().sum()
}

pub(super) fn add<const N: usize>(a: [i32; N], b: [i32; N]) -> [i32; N] {
    std::array::from_fn(|i| a[i] + b[i])
}
