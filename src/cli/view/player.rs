//! The terminal player's state.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::Language;
use crate::Plan;
use gridtick_replay::{Screen, Window};

/// At first, a run takes no longer than this to play.
const PLAY_SECONDS: u64 = 60;

pub(super) enum Overlay {
    None,
    Keys,
    /// The list of this tick's findings.
    Findings,
    /// The digits of a robot's number, as typed so far.
    Search(String),
}

pub(super) struct Player<'a> {
    pub(super) plan: &'a Plan,
    pub(super) title: &'a str,
    pub(super) ticks: RangeInclusive<u64>,
    pub(super) screen: Screen<'a>,
    pub(super) window: Window,
    pub(super) language: Language,
    pub(super) overlay: Overlay,
    pub(super) followed: Option<usize>,
    /// In ticks a second.
    pub(super) speed: u64,
    pub(super) is_playing: bool,
    /// Whether the window keeps to the followed robot. Scrolling by hand lets go of it.
    is_tracking: bool,
    /// The part of a tick that has played since the last whole one.
    progress: f64,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        title: &'a str,
        ticks: RangeInclusive<u64>,
        screen: Screen<'a>,
        language: Language,
    ) -> Self {
        Self {
            plan,
            title,
            speed: (ticks.end() - ticks.start()).div_ceil(PLAY_SECONDS).next_power_of_two().max(4),
            ticks,
            window: screen.window(),
            screen,
            language,
            overlay: Overlay::None,
            followed: None,
            is_playing: false,
            is_tracking: true,
            progress: 0.0,
        }
    }

    pub(super) fn toggle_play(&mut self) {
        self.is_playing = !self.is_playing;
        if self.is_playing && self.screen.tick() == *self.ticks.end() {
            self.screen.seek(0);
        }
    }

    /// Plays on for `time`, and returns whether the tick changed.
    pub(super) fn advance(&mut self, time: Duration) -> bool {
        self.progress += if self.is_playing { time.as_secs_f64() * self.speed as f64 } else { 0.0 };
        let ticks = self.progress as u64;
        self.progress = self.progress.fract();
        if ticks > 0 {
            self.screen.seek(self.screen.tick().saturating_add(ticks));
            self.is_playing = self.screen.tick() < *self.ticks.end();
        }
        ticks > 0
    }

    pub(super) fn seek(&mut self, tick: u64) {
        self.is_playing = false;
        self.screen.seek(tick);
    }

    pub(super) fn go_to_mark(&mut self, tick: Option<u64>) {
        let Some(tick) = tick else { return };
        self.seek(tick);
        self.is_tracking = true;
        self.window.keep(self.screen.subject());
    }

    /// Pauses, and goes this many places along the tick's findings, from the one that is named.
    pub(super) fn step_finding(&mut self, places: isize) {
        let Some(last) = self.screen.finding_count().checked_sub(1) else { return };
        // A followed robot's narration has no place in the list, so that begins at the top.
        let named = self.screen.chosen_finding().or(self.followed.is_none().then_some(0));
        let place = named.map_or(0, |named| named.saturating_add_signed(places).min(last));
        self.is_playing = false;
        self.screen.choose_finding(Some(place));
        self.window.keep(self.screen.subject());
    }

    pub(super) fn follow(&mut self, robot: Option<usize>) {
        (self.followed, self.is_tracking) = (robot, true);
        self.screen.follow(robot);
    }

    pub(super) fn scroll(&mut self, down: i64, across: i64) {
        self.is_tracking = false;
        self.window.scroll(down, across);
    }

    pub(super) fn reset_view(&mut self) {
        self.is_tracking = true;
        self.window.centre_on(self.screen.subject());
    }

    /// Fits the window to so many lines and characters, and keeps the followed robot in it.
    pub(super) fn frame(&mut self, lines: usize, width: usize) {
        self.window.resize(lines as i64, (width.saturating_sub(self.window.gutter()) / 2) as i64);
        if self.is_tracking && (self.followed.is_some() || self.plan.tracks.len() == 1) {
            self.window.keep(self.screen.subject());
        }
    }
}
