//! Which vector instructions the reader and the solvers run.
//!
//! Kernels are written once, generic over [`fearless_simd::Simd`], and compiled for every level.
//! A [`Vectors`] picks one of those copies at run time, so a plain build is as fast as a native one.

use std::sync::LazyLock;

use fearless_simd::Level;

const NAMES: [&str; 3] = ["baseline", "avx2", "avx512"];

/// A vector level. Holding one proves that this processor has it.
#[derive(Clone, Copy, Debug)]
pub struct Vectors {
    rank: usize,
    level: Level,
}

/// `JAILBREAK_SIMD` holds something that is not a level.
#[derive(Debug, thiserror::Error)]
#[error("JAILBREAK_SIMD is {0:?}; it must be baseline, avx2 or avx512")]
pub struct UnknownLevel(String);

impl Default for Vectors {
    fn default() -> Self {
        Self::detect()
    }
}

impl Vectors {
    /// Every level that this build can run on this processor, narrowest first.
    ///
    /// A build for a certain processor, as with `target-cpu=native`, holds no narrower code.
    pub fn available() -> Vec<Self> {
        let baseline = Level::baseline();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            Some(baseline).filter(|level| level.as_avx2().is_none()),
            Level::new().as_avx2().filter(|_| baseline.as_avx512().is_none()).map(Level::Avx2),
            Level::new().as_avx512().map(Level::Avx512),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(baseline)];
        let ranked = levels.into_iter().enumerate();
        ranked.filter_map(|(rank, level)| Some(Self { rank, level: level? })).collect()
    }

    /// The widest level that `JAILBREAK_SIMD` allows, or else the narrowest that is available.
    pub fn from_env() -> Result<Self, UnknownLevel> {
        let cap = std::env::var_os("JAILBREAK_SIMD").unwrap_or_default();
        Self::capped(&cap.to_string_lossy())
    }

    /// Like [`from_env`](Self::from_env), read once. A cap that is not understood means the narrowest.
    pub fn detect() -> Self {
        static DETECTED: LazyLock<Vectors> =
            LazyLock::new(|| Vectors::from_env().unwrap_or_else(|_| Vectors::available()[0]));
        *DETECTED
    }

    fn capped(cap: &str) -> Result<Self, UnknownLevel> {
        let rank = match NAMES.iter().position(|name| name.eq_ignore_ascii_case(cap)) {
            Some(rank) => rank,
            None if cap.is_empty() => NAMES.len(),
            None => return Err(UnknownLevel(cap.to_owned())),
        };
        let available = Self::available();
        Ok(*available.iter().rfind(|vectors| vectors.rank <= rank).unwrap_or(&available[0]))
    }

    /// The name that `JAILBREAK_SIMD` knows this level by.
    pub fn name(self) -> &'static str {
        NAMES[self.rank]
    }

    /// The token for [`fearless_simd::dispatch`].
    pub fn level(self) -> Level {
        self.level
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_selects_that_level_or_the_widest_below_it() {
        let available = Vectors::available();
        for vectors in &available {
            assert_eq!(Vectors::capped(vectors.name()).unwrap().name(), vectors.name());
        }
        for cap in ["", "avx512"] {
            assert_eq!(Vectors::capped(cap).unwrap().name(), available.last().unwrap().name());
        }
        assert!(Vectors::capped("avx3").is_err());
    }

    #[test]
    fn a_level_is_named_after_the_vectors_that_really_run() {
        fn bytes<S: fearless_simd::Simd>(_: S) -> usize {
            size_of::<S::u8s>()
        }
        for cap in NAMES {
            let vectors = Vectors::capped(cap).unwrap();
            let bytes = fearless_simd::dispatch!(vectors.level(), simd => bytes(simd));
            assert_eq!(vectors.name(), NAMES[(bytes / 16).ilog2() as usize]);
        }
    }
}
