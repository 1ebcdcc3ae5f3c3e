//! The way with the least of steps + cost × doors, and on a tie the fewest doors: A*.
//!
//! A step leads towards the target or away from it, onto floor or through a door. Each of these
//! four kinds adds its own amount to the estimate, and has its own queue.
//!
//! Under a limit on the doors, the cheapest way to a cell may have spent too many. So a cell is
//! entered again whenever a dearer way brings fewer doors.

use std::collections::VecDeque;

use jailbreak_core::unstable::{BUDGET_GIB, Move, manhattan, off_line};
use jailbreak_core::{Field, FindError, Grid, Mask, Point, Query, Route};

const NOWHERE: u32 = u32::MAX;

/// A way that has been followed: its last cell, and the way before that.
#[derive(Clone, Copy, Debug)]
struct Link {
    cell: u32,
    before: u32,
}

/// A way that waits for its turn.
#[derive(Clone, Copy, Debug)]
struct Offer {
    link: Link,
    /// The steps so far, and the fewest that can be left.
    steps: u32,
    doors: u32,
}

/// The memory of these searches, which costs only the cells that one reaches.
#[derive(Debug, Default)]
pub struct PricedRouter {
    /// A bit for each cell that a way has been followed to.
    entered: Vec<u64>,
    /// Only under a limit: for each such cell, how many doors a new way to it must be below.
    bars: Vec<u32>,
    links: Vec<Link>,
    /// By the kind of the last step: 1 if it went away from the target, and 2 more for a door.
    queues: [VecDeque<Offer>; 4],
}

struct Question<'a> {
    grid: &'a Grid,
    limit: u32,
    /// For each cell, its distance from the targets. Only a search under a limit has them.
    doors_left: Option<&'a Field>,
    /// The source and the target, if there is just one of each.
    line: Option<[Point; 2]>,
}

impl PricedRouter {
    /// The best way for `query`, if its sum is at most `within`. The query's limit counts only with
    /// `doors_left`, a field from the targets that reaches to the limit.
    pub fn route(
        &mut self,
        grid: &Grid,
        query: &Query,
        door_cost: u32,
        within: u64,
        doors_left: Option<&Field>,
    ) -> Result<Option<Route>, FindError> {
        if query.stays_outside() {
            return Ok(Some(Route::staying_outside()));
        }
        let fixed_bytes = 2 * size_of::<u32>() * grid.area();
        let most_links = ((BUDGET_GIB << 30) - fixed_bytes) / size_of::<Link>();
        let route = self.search(grid, query, door_cost, within, doors_left, most_links)?;
        Ok(route.map(|route| route.with_door_cost(door_cost)))
    }

    fn search(
        &mut self,
        grid: &Grid,
        query: &Query,
        door_cost: u32,
        within: u64,
        doors_left: Option<&Field>,
        most_links: usize,
    ) -> Result<Option<Route>, FindError> {
        let ends = query.lone_ends(grid);
        let question = Question { grid, limit: query.limit, doors_left, line: ends };
        let mut goals = None::<Mask>;
        if ends.is_none() {
            let goals = goals.insert(Mask::new(grid));
            query.targets.cells_and_border(grid).for_each(|cell| goals.insert(cell));
        }
        let is_goal = |cell: Point| match &goals {
            Some(goals) => goals.contains(cell),
            None => ends.is_some_and(|[_, target]| target == cell),
        };
        let key = |offer: &Offer| {
            (u64::from(offer.steps) + u64::from(door_cost) * u64::from(offer.doors), offer.doors)
        };

        // An offer counts only the steps beyond those that every way needs.
        let least_steps = ends.map_or(0, |[source, target]| manhattan(source, target) as u64);

        self.clear(&question);
        // There may be millions of sources, so they do not wait in a queue.
        for (cell, doors) in query.sources.starts(grid) {
            let offer = Offer {
                link: Link { cell: question.number(cell), before: NOWHERE },
                steps: 0,
                doors,
            };
            if doors > 0 {
                self.offer(&question, offer, cell, 2);
            } else if self.take(&question, offer) && is_goal(cell) {
                return Ok(Some(self.last_way(&question, query)));
            }
        }
        for source in 0..self.links.len() {
            let link = self.links[source];
            self.go_on(&question, Offer { link, steps: 0, doors: 0 }, source);
        }

        loop {
            let fronts = (0..4).filter_map(|kind| Some((key(self.queues[kind].front()?), kind)));
            let Some(offer) = fronts.min().and_then(|(_, kind)| self.queues[kind].pop_front())
            else {
                return Ok(None);
            };
            if least_steps + key(&offer).0 > within {
                return Ok(None);
            }
            if !self.take(&question, offer) {
                continue;
            }
            if is_goal(question.point(offer.link.cell)) {
                return Ok(Some(self.last_way(&question, query)));
            }
            // A ring buffer may hold twice the memory that it fills.
            let waiting: usize = self.queues.iter().map(VecDeque::len).sum();
            if self.links.len() + 2 * waiting * size_of::<Offer>() / size_of::<Link>() > most_links
            {
                *self = Self::default();
                return Err(FindError::TooMuchMemory);
            }
            self.go_on(&question, offer, self.links.len() - 1);
        }
    }

