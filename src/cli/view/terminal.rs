//! Takes over the terminal, draws the player in it, and gives it back whatever happens.

use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use crate::Cell;
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, Event};
use crossterm::style::{Attribute, Color, ContentStyle, Print, SetAttribute, Stylize};
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use gridtick_replay::Ink;
use gridtick_replay::PlayerWords;

use super::keys;
use super::player::{Overlay, Player};
use crate::cli::interrupt;

const FRAME: Duration = Duration::from_millis(30);
/// Room is always kept for a narration of this many columns, so that the floor does not jump about.
const USUAL_NARRATION: usize = 200;
/// The title, the ruler, the timeline and the status.
const OTHER_LINES: usize = 4;
const ROBOT_COLOURS: [u8; 6] = [25, 30, 136, 97, 31, 64];
/// The floor that each of those robots has cleaned.
const CLEANED_COLOURS: [u8; 6] = [111, 116, 223, 183, 153, 150];

/// Raw mode and the alternate screen, until it is dropped.
struct Takeover;

impl Takeover {
    fn begin() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let takeover = Self;
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap)?;
        Ok(takeover)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        _ = execute!(
            io::stdout(),
            SetAttribute(Attribute::Reset),
            EnableLineWrap,
            Show,
            LeaveAlternateScreen
        );
        _ = terminal::disable_raw_mode();
    }
}

/// Plays until a key or a signal ends it.
pub(super) fn play(player: &mut Player) -> io::Result<()> {
    let is_interrupted = interrupt::catch();
    let _takeover = Takeover::begin()?;
    let (mut shown, mut is_stale, mut then) = (Vec::new(), true, Instant::now());
    while !is_interrupted.load(Ordering::Relaxed) {
        if std::mem::take(&mut is_stale) {
            draw(player, &mut shown)?;
        }
        let mut wait = FRAME;
        while event::poll(std::mem::take(&mut wait))? {
            match event::read()? {
                Event::Key(key) if !key.is_release() && !keys::press(player, key) => return Ok(()),
                Event::Resize(..) => shown.clear(),
                _ => {}
            }
            is_stale = true;
        }
        is_stale |= player.advance(std::mem::replace(&mut then, Instant::now()).elapsed());
    }
    Ok(())
}

/// Sends the lines that differ from those `shown`.
fn draw(player: &mut Player, shown: &mut Vec<String>) -> io::Result<()> {
    let size = terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0);
    let (width, height) = size.map_or((80, 24), |(width, height)| (width.into(), height.into()));
    let mut lines = lines(player, width, height);
    lines.resize(height, String::new());
    let mut bytes = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if shown.get(index) != Some(line) {
            queue!(bytes, MoveTo(0, index as u16), Clear(ClearType::UntilNewLine), Print(line))?;
        }
    }
    *shown = lines;
    let mut out = io::stdout().lock();
    out.write_all(&bytes)?;
    out.flush()
}

fn lines(player: &mut Player, width: usize, height: usize) -> Vec<String> {
    let kept = USUAL_NARRATION.div_ceil(width).min(height / 4).max(2);
    player.frame(height.saturating_sub(OTHER_LINES + kept), width);
    let (screen, language) = (&player.screen, player.language);
    let words = PlayerWords::new(language);
    match player.overlay {
        Overlay::Keys => {
            let line = |(key, does)| format!(" {} {does}", format!("{key:<11}").bold());
            return words.keys().map(line).collect();
        }
        Overlay::Findings => return findings(player, width, height),
        Overlay::None | Overlay::Search(_) => {}
    }
    let title = player.title.replace(char::is_control, "?");
    let heading = fit(&format!("{title} · {}", screen.summary(language)), width, 1).swap_remove(0);
    let mut lines = vec![heading.bold().to_string(), player.window.ruler().dim().to_string()];
    for (label, cells) in player.window.rows() {
        let tiles: Vec<_> = cells.map(|cell| styled_tile(player, cell)).collect();
        let runs = tiles.chunk_by(|a, b| a.0 == b.0).map(|run| {
            run[0].0.apply(run.iter().flat_map(|tile| tile.1).collect::<String>()).to_string()
        });
        lines.push(std::iter::once(label.dim().to_string()).chain(runs).collect());
    }
    let mut narration =
        fit(&screen.narration(language), width, height.saturating_sub(lines.len() + 2));
    narration.resize(narration.len().max(kept), String::new());
    lines.extend(narration);
    lines.push(timeline(player, width));
    lines.push(if let Overlay::Search(digits) = &player.overlay {
        format!("{} {digits}_", words.robot_prompt())
    } else {
        let (state, hint) = (if player.is_playing { "> " } else { "||" }, words.hint());
        let status = format!("{state} {} · {}", screen.status(language), words.speed(player.speed));
        let status = fit(&status, width.saturating_sub(columns(hint) + 2), 1).swap_remove(0);
        format!("{status}  {}", hint.dim())
    });
    lines
}

