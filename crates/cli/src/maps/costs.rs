//! `--door-cost`, `--limit` and `--within`, and a route as JSON.

use jailbreak::{Georeferencing, Options, Point, Route};
use serde::{Serialize, Serializer};

use super::place;

#[derive(clap::Args)]
pub(super) struct Costs {
    /// Count steps + K × doors instead of doors alone; K is a whole number
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub(super) door_cost: Option<u32>,
    /// Open at most N doors; beyond that the answer is -1
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) limit: Option<u32>,
    /// Search only as far as this cost; beyond it the answer is -1
    #[arg(long, value_name = "COST", value_parser = cost, allow_negative_numbers = true)]
    pub(super) within: Option<f64>,
}

fn cost(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&cost: &f64| cost >= 0.0).ok_or("a cost is a number from 0 up")
}

impl Costs {
    pub(super) fn options(&self) -> Options {
        let within = self.within.map(|cost| cost as u64);
        Options::new().door_cost(self.door_cost).limit(self.limit).within(within)
    }
}

#[derive(Serialize)]
pub(super) struct Json<'a> {
    answer: Option<u64>,
    open: &'a [Point],
    #[serde(serialize_with = "cells")]
    route: Option<&'a Route>,
    steps: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    xy: Option<Vec<[f64; 2]>>,
}

impl<'a> Json<'a> {
    pub(super) fn of(route: Option<&'a Route>, georeferencing: &Georeferencing) -> Self {
        Self {
            answer: route.map(Route::total),
            open: route.map_or(&[], Route::doors),
            route,
            steps: route.map(Route::steps),
            xy: place::xy(georeferencing, route.into_iter().flat_map(Route::walk)),
        }
    }
}

/// A route can fill half of a map, so its cells are never held in a list.
fn cells<S: Serializer>(route: &Option<&Route>, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(route.iter().flat_map(|route| route.walk()))
}