    fn clear(&mut self, question: &Question) {
        self.links.drain(..).for_each(|link| self.entered[link.cell as usize / 64] = 0);
        self.queues.iter_mut().for_each(VecDeque::clear);
        let area = question.grid.area();
        if 64 * self.entered.len() < area {
            self.entered = vec![0; area.div_ceil(64)];
        }
        if question.doors_left.is_some() && self.bars.len() < area {
            self.bars = vec![0; area];
        }
    }

    #[inline(always)]
    fn is_news(&self, question: &Question, offer: Offer) -> bool {
        let cell = offer.link.cell as usize;
        self.entered[cell / 64] >> (cell % 64) & 1 == 0
            || (question.doors_left.is_some() && offer.doors < self.bars[cell])
    }

    /// Follows `offer`, unless an earlier way to its cell is as good.
    #[inline(always)]
    fn take(&mut self, question: &Question, offer: Offer) -> bool {
        let (cell, is_news) = (offer.link.cell as usize, self.is_news(question, offer));
        if is_news {
            self.entered[cell / 64] |= 1 << (cell % 64);
            if question.doors_left.is_some() {
                self.bars[cell] = offer.doors;
            }
            self.links.push(offer.link);
        }
        is_news
    }

    /// Offers each step on from the way `links[before]`.
    #[inline(always)]
    fn go_on(&mut self, question: &Question, way: Offer, before: usize) {
        let (at, mut moves) = (question.point(way.link.cell), Move::ALL);
        // The last free step is taken first, so let that be the one nearer to the line.
        if let Some(line @ [_, target]) = question.line {
            let across = if target.1 > at.1 { Move::Right } else { Move::Left };
            let along = if target.0 > at.0 { Move::Down } else { Move::Up };
            if off_line(line, across.from(at)) <= off_line(line, along.from(at)) {
                moves.reverse();
            }
        }
        for to in moves.iter().map(|step| step.from(at)).filter(|&to| question.grid.is_open(to)) {
            let (steps, is_door) = (question.added_steps(at, to), question.grid.is_door(to));
            let offer = Offer {
                link: Link { cell: question.number(to), before: before as u32 },
                steps: way.steps + steps,
                doors: way.doors + u32::from(is_door),
            };
            self.offer(question, offer, to, usize::from(steps > 0) + 2 * usize::from(is_door));
        }
    }

    #[inline(always)]
    fn offer(&mut self, question: &Question, offer: Offer, cell: Point, kind: usize) {
        if self.is_news(question, offer) && question.may_arrive(cell, offer.doors) {
            match kind {
                0 => self.queues[0].push_front(offer),
                _ => self.queues[kind].push_back(offer),
            }
        }
    }

    /// The way that was followed last.
    fn last_way(&self, question: &Question, query: &Query) -> Route {
        let (mut link, mut moves) = (self.links[self.links.len() - 1], Vec::new());
        while link.before != NOWHERE {
            let before = self.links[link.before as usize];
            let (from, to) = (question.point(before.cell), question.point(link.cell));
            moves.extend(Move::ALL.into_iter().find(|step| step.from(from) == to));
            link = before;
        }
        moves.reverse();
        Route::new(question.grid, query.sources, question.point(link.cell), moves)
    }
}

impl Question<'_> {
    #[inline(always)]
    fn number(&self, (row, column): Point) -> u32 {
        (row * self.grid.width() + column) as u32
    }

    #[inline(always)]
    fn point(&self, number: u32) -> Point {
        let width = self.grid.width() as u32;
        ((number / width) as usize, (number % width) as usize)
    }

    /// What a step adds to the steps so far and the fewest that can be left.
    #[inline(always)]
    fn added_steps(&self, from: Point, to: Point) -> u32 {
        let Some([_, target]) = self.line else { return 1 };
        if manhattan(to, target) < manhattan(from, target) { 0 } else { 2 }
    }

    /// Whether a way that has opened so many doors on coming to `cell` can still keep the limit.
    #[inline(always)]
    fn may_arrive(&self, cell: Point, doors: u32) -> bool {
        self.doors_left.is_none_or(|field| {
            // The field has counted this cell's door too.
            let own = u32::from(self.grid.is_door(cell));
            field.get(cell).is_some_and(|left| doors + left.saturating_sub(own) <= self.limit)
        })
    }
}

#[cfg(test)]
mod tests {
    use jailbreak_core::{Cell, Place};

    use super::*;

    #[test]
    fn a_search_past_its_memory_is_refused_and_the_next_is_right() {
        let grid = Grid::from_fn(30, 30, |_| Cell::Door).unwrap();
        let (source, target) = (Place::At((0, 0)), Place::At((29, 29)));
        let (query, mut router) = (Query::from(&source).to(&target), PricedRouter::default());
        assert_eq!(router.search(&grid, &query, 3, 999, None, 500), Err(FindError::TooMuchMemory));
        assert_eq!(router.route(&grid, &query, 3, 999, None).unwrap().unwrap().cost(), 58);
    }
}
