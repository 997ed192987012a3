//! Assistants write of their user in the third person.

const NAMES: [&str; 6] = ["The user", "the user", "User", "用户", "用戶", "使用者"];
/// What follows the name, and what the user would say.
const OWN_WORDS: [(&str, &str); 5] =
    [("'s ", "My "), ("’s ", "My "), (" is ", "I am "), (" has ", "I have "), (" ", "I ")];

/// What a text says of "the user", if it starts so.
pub fn without_user(text: &str) -> Option<&str> {
    let rest = NAMES.iter().find_map(|name| text.strip_prefix(name))?;
    (!text.starts_with(|first: char| first.is_ascii()) || !rest.starts_with(char::is_alphanumeric)).then_some(rest)
}

/// The text as the user would start it. Verbs keep their endings, so it is for comparing and not for showing.
pub fn in_first_person(text: &str) -> Option<String> {
    let rest = without_user(text)?;
    if !text.starts_with(|first: char| first.is_ascii()) {
        return Some(format!("我{rest}"));
    }
    OWN_WORDS.iter().find_map(|(theirs, own)| Some(format!("{own}{}", rest.strip_prefix(theirs)?)))
}
