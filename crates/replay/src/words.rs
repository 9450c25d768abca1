//! The sentences of a replay. The page, the pictures and the terminal share words.json.

use gridtick_core::Language;
use gridtick_core::language::{Catalogue, Values};

static WORDS: Catalogue = Catalogue::new(include_str!("words.json"));
/// Those for vehicles on a layout.
static SITE_WORDS: Catalogue = Catalogue::new(include_str!("site/words.json"));

/// In the order of words.json.
pub(super) const LANGUAGES: [Language; 2] = [Language::English, Language::Korean];
/// As a browser names them.
pub(super) const LANGUAGE_TAGS: [&str; 2] = ["en", "ko"];

pub(super) fn word(language: Language, key: &str) -> &'static str {
    WORDS.word(language, key)
}

pub(super) fn say(language: Language, key: &str, values: &Values) -> String {
    WORDS.say(language, key, values)
}

pub(super) fn say_of_site(language: Language, key: &str, values: &Values) -> String {
    SITE_WORDS.say(language, key, values)
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_languages_tell_the_same_values() {
        super::WORDS.assert_sound();
        super::SITE_WORDS.assert_sound();
    }
}
