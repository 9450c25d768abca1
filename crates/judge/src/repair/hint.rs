//! What a report says of the search: a hint first, and the fix only when it is asked for.

use gridtick_core::{Message, message};
use similar::TextDiff;

use super::Workbench;
use super::search::Found;
use crate::program::{shown, shown_with_tabs};
use crate::report::{Failure, Fix, Hint};
use crate::words::Words;

impl Found {
    /// Where the first suspect's statement is in `mended`: on a line that `code` lacks, if there is one.
    pub(super) fn line_in(&self, mended: &str, code: &str) -> Option<usize> {
        let line = *self.suspects.first()?;
        let diff = TextDiff::from_lines(code, mended);
        let added = diff.iter_all_changes().filter(|change| change.old_index().is_none());
        let added = added.filter_map(|change| change.new_index()).map(|index| index + 1);
        Some(added.min_by_key(|added| added.abs_diff(line)).unwrap_or(line))
    }

    /// Puts this into the report on the solution of `workbench`. `rule` is what the rules say of its first suspect.
    pub(crate) fn record(
        self,
        failure: &mut Failure,
        workbench: &dyn Workbench,
        rule: Option<String>,
        words: Words,
    ) {
        let Some(&line) = self.suspects.first() else { return };
        let code = workbench.code();
        let slip = self.slip.map(|slip| {
            let mut sentences = words.plain(&format!("slip.{}", slip.key()));
            if let Some(second) = self.suspects.get(1).filter(|_| self.has_second) {
                sentences =
                    format!("{sentences} {}", words.say("hint.second", &[("line", second)]));
            }
            sentences
        });
        let text = shown(code.lines().nth(line - 1).unwrap_or_default().trim());
        failure.hint = Some(Hint { line, code: text, is_guess: slip.is_none(), slip, rule });
        failure.fix = self.mended.map(|source| {
            let [code, source] =
                [code, &source].map(|text| text.replace('\n', workbench.line_end()));
            let diff = TextDiff::from_lines(&code, &source)
                .unified_diff()
                .context_radius(2)
                .missing_newline_hint(false)
                .to_string();
            Fix { line, source, diff }
        });
        failure.suspects = self.suspects;
    }
}

impl Failure {
    /// The hint in words, and then the fix if it is asked for, or else how to see it.
    pub(crate) fn hint_lines(&self, words: Words) -> Vec<Message> {
        let Some(hint) = &self.hint else { return Vec::new() };
        let heading = if hint.is_guess { "hint.guess" } else { "hint.line" };
        let mut lines = vec![String::new(), words.say(heading, &[("line", &hint.line)])];
        lines.push(format!("  {} | {}", hint.line, hint.code));
        lines.extend(hint.slip.clone());
        lines.extend(hint.rule.as_ref().map(|rule| words.say("hint.rule", &[("rule", rule)])));
        if hint.is_guess && self.suspects.len() > 1 {
            let others: Vec<_> = self.suspects[1..].iter().map(usize::to_string).collect();
            lines.push(words.say("hint.others", &[("lines", &others.join(", "))]));
        }
        let mut lines: Vec<Message> = lines.into_iter().map(Message::from).collect();
        match &self.fix {
            Some(fix) if self.shows_fix => {
                lines.push(words.plain("hint.fix").into());
                lines.extend(fix.diff.lines().map(|line| shown_with_tabs(line).into()));
            }
            Some(_) => {
                let (before, after) = (words.word("hint.offer"), words.word("hint.offer-end"));
                lines.push(message!("{before}" [fix] "{after}"));
            }
            None => {}
        }
        lines
    }
}
