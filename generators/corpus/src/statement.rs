//! The statement of each problem, as text for a terminal and as TeX for a package.
//!
//! Both come from `problems/NAME/statement.md`. That file has paragraphs, `##` headings, lists and
//! `code`, and names in braces that stand for the limits in [`Problem::rules`].

use jailbreak::Problem;

use crate::{Test, answers_text, right_answers};

const STATEMENTS: [Statement; 2] = [
    Statement {
        problem: Problem::Jailbreak,
        source: include_str!("../problems/jailbreak/statement.md"),
        sample: include_str!("../problems/jailbreak/sample.txt"),
    },
    Statement {
        problem: Problem::Algospot,
        source: include_str!("../problems/algospot/statement.md"),
        sample: include_str!("../problems/algospot/sample.txt"),
    },
];

/// The sample goes before this heading in the text. A judge puts it at the very end.
const AFTER_SAMPLE: &str = "## About the sample";

/// The statement of `problem` as Markdown, which also reads well as plain text.
pub fn statement(problem: Problem) -> String {
    let (statement, rules) = (Statement::of(problem), problem.rules());
    let answers = answers_text(&right_answers(&statement.sample().cases));
    let sample = format!(
        "## Sample input\n\n```\n{}```\n\n## Sample output\n\n```\n{answers}```\n\n{AFTER_SAMPLE}",
        statement.sample
    );
    let body = statement.body().replace(AFTER_SAMPLE, &sample);
    let (title, memory) = (rules.title, rules.memory_mib);
    format!("# {title}\n\nTime limit: 1 second. Memory limit: {memory} MiB.\n\n{body}")
}

#[derive(Clone, Copy)]
pub(crate) struct Statement {
    problem: Problem,
    source: &'static str,
    sample: &'static str,
}

impl Statement {
    pub(crate) fn of(problem: Problem) -> Self {
        let found = STATEMENTS.into_iter().find(|statement| statement.problem == problem);
        found.expect("every problem has a statement")
    }

    pub(crate) fn sample(&self) -> Test {
        let cases = jailbreak::parse(self.sample).expect("the sample is well formed");
        Test { problem: self.problem, name: "1".to_owned(), family: None, cases }
    }

    pub(crate) fn tex(&self) -> String {
        let body = self.body();
        let blocks = body.trim_end().split("\n\n").map(|block| {
            if let Some(heading) = block.strip_prefix("## ") {
                format!("\\section*{{{heading}}}")
            } else if block.starts_with("- ") {
                let items = format!("\n{}", inline_tex(block)).replace("\n- ", "\n\\item ");
                format!("\\begin{{itemize}}{items}\n\\end{{itemize}}")
            } else {
                inline_tex(block)
            }
        });
        let title = self.problem.rules().title;
        format!("\\problemname{{{title}}}\n\n{}\n", blocks.collect::<Vec<_>>().join("\n\n"))
    }

    fn body(&self) -> String {
        let rules = self.problem.rules();
        (self.source.replace("{least side}", &rules.sides.start().to_string()))
            .replace("{greatest side}", &rules.sides.end().to_string())
            .replace("{cases}", &rules.cases.to_string())
    }
}

fn inline_tex(text: &str) -> String {
    let escaped = text.replace('#', "\\#").replace('$', "\\$");
    // Every other piece lies between two backticks.
    let pieces = escaped.split('`').zip([false, true].into_iter().cycle());
    pieces
        .map(|(piece, is_code)| if is_code { format!("\\texttt{{{piece}}}") } else { piece.into() })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_samples_are_valid_and_have_the_answers_that_the_statements_explain() {
        for (problem, answers) in [(Problem::Jailbreak, &[3, 2, 0][..]), (Problem::Algospot, &[1])]
        {
            let source = Statement::of(problem);
            assert_eq!(jailbreak::validate(source.sample.as_bytes()).unwrap(), problem);
            assert_eq!(right_answers(&source.sample().cases), answers);
            let text = statement(problem);
            assert!(text.contains(source.sample) && !text.contains('{'), "{text}");
        }
    }

    #[test]
    fn tex_gets_its_lists_and_its_special_characters() {
        let tex = Statement::of(Problem::Jailbreak).tex();
        for part in ["\\section*{Input}", "\\item \\texttt{\\#} is", "\\texttt{\\$}", "2 to 100"] {
            assert!(tex.contains(part), "no {part} in {tex}");
        }
    }
}
