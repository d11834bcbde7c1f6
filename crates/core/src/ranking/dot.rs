//! The dot product of two short vectors.

/// In four lanes, which the compiler can turn into vector instructions.
pub(super) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(4)) };
    let lanes = a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0);
    lanes.fold([0.0; 4], |sum, (a, b)| std::array::from_fn(|lane| sum[lane] + a[lane] * b[lane])).iter().sum()
}
