//! The search for the line that is wrong, and for its fix.

use libtest_mimic::Trial;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{assert_says, needing, program, save, stdout, test};

/// A right program, what it says, what a learner wrote, and on which line.
const SLIPS: [(&str, &str, &str, usize); 7] = [
    ("snake.c", "{1, 0, -1, 0}", "{1, 0, 1, 0}", 7),
    ("snake.c", "        apple[r][c] = 0;\n", "", 28),
    ("fleet.cpp", "r != goal[0] || c", "r != goal[0] && c", 15),
    ("Vacuum.java", "(d + 3) % 4", "(d - 1) % 4", 12),
    ("Fleet.java", "count > 1", "count > 0", 22),
    ("snake.js", "body.shift()", "body.pop()", 12),
    ("fleet.py", "time += 1", "time += 0", 16),
];

pub(crate) fn all() -> Vec<Trial> {
    let mut trials = vec![
        needing("a.py", "a hint comes before the fix, and the file stays as it was", hint_then_fix),
        needing("a.c", "of two slips, the one that the input shows comes first", two_slips),
        needing("a.c", "with no fix, the line is called a guess", guess),
        needing("a.c", "a change that passes only the small cases is not offered", short_array),
        needing("a.c", "a fix keeps the file's line ends and tabs", line_ends_and_tabs),
        needing("a.py", "a debug print is surplus, and breaks no rule", || {
            let source = format!("print('start')\n{}", program("right/snake.py", &[]));
            let hint = &searched("snake.py", &source)["hint"];
            assert_eq!((&hint["line"], &hint["rule"]), (&json!(1), &json!(null)));
            assert_says(&hint["slip"], "whether all of it belongs there");
        }),
        needing("a.py", "a program that removes files is not changed and run", || {
            let source =
                format!("import shutil\n{}", program("learners/vacuum_looks_ahead.py", &[]));
            let report = searched("vacuum.py", &source);
            assert_eq!((&report["suspects"], &report["fix"]), (&json!([]), &json!(null)));
        }),
    ];
    trials.extend(SLIPS.map(|(name, meant, written, line)| {
        needing(name, &format!("a slip on line {line} of {name} is found and mended"), move || {
            let right = program(&format!("right/{name}"), &[]);
            let report = searched(name, &program(&format!("right/{name}"), &[(meant, written)]));
            assert_eq!(
                (&report["suspects"][0], &report["fix"]["line"]),
                (&json!(line), &json!(line))
            );
            assert_eq!(report["fix"]["source"], right);
        })
    }));
    trials
}

fn searched(name: &str, source: &str) -> Value {
    let (folder, world) = (TempDir::new().unwrap(), name.split('.').next().unwrap().to_lowercase());
    let path = save(folder.path(), name, source);
    serde_json::from_str(&stdout(test(&world).arg(path).arg("--json"), 1)).unwrap()
}

fn hint_then_fix() {
    let (folder, source) =
        (TempDir::new().unwrap(), program("learners/vacuum_looks_ahead.py", &[]));
    let path = save(folder.path(), "vacuum.py", &source);
    let hint = stdout(test("vacuum").arg(&path), 1);
    let mended = "if wall[r - STEP[facing][0]][c - STEP[facing][1]] == \"1\":";
    for words in
        ["Look at line 17:\n  17 | if wall[r + STEP", "the cell behind it is a wall", "add --fix"]
    {
        assert!(hint.contains(words), "{hint}");
    }
    assert!(!hint.contains(mended), "{hint}");
    let fix = stdout(test("vacuum").arg(&path).args(["--fix", "--lang", "ko"]), 1);
    assert!(
        fix.contains("17번째 줄을 보세요") && fix.contains(&format!("\n+        {mended}\n")),
        "{fix}"
    );
    assert_eq!(std::fs::read_to_string(path).unwrap(), source);
}

fn line_ends_and_tabs() {
    let saved = |slips: &[(&str, &str)]| {
        program("right/snake.c", slips).replace("    ", "\t").replace('\n', "\r\n")
    };
    let (folder, source) = (TempDir::new().unwrap(), saved(&[("c > n ||", "c >= n ||")]));
    assert_eq!(searched("snake.c", &source)["fix"]["source"], saved(&[]));
    let said = stdout(test("snake").arg(save(folder.path(), "snake.c", &source)).arg("--fix"), 1);
    assert!(said.contains("\n+\t") && !said.contains("\\r"), "{said}");
}

fn two_slips() {
    let slips = [("c > n ||", "c >= n ||"), ("        apple[r][c] = 0;\n", "")];
    let report = searched("snake.c", &program("right/snake.c", &slips));
    assert_eq!(report["suspects"], json!([25, 28]));
    assert_eq!(report["fix"]["source"], program("right/snake.c", &[]));
    assert_says(&report["hint"]["slip"], "a second change too, on line 28");
}

fn guess() {
    let source = program("right/snake.c", &[(" || entered[r][c] > time - length", "")]);
    let folder = TempDir::new().unwrap();
    let path = save(folder.path(), "snake.c", &source);
    let said = stdout(test("snake").arg(path).args(["--fix", "--study-time", "5"]), 1);
    assert!(
        said.contains("so this is a guess. The likeliest is line ") && !said.contains("\n+"),
        "{said}"
    );
}

fn short_array() {
    let report = searched("snake.c", &program("right/snake.c", &[("turn[10001]", "turn[1000]")]));
    assert_eq!(report["fix"]["line"], 4);
    let source = report["fix"]["source"].as_str().unwrap();
    let size = source.split_once("char turn[").unwrap().1.split_once(']').unwrap().0;
    assert!(size.parse::<u32>().unwrap() >= 10_000, "{source}");
}
