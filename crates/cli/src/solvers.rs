//! The `--solver` flag.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use jailbreak::{ALGORITHMS, Algorithm, DEFAULT};

#[derive(clap::Args)]
pub(crate) struct SolverChoice {
    /// The algorithm; all give the same answer, in more or less time
    #[arg(long = "solver", value_name = "NAME", default_value = DEFAULT.name(), value_parser = algorithms())]
    pub(crate) algorithm: Algorithm,
}

pub(crate) fn algorithms() -> impl TypedValueParser<Value = Algorithm> {
    let described =
        |algorithm: &Algorithm| PossibleValue::new(algorithm.name()).help(algorithm.method());
    PossibleValuesParser::new(ALGORITHMS.iter().map(described))
        .try_map(|name| jailbreak::algorithm(&name).ok_or("no such solver"))
}
