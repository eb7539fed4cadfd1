//! What a town calls its streets.

use std::collections::{BTreeMap, BTreeSet};

/// Words that end a street's name without a space before them, as they stand alone.
const ENDINGS: &str =
    "Straße Strasse Gasse Weg Straat Laan Gatan Vägen Gade Vej Gata Veien Katu Tie Utca 通り 路 街 로 길";
const ENGLISH: &str = "street road avenue drive close lane way court place crescent boulevard terrace north south east west \
    northeast northwest southeast southwest";

/// The word that most of its streets' names have. `None` if that is English, or if no street has a name.
pub(super) fn word_for_a_street(names: &BTreeSet<Box<str>>) -> Option<String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in names.iter().map(|name| &**name) {
        let ending = ENDINGS.split(' ').find(|ending| name.to_lowercase().ends_with(&ending.to_lowercase()));
        let is_a_word =
            |word: &&str| word.chars().count() > 2 && *word != name && word.chars().all(char::is_alphabetic);
        let words = [name.split(' ').next(), name.split(' ').next_back()].into_iter().flatten().filter(is_a_word);
        for word in ending.into_iter().chain(words.filter(|_| ending.is_none())) {
            *counts.entry(word).or_default() += 1;
        }
    }
    let is_english = |word: &str| ENGLISH.split_whitespace().any(|english| english.eq_ignore_ascii_case(word));
    let (word, _) = counts.into_iter().max_by_key(|&(word, count)| (count, is_english(word)))?;
    let mut letters = word.chars();
    (!is_english(word)).then(|| letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect())
}
