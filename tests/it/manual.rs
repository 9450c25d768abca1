//! The examples in the README, the docs and `--help` are run as they are written.
#![cfg(unix)]

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;

use crate::common::{Scratch, gridtick, skip, stdout};

/// A folder with a copy of `examples`, in which a shell finds the built command.
pub(crate) struct Desk(pub(crate) Scratch);

impl Desk {
    pub(crate) fn new() -> Self {
        let scratch = Scratch::new();
        assert!(
            Command::new("cp")
                .args(["-r", "examples"])
                .arg(scratch.path(""))
                .status()
                .unwrap()
                .success()
        );
        Self(scratch)
    }

    fn run(&self, line: &str) -> Option<Output> {
        let is_meant_to_fail = line.contains("/wrong") || line.contains("audit run.json");
        self.run_for(line, is_meant_to_fail.into())
    }

    /// Runs `line` and expects it to `exit` so. Returns `None` if it needs a compiler that is missing.
    pub(crate) fn run_for(&self, line: &str, exit: i32) -> Option<Output> {
        let folder = Path::new(env!("CARGO_BIN_EXE_gridtick")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let is_server = line.starts_with("gridtick serve");
        let script =
            if is_server { format!("exec {line} --listen 127.0.0.1:0") } else { line.to_owned() };
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &script])
            .current_dir(self.0.path(""))
            .env("PATH", path)
            .env("LC_ALL", "C.UTF-8");
        let output = if is_server { start_and_stop(shell) } else { shell.output().unwrap() };
        let errors = String::from_utf8_lossy(&output.stderr);
        if errors.contains("is not installed") {
            skip(&format!("no compiler for `{line}`"));
            return None;
        }
        assert_eq!(output.status.code(), Some(exit), "{line}\n{errors}");
        Some(output)
    }
}

/// A server never ends by itself, so it is asked to once it has said where it listens.
fn start_and_stop(mut server: Command) -> Output {
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdout = Vec::new();
    BufReader::new(server.stdout.take().unwrap()).read_until(b'\n', &mut stdout).unwrap();
    Command::new("sh").args(["-c", &format!("kill {}", server.id())]).status().unwrap();
    Output { stdout, ..server.wait_with_output().unwrap() }
}

/// Runs the `$` lines of a page's `console` blocks in order. Each line shown under one must be in
/// its output, in that order; `…` stands for whatever else is there.
fn assert_page_holds(path: &Path) {
    let (desk, page) = (Desk::new(), path.display());
    let text = fs::read_to_string(path).unwrap().replace("\\\n", "");
    let blocks = text.split("```").skip(1).step_by(2);
    let (run, others): (Vec<_>, Vec<_>) = blocks.partition(|block| block.starts_with("console"));
    let is_example =
        |line: &str| line.trim_start_matches("$ ").starts_with("gridtick ") && !line.contains('=');
    let missed = others.iter().flat_map(|block| block.lines()).find(|line| is_example(line));
    assert_eq!(missed, None, "{page} has an example outside a `console` block");
    for example in run.iter().flat_map(|block| block.split("\n$ ").skip(1)) {
        let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
        let Some(output) = desk.run(line) else { continue };
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let mut rest = &printed[..];
        for part in shown.split(['\n', '…']) {
            rest = rest
                .split_once(part.trim())
                .unwrap_or_else(|| panic!("{page}: {line}\nhas no {part:?} in\n{printed}"))
                .1;
        }
    }
}

#[test]
fn the_examples_of_every_page_hold() {
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md".into()]).filter(|path| path.is_file());
    let pages = Mutex::new(pages);
    let next = || pages.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| std::iter::from_fn(next).for_each(|page| assert_page_holds(&page)));
        }
    });
}

#[test]
fn every_help_ends_with_examples_that_run() {
    let mut pending = vec![Vec::<String>::new()];
    let mut examples = Vec::new();
    while let Some(words) = pending.pop() {
        let help = stdout(gridtick().args(&words).arg("--help"), 0);
        let (usage, own) =
            help.split_once("Examples:\n").unwrap_or_else(|| panic!("{words:?} has no examples"));
        let own = own.replace("\\\n", "");
        let lines: Vec<String> = own.lines().map(|line| line.trim().to_owned()).collect();
        assert!(lines.iter().all(|line| line.starts_with("gridtick ")), "{words:?}: {lines:?}");
        examples.push(lines);
        let listed = usage
            .split("Commands:\n")
            .nth(1)
            .unwrap_or_default()
            .lines()
            .take_while(|line| !line.is_empty());
        let names = listed
            .filter(|line| !line.starts_with("   "))
            .filter_map(|line| line.split_whitespace().next());
        pending.extend(
            names
                .filter(|&name| name != "help")
                .map(|name| [&words[..], &[name.to_owned()]].concat()),
        );
    }
    assert!(examples.len() > 15);
    // What the page on testing runs to the letter is not run again.
    let page = fs::read_to_string("docs/testing.md").unwrap();
    let run_there = page.lines().filter_map(|line| line.strip_prefix("$ "));
    let mut done: HashSet<String> =
        run_there.filter(|line| line.starts_with("gridtick test")).map(String::from).collect();
    for lines in examples {
        let desk = Desk::new();
        for line in
            lines.into_iter().filter(|line| line.contains("--out") || done.insert(line.clone()))
        {
            // Only the exit code is looked at here. The pages search the same programs for their lines.
            let searches = line.starts_with("gridtick test") && !line.contains("--no-search");
            desk.run(&if searches { line.replace(" --fix", "") + " --no-search" } else { line });
        }
    }
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    assert!(stdout(gridtick().args(["completions", "bash"]), 0).contains("--time-limit"));
    assert!(stdout(gridtick().arg("man"), 0).contains(".TH gridtick 1"));
    let scratch = Scratch::new();
    stdout(gridtick().args(["man", "--dir"]).arg(scratch.path("man1")), 0);
    assert!(
        fs::read_to_string(scratch.path("man1/gridtick-plan-fleet.1")).unwrap().contains("scen")
    );
}
