use jailbreak_core::Algorithm;
pub(crate) const ALGORITHM: Algorithm = jailbreak_bitset::ALGORITHM;
