//! Which tests the corpus holds, from the smallest to the largest, and how each picks its cases.

use std::ops::RangeInclusive;

use jailbreak::{Case, Problem};
use jailbreak_families::{Family, Sampler, Size, families_for, family};
use jailbreak_mistakes::{Mistake, mistakes};

use crate::{dearest_prison, right_answers};

pub(crate) struct Recipe {
    problem: Problem,
    /// Such as `07-against-meet-on-door`.
    pub(crate) name: String,
    content: Content,
}

enum Content {
    /// A small input that was searched for because it catches this mistake.
    Witness(&'static Mistake),
    /// So many cases for each range of sides, of one family or of any.
    Mix(Option<&'static Family>, Vec<(usize, RangeInclusive<usize>)>),
    /// One case of each of these exact sizes.
    Shapes(&'static Family, Vec<Size>),
    /// The largest maze with the highest answer.
    Dearest(&'static Family),
    /// The prisons with the highest answers, at the largest size and at one near it.
    DearestPrisons,
}

/// Says whether an input may be used, which it may not if another test has it.
type IsFree<'a> = &'a dyn Fn(&[Case]) -> bool;

pub(crate) fn of(problem: Problem) -> Vec<Recipe> {
    let tests = match problem {
        Problem::Jailbreak => prisons(),
        Problem::Algospot => mazes(),
        _ => unreachable!("{problem} has no recipes"),
    };
    let numbered = tests.into_iter().zip(1..).map(|((label, content), number)| Recipe {
        problem,
        name: format!("{number:02}-{label}"),
        content,
    });
    numbered.collect()
}

fn named(name: &str) -> &'static Family {
    family(name).expect("recipes name only families that exist")
}

fn witnesses(problem: Problem) -> impl Iterator<Item = (String, Content)> {
    let with_a_test = mistakes(problem).iter().filter(|each| each.has_own_test);
    with_a_test.map(|each| (format!("against-{}", each.name), Content::Witness(each)))
}

fn prisons() -> Vec<(String, Content)> {
    let least = vec![(2, 2), (2, 3), (3, 2), (2, 2), (3, 3), (3, 3)];
    let thin = vec![(2, 100), (100, 2), (3, 100), (100, 3), (2, 99), (4, 100), (100, 4)];
    let mut tests = vec![("smallest".to_owned(), Content::Shapes(named("smallest"), least))];
    tests.extend(witnesses(Problem::Jailbreak));
    tests.push(("thinnest".to_owned(), Content::Shapes(named("thinnest"), thin)));
    for sides in [3..=6, 4..=8, 5..=10, 6..=14] {
        tests.push((format!("small-{}", sides.end()), Content::Mix(None, vec![(100, sides)])));
    }
    for family in
        families_for(Problem::Jailbreak).filter(|family| family.default_size == (100, 100))
    {
        let sizes = vec![(20, 4..=9), (2, 100..=100), (25, 6..=16), (3, 40..=100), (10, 12..=30)];
        tests.push((family.name.to_owned(), Content::Mix(Some(family), sizes)));
    }
    let sizes = (0..25).flat_map(|_| [(1, 60..=100), (2, 2..=12), (1, 2..=100)]).collect();
    tests.push(("mixed-sizes".to_owned(), Content::Mix(None, sizes)));
    tests.push(("full-mixed".to_owned(), Content::Mix(None, vec![(100, 100..=100)])));
    for name in ["yard", "noise-dense", "door-corridor", "relax-trap"] {
        tests.push((
            format!("full-{name}"),
            Content::Mix(Some(named(name)), vec![(100, 100..=100)]),
        ));
    }
    tests.push(("highest-answer".to_owned(), Content::DearestPrisons));
    tests
}

fn mazes() -> Vec<(String, Content)> {
    let shape = |name: &str, (height, width): Size| {
        (format!("{name}-{height}x{width}"), Content::Shapes(named(name), vec![(height, width)]))
    };
    let mut tests = vec![shape("smallest", (1, 2)), shape("smallest", (2, 2))];
    tests.extend(witnesses(Problem::Algospot));
    for sides in [4..=7, 5..=9, 6..=11, 7..=13, 8..=16] {
        tests.push((format!("small-{}", sides.end()), Content::Mix(None, vec![(1, sides)])));
    }
    tests.extend([(1, 100), (100, 1), (2, 100), (100, 2)].map(|size| shape("thinnest", size)));
    tests.extend([shape("needs-up", (12, 100)), shape("needs-left", (100, 12))]);
    let large = families_for(Problem::Algospot).filter(|family| family.default_size == (100, 100));
    for (prefix, sides) in [("", 15..=70), ("full-", 100..=100)] {
        tests.extend(large.clone().map(|family| {
            (
                format!("{prefix}{}", family.name),
                Content::Mix(Some(family), vec![(1, sides.clone())]),
            )
        }));
    }
    tests.push(("highest-answer".to_owned(), Content::Dearest(named("all-walls"))));
    tests
}

impl Recipe {
    /// With the problem's folder in front.
    pub(crate) fn full_name(&self) -> String {
        format!("{}/{}", self.problem, self.name)
    }

    pub(crate) fn family(&self) -> Option<&'static Family> {
        match self.content {
            Content::Witness(_) | Content::DearestPrisons => None,
            Content::Mix(family, _) => family,
            Content::Shapes(family, _) | Content::Dearest(family) => Some(family),
        }
    }

    /// Only one maze has the highest answer, so its test must pick before the others do.
    pub(crate) fn has_no_choice(&self) -> bool {
        matches!(self.content, Content::Dearest(_))
    }

    pub(crate) fn cases(&self, seed: u64, is_free: IsFree) -> Vec<Case> {
        let mut sampler = Sampler::new(self.problem, seed, &self.full_name());
        match &self.content {
            Content::Witness(mistake) => {
                // A program prints 0 too easily by chance, but one cell has no other answer.
                let is_telling = |case: &Case| case.grid().area() == 1 || answer(case) > 0;
                let is_allowed = |cases: &[Case]| is_free(cases) && cases.iter().any(is_telling);
                mistake.witness_among(self.problem, seed, &is_allowed)
            }
            Content::Shapes(family, sizes) => sizes
                .iter()
                .map(|&size| self.choose(is_free, || sampler.sized(family, size)))
                .collect(),
            Content::Dearest(family) => {
                let candidates = (0..128).map(|_| sampler.sized(family, (100, 100)));
                candidates.max_by_key(answer).into_iter().collect()
            }
            Content::DearestPrisons => {
                let near = sampler.any(90..=99);
                let near = (near.grid().height(), near.grid().width());
                [near, (100, 100)].map(dearest_prison).into()
            }
            Content::Mix(family, sizes) => {
                let each =
                    sizes.iter().flat_map(|(count, sides)| std::iter::repeat_n(sides, *count));
                let mut draw = |sides: &RangeInclusive<usize>| match family {
                    Some(family) => sampler.of(family, sides.clone()),
                    None => sampler.any(sides.clone()),
                };
                each.map(|sides| self.choose(is_free, || draw(sides))).collect()
            }
        }
    }

    /// An answer of 0 tells little, so a prison is drawn again a few times to avoid it.
    /// A maze is a whole test, so it is the best of many that no other test has: by mistakes
    /// caught, then by its answer.
    fn choose(&self, is_free: IsFree, mut draw: impl FnMut() -> Case) -> Case {
        if self.problem.rules().has_count() {
            let telling = (0..3).map(|_| draw()).find(|case| answer(case) > 0);
            return telling.unwrap_or_else(draw);
        }
        let strength = |case: &Case| {
            let (cases, answer) = (std::slice::from_ref(case), answer(case));
            let caught =
                mistakes(self.problem).iter().filter(|each| each.is_caught(0, cases, &[answer]));
            (is_free(cases), answer > 0, caught.count(), answer)
        };
        (0..32).map(|_| draw()).max_by_key(strength).expect("there are candidates")
    }
}

fn answer(case: &Case) -> i64 {
    right_answers(std::slice::from_ref(case))[0]
}
