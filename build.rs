//! Compiles `rules/<table>/<file>.toml` into the statics of `text::rules`. A bad pattern fails the build.

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    /// Named fragments, which the file's patterns and other fragments use as `{name}`.
    #[serde(default)]
    words: BTreeMap<String, String>,
    rule: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    name: String,
    #[serde(default)]
    label: String,
    pattern: String,
    #[serde(default)]
    needs: Vec<String>,
    fires: Vec<String>,
    silent: Vec<String>,
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=rules");
    let mut code = String::new();
    let mut names = Vec::new();
    for folder in entries(Path::new("rules"))?.into_iter().filter(|path| path.is_dir()) {
        let name = stem(&folder).to_uppercase().replace('-', "_");
        let mut rules = Vec::new();
        for path in entries(&folder)?.into_iter().filter(|path| path.extension().is_some_and(|end| end == "toml")) {
            rules.extend(compile(&path).map_err(|error| format!("{}: {error}", path.display()))?);
        }
        writeln!(code, "static {name}_RULES: [Rule; {}] = [{}];", rules.len(), rules.join(",\n"))?;
        writeln!(code, "pub static {name}: Table = Table::new(&{name}_RULES);")?;
        names.push(format!("&{name}"));
    }
    writeln!(code, "#[cfg(test)] static TABLES: &[&Table] = &[{}];", names.join(", "))?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("rules.rs"), code)?)
}

fn compile(path: &Path) -> Result<Vec<String>> {
    let file: File = toml::from_str(&fs::read_to_string(path)?)?;
    let script = match stem(path).rsplit('.').next() {
        Some("en") => "Latin",
        Some("zh") => "Han",
        _ => "Any",
    };
    let compile_rule = |Rule { name, label, pattern, needs, fires, silent }: &Rule| {
        if fires.is_empty() || silent.is_empty() {
            return Err(format!("rule {name:?} needs sentences that fire and sentences that stay silent").into());
        }
        // A Unicode `\b` counts Han as letters, and would miss a word or a key that touches Chinese text.
        let pattern = expand(pattern, &file.words)?.replace(r"\b", r"(?-u:\b)");
        regex_syntax::parse(&pattern).map_err(|error| format!("rule {name:?}: {error}"))?;
        Ok(format!(
            "Rule {{ name: {name:?}, label: {label:?}, script: Script::{script}, pattern: {pattern:?}, \
             needs: &{needs:?}, regex: OnceLock::new(), #[cfg(test)] fires: &{fires:?}, \
             #[cfg(test)] silent: &{silent:?} }}"
        ))
    };
    file.rule.iter().map(compile_rule).collect()
}

/// A long pattern may be wrapped and indented. A single space at the start is part of it.
fn unwrap_lines(pattern: &str) -> String {
    pattern.lines().map(|line| if line.starts_with("  ") { line.trim_start() } else { line }).collect()
}

fn expand(pattern: &str, words: &BTreeMap<String, String>) -> Result<String> {
    let mut pattern = unwrap_lines(pattern);
    for _ in 0..=words.len() {
        let expanded = words.iter().fold(pattern.clone(), |text, (name, word)| {
            text.replace(&format!("{{{name}}}"), &format!("(?:{})", unwrap_lines(word)))
        });
        if expanded == pattern {
            return Ok(pattern);
        }
        pattern = expanded;
    }
    Err("a fragment refers to itself".into())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
