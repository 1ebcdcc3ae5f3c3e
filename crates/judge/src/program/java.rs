//! Finds the names that a Java source must be built and run under.

use std::collections::HashSet;

/// javac wants the file named for its public class, and java wants the class that has `main`.
pub(super) struct JavaNames {
    pub(super) file_stem: String,
    pub(super) main_class: String,
    /// The classes that other files can use.
    pub(super) outer_classes: Vec<String>,
    /// The words of its code, apart from the names of the classes that it declares.
    pub(super) foreign_words: HashSet<String>,
}

impl JavaNames {
    pub(super) fn of(source: &str) -> Self {
        let mut package = String::new();
        let mut public = None;
        let mut class = "Main";
        let mut with_main = Vec::new();
        let mut outer_classes = Vec::new();
        let mut declared = HashSet::new();
        let mut depth = 0;
        let mut is_public = false;
        let mut previous = "";
        let code = without_comments_and_literals(source).replace('{', " { ").replace('}', " } ");
        for word in code
            .split(|c: char| !(c.is_alphanumeric() || "_$.{}".contains(c)))
            .filter(|word| !word.is_empty())
        {
            match (depth, previous, word) {
                (_, _, "{") => (depth, is_public) = (depth + 1, false),
                (_, _, "}") => depth -= 1,
                (0, _, "public") => is_public = true,
                (0, "package", name) => package = format!("{name}."),
                (0, "class" | "interface" | "enum" | "record", name) => {
                    class = name;
                    public = public.or(is_public.then_some(name));
                    outer_classes.push(name.to_owned());
                }
                (1, "void", "main") => with_main.push(class),
                _ => {}
            }
            if matches!(previous, "class" | "interface" | "enum" | "record") {
                declared.insert(word);
            }
            previous = word;
        }
        // A judge runs `Main`. Other classes with a `main` are often scratch work.
        let mut preferred = [Some("Main"), public].into_iter().flatten();
        let main = preferred.find(|class| with_main.contains(class)).or(with_main.first().copied());
        let file_stem = public.or(main).unwrap_or("Main");
        let foreign_words = identifiers(&code).filter(|word| !declared.contains(word));
        Self {
            main_class: package + main.unwrap_or(file_stem),
            file_stem: file_stem.to_owned(),
            outer_classes,
            foreign_words: foreign_words.map(str::to_owned).collect(),
        }
    }
}

pub(super) fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn without_comments_and_literals(mut source: &str) -> String {
    let mut code = String::new();
    while let Some(first) = source.chars().next() {
        let spans = [("//", "\n"), ("/*", "*/"), ("\"", "\""), ("'", "'")];
        let Some((open, close)) = spans.into_iter().find(|(open, _)| source.starts_with(open))
        else {
            code.push(first);
            source = &source[first.len_utf8()..];
            continue;
        };
        let mut rest = source[open.len()..].chars();
        while !rest.as_str().starts_with(close)
            && let Some(skipped) = rest.next()
        {
            if skipped == '\\' && open == close {
                rest.next();
            }
        }
        source = rest.as_str().strip_prefix(close).unwrap_or_default();
        code.push(' ');
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_names_come_from_the_code_and_not_from_comments_or_helpers() {
        let source = r#"package boj.gold; // public class Old {
            class Cell { char brace = '{'; String quote = "\"}"; } /* class Gone */
            public final class 탈옥_9376{ static class Inner {} public static void main(String[] a) {} }"#;
        let names = JavaNames::of(source);
        assert_eq!((&*names.file_stem, &*names.main_class), ("탈옥_9376", "boj.gold.탈옥_9376"));
        assert_eq!(JavaNames::of("class A {} class B { static void main() {} }").main_class, "B");
    }

    #[test]
    fn main_goes_before_the_public_class_and_that_before_scratch_work() {
        let main_class = |classes: &[&str]| {
            JavaNames::of(
                &classes
                    .iter()
                    .map(|class| format!("{class} {{ void main() {{}} }}"))
                    .collect::<String>(),
            )
            .main_class
        };
        assert_eq!(main_class(&["class Scratch", "public class Test", "class Main"]), "Main");
        assert_eq!(main_class(&["class Scratch", "public class Boj1261"]), "Boj1261");
    }
}