/// As many of the tick's findings as fit, round the one that is chosen.
fn findings(player: &Player, width: usize, height: usize) -> Vec<String> {
    let (screen, language) = (&player.screen, player.language);
    let (count, room) = (screen.finding_count(), height.saturating_sub(1));
    let chosen = screen.chosen_finding().unwrap_or(0);
    let first = chosen.saturating_sub(room / 2).min(count.saturating_sub(room));
    let listed = screen.findings(first..first + room, language).into_iter().zip(first..);
    let listed = listed.map(|(sentence, place)| {
        let line = fit(&format!("{}. {sentence}", place + 1), width, 1).swap_remove(0);
        if place == chosen { line.reverse().to_string() } else { line }
    });
    let heading = PlayerWords::new(language).findings_heading(count).bold().to_string();
    std::iter::once(heading).chain(listed).collect()
}

/// A team's clean floor has the colour of the robot that cleaned it.
fn styled_tile(player: &Player, cell: Cell) -> (ContentStyle, [char; 2]) {
    let tile = player.screen.tile(cell);
    let is_teams = tile.ink == Ink::Clean && player.plan.tracks.len() > 1;
    let style = match player.screen.cleaner(cell).filter(|_| is_teams) {
        Some(robot) => {
            style(tile.ink).on(Color::AnsiValue(CLEANED_COLOURS[robot % CLEANED_COLOURS.len()]))
        }
        None => style(tile.ink),
    };
    (style, tile.text)
}

/// A character for each slice of the run: `O` for now, and `|` where there is a mark.
fn timeline(player: &Player, width: usize) -> String {
    let (first, last) = player.ticks.clone().into_inner();
    let ticks = last - first + 1;
    let slices = ticks.min(width as u64);
    let symbol = |slice: u64| {
        let span = first + slice * ticks / slices..=first + ((slice + 1) * ticks / slices - 1);
        match player.screen.marks(span.clone()) {
            _ if span.contains(&player.screen.tick()) => 'O'.bold().reverse(),
            Some(_) => '|'.with(Color::AnsiValue(166)),
            None => '-'.dim(),
        }
    };
    (0..slices).map(|slice| symbol(slice).to_string()).collect()
}

/// Colours of the 256 that read on a light terminal as on a dark one.
fn style(ink: Ink) -> ContentStyle {
    let plain = ContentStyle::new();
    let solid = |text, ground| plain.with(Color::AnsiValue(text)).on(Color::AnsiValue(ground));
    match ink {
        Ink::Wall => solid(241, 241),
        Ink::Dirty => plain.with(Color::AnsiValue(137)),
        Ink::Clean => solid(16, 110),
        Ink::Missed => solid(16, 215),
        Ink::Snake => solid(231, 29).bold(),
        Ink::Apple => plain.with(Color::AnsiValue(196)).bold(),
        Ink::Robot(robot) => solid(231, ROBOT_COLOURS[robot % ROBOT_COLOURS.len()]).bold(),
        Ink::Backing => solid(231, 126).bold(),
        Ink::Route => plain.with(Color::AnsiValue(32)).bold(),
        Ink::Risk => solid(231, 160).bold(),
        Ink::Fault => solid(231, 92).bold(),
        Ink::Named => solid(16, 220).bold(),
        _ => plain.dim(),
    }
}

/// Breaks `text` between words into `most` lines or fewer, but one at least. `…` marks a cut.
fn fit(text: &str, width: usize, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        let is_full = lines.len() >= most;
        match lines.last_mut() {
            Some(line) if columns(line) + 1 + columns(word) <= width => line.extend([" ", word]),
            Some(line) if is_full => {
                while columns(line) >= width && line.pop().is_some() {}
                line.push('…');
                break;
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// Hangul and the other East Asian scripts take two columns a character.
fn columns(text: &str) -> usize {
    text.chars().map(|c| if c >= '\u{2e80}' { 2 } else { 1 }).sum()
}

#[cfg(test)]
mod tests {
    use super::fit;

    #[test]
    fn text_takes_the_lines_that_it_may_and_marks_a_cut() {
        assert_eq!(fit("one two three four", 7, 3), ["one two", "three", "four"]);
        assert_eq!(fit("one two three four", 7, 2), ["one two", "three…"]);
        assert_eq!(fit("뱀이 죽음 끝", 9, 0), ["뱀이 죽…"]);
    }
}
